"""Case markers on arguments, and their copies on the verb."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.files.fields import Chance, blaming
from synthlang.language.rules import rule
from synthlang.language.rules.casing import cased_like
from synthlang.language.rules.paradigms import (
    CLASS_SHARES,
    PARADIGMS,
    Lexicon,
    WrittenRow,
    spelt_out,
)
from synthlang.trees.english import POSSESSIVE_TAG, SUBJECT_FORMS
from synthlang.trees.insertions import AFTER, AFTER_PHRASE
from synthlang.trees.morphology import is_definite
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence, lemma_of

ROLES = ("nsubj", "dobj", "iobj")
VERB_MARKINGS = {"all": ("dobj", "iobj", "nsubj"), "subject": ("nsubj",), "none": ()}
# The paradigm's row for the subject of a verb with no direct object.
ALIGNMENTS = {"accusative": "nsubj", "ergative": "dobj", "tripartite": "intr"}
Role = Literal["nsubj", "dobj", "iobj"]


class Marked(NamedTuple):
    """An argument with its place in the paradigm. `declension` counts from 0."""

    word: int
    role: str
    row: str
    number: str
    declension: int
    verb: int | None


@rule("case")
class CaseMarking:
    """Give each nominal argument one marker for its role and number, and repeat them on its verb.

    Of the arguments in `only_roles`, those are marked that meet `only`, `lemmas` and `probability`.
    """

    paradigm: Literal["overt", "implicit", "declension", "syncretic"] | dict[str, WrittenRow] = "overt"
    verb_marking: Literal["all", "subject", "none"] | None = None
    lexicon: Path | None = None
    shares: tuple[Chance, ...] | None = None
    alignment: Literal["accusative", "ergative", "tripartite"] = "accusative"
    form: Literal["suffix", "prefix", "word", "phrase"] = "suffix"
    only: Literal["pronouns", "definite"] | None = None
    lemmas: tuple[str, ...] | None = None
    probability: Chance | None = None
    only_roles: tuple[Role, ...] | None = None

    def __post_init__(self) -> None:
        rows = (*ROLES, *["intr"] * (self.alignment == "tripartite"))
        with blaming("paradigm"):
            self._cells = (
                PARADIGMS[self.paradigm] if isinstance(self.paradigm, str) else spelt_out(self.paradigm, rows)
            )
        count = len(self._cells["nsubj"]["sg"])
        if self.shares and (len(self.shares) != count or not math.isclose(math.fsum(self.shares), 1)):
            raise FieldError("shares", f"must be {count} numbers, one for each class, that add up to 1")
        if self.lexicon and count == 1:
            raise FieldError("lexicon", "gives classes, which this paradigm does not have")
        self._is_differential = bool(
            self.only or self.lemmas is not None or self.probability not in (None, 1)
        )
        if self.only_roles is not None and not self._is_differential:
            raise FieldError("only_roles", "needs a condition: 'only', 'lemmas' or 'probability'")
        self._on_verb = self.verb_marking or ("subject" if self.paradigm == "syncretic" else "all")
        self._shares = self.shares or (
            CLASS_SHARES if self.paradigm == "declension" else (1 / count,) * count
        )
        self._lexicon = Lexicon(self.lexicon, count) if self.lexicon else None
        self._lemmas = {lemma.lower() for lemma in self.lemmas or ()}

    def __call__(self, out: Realization, draws: Draws) -> None:
        marked = self.choose(out, draws)
        self.write(out, marked, marked)

    def choose(self, out: Realization, draws: Draws) -> list[Marked]:
        source, arguments = out.source, out.arguments
        has_classes = len(self._shares) > 1
        transitive = None
        if self.alignment != "accusative":
            transitive = {
                head for head, relation in zip(source.parents, source.relations) if relation == "obj"
            }
            transitive.update(source.parents[word] for word, role, _, _ in arguments if role == "dobj")
        marked = []
        for word, role, number, verb in arguments:
            if self._is_differential and not self._marks(source, word, role, draws):
                continue
            row = role
            if transitive is not None and role == "nsubj":
                is_copular = verb is not None and verb != source.parents[word]
                row = (
                    ALIGNMENTS[self.alignment]
                    if is_copular or source.parents[word] not in transitive
                    else role
                )
            declension = self._declension(lemma_of(source, word), draws) if has_classes else 0
            marked.append(Marked(word, role, row, number, declension, verb))
        return marked

    def _marks(self, source: Sentence, word: int, role: str, draws: Draws) -> bool:
        if self.only_roles is not None and role not in self.only_roles:
            return True
        if self.only == "pronouns" and source.upos[word] != "PRON":
            return False
        if self.only == "definite" and not is_definite(source, word):
            return False
        if self.lemmas is not None and lemma_of(source, word).lower() not in self._lemmas:
            return False
        chance = 1 if self.probability is None else self.probability
        return draws.choice(f"marking {word}", {True: chance, False: 1 - chance})

    def write(self, out: Realization, on_nouns: list[Marked], on_verbs: list[Marked]) -> None:
        source, paradigm = out.source, self._cells
        for word, _, row, number, declension, _ in on_nouns:
            upos = source.upos[word]
            if upos == "PRON" or (number == "pl" and upos != "NUM"):
                out.forms[word] = cased_like(source.forms[word], lemma_of(source, word))
            self._attach(out, word, paradigm[row][number][declension], is_verb=False)
        out.arguments_marked += len(on_nouns)
        for wanted in VERB_MARKINGS[self._on_verb]:
            done = set()
            for _, role, row, number, declension, verb in on_verbs:
                if role == wanted and verb is not None and verb not in done:
                    done.add(verb)
                    self._attach(out, verb, paradigm[row][number][declension], is_verb=True)

    def _attach(self, out: Realization, word: int, marker: str, is_verb: bool) -> None:
        if self.form == "suffix":
            out.suffixes[word] = out.suffixes.get(word, "") + marker
        elif self.form == "prefix":
            out.prefixes[word] = out.prefixes.get(word, "") + marker
        elif marker and is_verb:
            out.insert(marker, AFTER, word)
        elif marker:
            out.insert(
                marker, AFTER if self.form == "word" else AFTER_PHRASE, word, deprel="case", upos="ADP"
            )

    def _declension(self, lemma: str, draws: Draws) -> int:
        if self._lexicon:
            return self._lexicon.class_of(lemma) - 1
        return _drawn_declension(lemma.lower(), draws.seed, self._shares)

    @property
    def signature(self) -> str | None:
        """The paper's case systems are named as their flags name them."""
        is_plain = (self.alignment, self.form, self.shares, self._is_differential) == (
            "accusative",
            "suffix",
            None,
            False,
        )
        lexicon = f"|lexicon:{self._lexicon.digest}" if self._lexicon else ""
        return (
            f"case:{self.paradigm}|verb-marking:{self._on_verb}{lexicon}"
            if is_plain and isinstance(self.paradigm, str)
            else None
        )


@lru_cache(maxsize=1 << 15)
def _drawn_declension(lemma: str, seed: int, shares: tuple[float, ...]) -> int:
    return Draws(seed, 0).about(lemma).choice("declension", dict(enumerate(shares)))


@rule("caseless-pronouns")
class CaselessPronouns:
    """Personal pronouns take one form in every role. Possessives and reflexives stay."""

    def __call__(self, out: Realization, draws: Draws) -> None:
        for word in out.source:
            if word.upos != "PRON" or word.deprel.endswith(":poss") or word.xpos == POSSESSIVE_TAG:
                continue
            if not {"Poss", "Reflex"}.isdisjoint(word.feats):
                continue
            # Lemmas serve any language; the table serves English parses that lack them.
            lemma = word.lemma if "Case" in word.feats else word.form
            out.forms[word.index] = cased_like(word.form, SUBJECT_FORMS.get(lemma.lower(), lemma))
