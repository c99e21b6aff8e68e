"""Case markers on arguments, and their copies on the verb."""

from dataclasses import dataclass, replace
from functools import lru_cache

from synthlang.rules.casing import cased_like
from synthlang.rules.draws import Draws
from synthlang.rules.paradigms import CLASS_SHARES, PARADIGMS, Lexicon, Paradigm
from synthlang.rules.signatures import digest_signature
from synthlang.trees.insertions import AFTER, AFTER_PHRASE, Insertion
from synthlang.trees.morphology import is_definite
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence, lemma_of

ROLES = ("nsubj", "dobj", "iobj")
VERB_MARKINGS = {"all": ("dobj", "iobj", "nsubj"), "subject": ("nsubj",), "none": ()}
# The paradigm's row for the subject of a verb with no direct object.
ALIGNMENTS = {"accusative": "nsubj", "ergative": "dobj", "tripartite": "intr"}
FORMS = ("suffix", "prefix", "word", "phrase")
# A marked word, its role, the paradigm's row, its number, its class from 0, and its verb.
Marked = tuple[int, str, str, str, int, int | None]


@dataclass(frozen=True)
class Differential:
    """Of the arguments in `roles`, only those that meet every condition are marked."""

    roles: tuple[str, ...] = ROLES
    only: str | None = None
    lemmas: tuple[str, ...] | None = None
    probability: float = 1.0

    def marks(self, source: Sentence, word: int, role: str, draws: Draws) -> bool:
        if role not in self.roles:
            return True
        if self.only == "pronouns" and source.upos[word] != "PRON":
            return False
        if self.only == "definite" and not is_definite(source, word):
            return False
        if self.lemmas is not None and lemma_of(source, word).lower() not in self.lemmas:
            return False
        return draws.choice(f"marking {word}", {True: self.probability, False: 1 - self.probability})


@dataclass(frozen=True)
class CaseMarking:
    """Give each nominal argument one marker for its role and number, and repeat them on its verb."""

    paradigm: Paradigm
    verb_marking: str
    lexicon: Lexicon | None = None
    shares: tuple[float, ...] = CLASS_SHARES
    alignment: str = "accusative"
    form: str = "suffix"
    differential: Differential | None = None

    def __call__(self, out: Realization, draws: Draws) -> None:
        marked = self.choose(out, draws)
        self.write(out, marked, marked)

    def choose(self, out: Realization, draws: Draws) -> list[Marked]:
        source, arguments = out.source, out.analysis.arguments
        has_classes = len(self.paradigm["nsubj"]["sg"]) > 1
        transitive = None
        if self.alignment != "accusative":
            transitive = {
                head for head, relation in zip(source.parents, source.relations) if relation == "obj"
            }
            transitive.update(source.parents[word] for word, role, _, _ in arguments if role == "dobj")
        marked = []
        for word, role, number, verb in arguments:
            if self.differential and not self.differential.marks(source, word, role, draws):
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
            marked.append((word, role, row, number, declension, verb))
        return marked

    def write(self, out: Realization, on_nouns: list[Marked], on_verbs: list[Marked]) -> None:
        source, paradigm = out.source, self.paradigm
        for word, _, row, number, declension, _ in on_nouns:
            upos = source.upos[word]
            if upos == "PRON" or (number == "pl" and upos != "NUM"):
                out.forms[word] = cased_like(source.forms[word], lemma_of(source, word))
            self._attach(out, word, paradigm[row][number][declension], is_verb=False)
        out.arguments_marked += len(on_nouns)
        for wanted in VERB_MARKINGS[self.verb_marking]:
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
            out.insertions.append(Insertion(marker, word, AFTER, word))
        elif marker:
            place = AFTER if self.form == "word" else AFTER_PHRASE
            out.insertions.append(Insertion(marker, word, place, word, "case", "ADP"))

    def _declension(self, lemma: str, draws: Draws) -> int:
        if self.lexicon:
            return self.lexicon.class_of(lemma) - 1
        return _drawn_declension(lemma.lower(), draws.seed, self.shares)

    @property
    def signature(self) -> str:
        for name, paradigm in PARADIGMS.items():
            if replace(self, lexicon=None) == CaseMarking(paradigm, self.verb_marking):
                lexicon = f"|lexicon:{self.lexicon.digest}" if self.lexicon else ""
                return f"case:{name}|verb-marking:{self.verb_marking}{lexicon}"
        return digest_signature(self)


@lru_cache(maxsize=1 << 15)
def _drawn_declension(lemma: str, seed: int, shares: tuple[float, ...]) -> int:
    return Draws(seed, 0).about(lemma).choice("declension", dict(enumerate(shares)))


_SUBJECT_FORMS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they", "whom": "who"}


@dataclass(frozen=True)
class CaselessPronouns:
    """Personal pronouns take one form in every role. Possessives and reflexives stay."""

    def __call__(self, out: Realization, draws: Draws) -> None:
        for word in out.source:
            if word.upos != "PRON" or word.deprel.endswith(":poss") or word.xpos == "PRP$":
                continue
            if not {"Poss", "Reflex"}.isdisjoint(word.feats):
                continue
            # Lemmas serve any language; the table serves English parses that lack them.
            lemma = word.lemma if "Case" in word.feats else word.form
            out.forms[word.index] = cased_like(word.form, _SUBJECT_FORMS.get(lemma.lower(), lemma))
