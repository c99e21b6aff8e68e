"""The nominal arguments of a sentence, with what case marking needs to know of each."""

from typing import NamedTuple

from synthlang.trees.clause import Clause, CoreRelations
from synthlang.trees.labels import NOMINAL
from synthlang.trees.morphology import number_of
from synthlang.trees.sentence import Sentence


class Argument(NamedTuple):
    """`role` is `nsubj`, `dobj` or `iobj`; `verb` is the word that can agree with it, if any."""

    word: int
    role: str
    number: str
    verb: int | None


class _Arguments(NamedTuple):
    """Holds the relations in a tuple of its own, so that the cache tells it from the clauses."""

    core: CoreRelations

    def __call__(self, sentence: Sentence) -> list[Argument]:
        subjects, objects = self.core
        upos, parents = sentence.upos, sentence.parents
        clauses = {clause.head: clause for clause in sentence.derived(self.core)}
        found = []
        for word, relation in enumerate(sentence.relations):
            if relation in subjects:
                role = "nsubj"
            elif relation in objects:
                role = "iobj" if relation == "iobj" else "dobj"
            else:
                continue
            if upos[word] in NOMINAL and relation not in ("csubj", "ccomp", "xcomp"):
                clause = clauses.get(parents[word])
                verb = _verb_of(word, clause) if clause else None
                # A nominal carries its own case or none, even where it stands in for a verb.
                if verb is not None and upos[verb] in NOMINAL:
                    verb = None
                found.append(Argument(word, role, number_of(sentence, word), verb))
        return found


def _verb_of(word: int, clause: Clause) -> int | None:
    while clause.inner and clause.verb is not None and word > clause.verb:
        clause = clause.inner
    return clause.verb


def arguments_of(sentence: Sentence, core: CoreRelations) -> list[Argument]:
    return sentence.derived(_Arguments(core))
