"""Case markers on arguments, and their copies on the verb."""

import math
from collections.abc import Container, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.files.fields import Chance, blaming
from synthlang.files.reading import composed
from synthlang.language.rules import Rule, Slip, rule
from synthlang.language.rules.forms.paradigms import (
    CLASS_SHARES,
    PARADIGMS,
    WrittenRow,
    lexicon_in,
    spelt_out,
)
from synthlang.realization.insertions import AFTER, AFTER_PHRASE
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import Argument
from synthlang.syntax.english import OWN_POSSESSIVES, SUBJECT_FORMS
from synthlang.syntax.morphology import is_negation
from synthlang.syntax.other_languages import cased_like
from synthlang.syntax.units import is_early_piece, last_piece
from synthlang.trees.sentence import lemma_of, usable_lemma

ROLES = ("nsubj", "dobj", "iobj")
VERB_MARKINGS = {"all": ("dobj", "iobj", "nsubj"), "subject": ("nsubj",), "none": ()}
_GLOSSES = {
    "accusative": {"nsubj": "NOM", "dobj": "ACC", "iobj": "DAT"},
    "ergative": {"nsubj": "ERG", "dobj": "ABS", "iobj": "DAT"},
    "tripartite": {"nsubj": "ERG", "dobj": "ACC", "iobj": "DAT", "intr": "NOM"},
}
# Outside English, these become their lemmas. A pronoun's lemma may have another person or gender.
LEMMA_CLASSES = ("NOUN", "PROPN")
# The paradigm's row for the subject of an intransitive verb.
ALIGNMENTS = {"accusative": "nsubj", "ergative": "dobj", "tripartite": "intr"}
OTHER_NUMBER = {"sg": "pl", "pl": "sg"}
Role = Literal["nsubj", "dobj", "iobj"]


class Marked(NamedTuple):
    """An argument with its place in the paradigm. `declension` counts from 0.

    One that `is_understood` depends on another word than `verb`, so only that verb shows this marker.
    """

    word: int
    role: str
    row: str
    number: str
    declension: int
    verb: int | None
    phrase_number: str
    is_understood: bool = False


@rule("case", stage="forms")
class CaseMarking(Rule):
    """Give each subject and object a marker for its role and number, and repeat the markers on the verb.

    This is `--case` as a rule, with more choices. The keys `only`, `lemmas` and `probability` are conditions:
    an argument is marked only if it meets all of those that are given. For any other condition, use
    `where`, in which `X` is the argument.

    Attributes:
        paradigm: The markers. `overt` spells out role and number, as in `.nsubj.sg`. `implicit` fuses them
            into one syllable, `declension` has three classes of such markers, and `syncretic` shows only
            number. A table of your own has the rows `nsubj`, `dobj` and `iobj`, and also `intr` under
            tripartite alignment. A row may be one marker, as in `nsubj = "ga"`, or one for each number, as in
            `dobj = { sg = "o", pl = "on" }`. In place of any marker, a list gives one for each declension
            class. An empty marker marks nothing.
        verb_marking: Whose markers the verb repeats. The default is `all`, or `subject` under `syncretic`.
        lexicon: A table of lemmas and their declension classes, from 1. A lemma that it lacks is in class 1.
        shares: The chance that a lemma falls into each class, if there is no lexicon. They must add up to 1.
            By default they are 0.6, 0.3 and 0.1 for `declension`, and equal for a table of your own.
        alignment: Which row the subject of an intransitive verb takes: `nsubj` under `accusative`, `dobj`
            under `ergative`, and `intr` under `tripartite`. A verb with an `obj`, `iobj` or `ccomp` is
            transitive, unless it is passive.
        form: Where a marker goes. It is a `suffix`, a `prefix`, a separate `word` after the head, or a
            separate word after the whole `phrase`, which its conjuncts share.
        only: Only pronouns, or only definite phrases, are marked.
        lemmas: Only arguments with one of these lemmas, in any letter case, are marked.
        probability: The chance that an argument is marked.
        only_roles: The roles that the conditions apply to. The other roles are always marked. By default the
            conditions apply to every role.
        complete: Whether conjuncts and arguments with no noun are marked too. Each marker then goes at the
            edge of its whole unit, such as a name, and a verb also repeats the arguments that it shares with
            another verb or that a relative clause leaves out. By default they are, if the language is
            controlled.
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
    complete: bool | None = None
    needs_tagged_arguments = picks_words = True
    violations = ("case", "verb-marking")

    def __post_init__(self) -> None:
        rows = (*ROLES, "intr") if self.alignment == "tripartite" else ROLES
        with blaming("paradigm"):
            self._cells = (
                PARADIGMS[self.paradigm] if isinstance(self.paradigm, str) else spelt_out(self.paradigm, rows)
            )
        count = len(self._cells["nsubj"]["sg"])
        if self.shares and (len(self.shares) != count or not math.isclose(math.fsum(self.shares), 1)):
            raise FieldError("shares", f"must be {count} numbers, one for each class, that add up to 1")
        if self.lexicon and count == 1:
            raise FieldError("lexicon", "gives classes, which this paradigm does not have")
        self.is_differential = bool(self.only or self.lemmas is not None or self.probability not in (None, 1))
        if self.only_roles is not None and not self.is_differential:
            raise FieldError("only_roles", "needs a condition: 'only', 'lemmas' or 'probability'")
        self.on_verb = self.verb_marking or ("subject" if self.paradigm == "syncretic" else "all")
        self._shares = self.shares or (
            CLASS_SHARES if self.paradigm == "declension" else (1 / count,) * count
        )
        self.classes = lexicon_in(self.lexicon, count) if self.lexicon else None
        self._conditions = None
        if self.only or self.lemmas is not None:
            # Other languages do not pay for loading the matcher.
            from synthlang.language.case_conditions import Conditions

            self._conditions = Conditions(self.only, self.lemmas)
        is_syncretic = all(self._cells[row] == self._cells["nsubj"] for row in rows)
        cases = dict.fromkeys(rows, "ARG") if is_syncretic else _GLOSSES[self.alignment]
        self._glosses = {row: {n: f"{cases[row]}.{n.upper()}" for n in ("sg", "pl")} for row in rows}
        self._declare()

    def _declare(self) -> None:
        shows_case = self.paradigm != "syncretic" or self.is_differential
        gives = {"markers": shows_case, "agreement": self.on_verb != "none"}
        self.cues = [cue for cue in gives if gives[cue]]
        self.marks_roles = self.marker("nsubj", "sg", 0) != self.marker("dobj", "sg", 0)
        self.marks_every_argument = not self.is_differential
        self.has_empty_markers = any("" in cell for row in self._cells.values() for cell in row.values())
        lexicon = ""
        if self.lexicon and self.classes:
            self.lexicon_used = (self.classes.digest, self.lexicon)
            lexicon = f"|lexicon:{self.classes.digest}"
        # The paper's case systems are named as their flags name them.
        is_usual = (self.alignment, self.form) == ("accusative", "suffix") and isinstance(self.paradigm, str)
        if is_usual and not self.shares and not self.is_differential:
            complete = "+complete" if self.complete else ""
            self.signature = f"case:{self.paradigm}{complete}|verb-marking:{self.on_verb}{lexicon}"

    def __call__(self, out: Realization, draws: Draws) -> None:
        if marked := self.choose(out, draws):
            self.write(out, marked, marked)

    def slips(self, violation: str, out: Realization, draws: Draws) -> Iterator[Slip]:
        marked = self.choose(out, draws)
        for at, right in enumerate(marked):
            word, _, row, number, declension, _, whole, is_understood = right
            if is_understood:
                continue
            if violation == "verb-marking":
                wrong = [*marked[:at], right._replace(phrase_number=OTHER_NUMBER[whole]), *marked[at + 1 :]]
                change = (
                    self.marker(row, whole, declension),
                    self.marker(row, OTHER_NUMBER[whole], declension),
                )
                yield Slip(word, partial(self.write, on_nouns=marked, on_verbs=wrong), change)
                continue
            for other in (role for role in ROLES if role != row):
                wrong = [*marked[:at], right._replace(row=other), *marked[at + 1 :]]
                change = (self.marker(row, number, declension), self.marker(other, number, declension))
                yield Slip((word, other), partial(self.write, on_nouns=wrong, on_verbs=marked), change)

    def carry(self, out: Realization, draws: Draws, good: Realization) -> None:
        """Make the verbs agree as the good member's do. Made afresh, markers would mend *the baker sing*."""
        # A stale marker for an object would be a second fault, which the benchmark did not put there.
        numbers = {each.word: each.phrase_number for each in self.choose(good, draws) if each.role == "nsubj"}
        own = self.choose(out, draws)
        on_verbs = [each._replace(phrase_number=numbers.get(each.word, each.phrase_number)) for each in own]
        self.write(out, own, on_verbs)

    def choose(self, out: Realization, draws: Draws) -> list[Marked]:
        has_classes, marked = len(self._shares) > 1, []
        stated = out.all_arguments if self.complete else out.arguments
        understood = out.tree.understood if self.complete else []
        met = self._conditions.met_in(out) if self._conditions else out.tree.present
        for at, (word, role, number, verb, whole) in enumerate(stated + understood):
            if self.is_differential and not self._marks(word, role, met, draws):
                continue
            if out.selection and not _is_given(out, word, role, stated):
                continue
            row = role
            is_understood = at >= len(stated)
            if self.alignment != "accusative" and role == "nsubj":
                is_transitive = out.tree.has_object(word, verb if is_understood else None)
                row = role if is_transitive else ALIGNMENTS[self.alignment]
            declension = self._declension(out, word, draws) if has_classes else 0
            marked.append(Marked(word, role, row, number, declension, verb, whole, is_understood))
        return marked

    def _marks(self, word: int, role: str, met: Container[int], draws: Draws) -> bool:
        if self.only_roles is not None and role not in self.only_roles:
            return True
        if word not in met:
            return False
        chance = 1 if self.probability is None else self.probability
        return draws.choice(f"marking {word}", {True: chance, False: 1 - chance})

    def write(self, out: Realization, on_nouns: list[Marked], on_verbs: list[Marked]) -> None:
        tree, is_english = out.tree, out.core.lang == "en"
        hosts = self._hosts(out) if self.complete or "goeswith" in tree.relations else {}
        for word, _, row, number, declension, _, _, is_understood in on_nouns:
            if is_understood:
                continue
            if self.form == "phrase" and tree.relations[word] == "conj":
                # The first conjunct's marker follows the whole phrase.
                out.marked[word] = word
                continue
            upos = tree.upos[word]
            if is_english and upos == "PRON":
                stem = _pronoun_stem(tree.forms[word], tree.lemmas[word], bool(self.complete))
                if stem != out.forms[word]:
                    out.respell(word, stem)
            elif (upos in LEMMA_CLASSES and (number == "pl" or not is_english)) or (
                is_english and upos == "DET"
            ):
                out.respell(word, lemma_of(tree, word))
            out.marked[word] = host = hosts.get(word, word)
            self._attach(out, word, host, row, number, declension)
        for wanted in VERB_MARKINGS[self.on_verb]:
            done = set()
            for _, role, row, _, declension, verb, number, _ in on_verbs:
                if role == wanted and verb is not None and verb not in done:
                    done.add(verb)
                    self._attach(out, None, hosts.get(verb, verb), row, number, declension)

    def _hosts(self, out: Realization) -> dict[int, int]:
        """The words whose markers go to another word, at the edge of their unit."""
        sentence, indices = out.tree.snapshot()
        hosts = {}
        if self.complete:
            for head, unit in sentence.derived(out.core.frames[False]).units.items():
                words = [word for word in unit if sentence.upos[word] != "PUNCT" or word == head]
                # A verb's marker does not move to its negation.
                if not is_negation(sentence, words[-1], out.lang) or sentence.upos[head] != "AUX":
                    hosts[head] = words[0 if self.form == "prefix" else -1]
                    if is_early_piece(sentence, head):
                        hosts |= dict.fromkeys(words, hosts[head])
        elif self.form != "prefix":
            hosts = {at: last_piece(sentence, at) for at in range(len(sentence))}
        return {indices[word]: indices[host] for word, host in hosts.items()}

    def marker(self, row: str, number: str, declension: int) -> str:
        return self._cells[row][number][declension]

    def _attach(
        self, out: Realization, noun: int | None, host: int, row: str, number: str, declension: int
    ) -> None:
        marker, gloss = self._cells[row][number][declension], self._glosses[row][number]
        if self.form == "suffix":
            out.affix(host, marker, gloss)
        elif self.form == "prefix":
            out.affix(host, marker, gloss, before=True)
        elif marker and noun is None:
            out.insert(marker, AFTER, host, gloss=gloss)
        elif marker and noun is not None:
            place, word = (AFTER, host) if self.form == "word" else (AFTER_PHRASE, noun)
            out.insert(marker, place, word, head=noun, deprel="case", upos="ADP", gloss=gloss)

    def _declension(self, out: Realization, word: int, draws: Draws) -> int:
        lemma = composed(out.tree.real_lemma(word))
        if not self.classes:
            return _drawn_declension(lemma.lower(), draws.seed, draws.turn, self._shares)
        if found := self.classes.class_of(lemma):
            out.matched |= {self.classes.digest}
        return found - 1 if found else 0


def _is_given(out: Realization, word: int, role: str, stated: list[Argument]) -> bool:
    """Say whether `where` and `rate` give a word the marker of this role, which a verb may then repeat.

    A word that was picked as an object has no marker to lend to a relative clause whose subject it is.
    """
    assert out.selection
    is_own_role = any(each.word == word and each.role == role for each in stated)
    return (is_own_role or not out.selection.is_by_relation) and out.is_chosen(word)


@lru_cache(maxsize=1 << 15)
def _drawn_declension(lemma: str, seed: int, turn: int, shares: tuple[float, ...]) -> int:
    return Draws(seed, 0, turn).about(lemma).choice("declension", dict(enumerate(shares)))


@lru_cache(maxsize=1024)
def _pronoun_stem(form: str, lemma: str, is_caseless: bool) -> str:
    usable = "" if form.lower() in OWN_POSSESSIVES else usable_lemma(lemma, form)
    stem = usable or form
    return cased_like(form, SUBJECT_FORMS.get(stem.lower(), stem) if is_caseless or not usable else stem)
