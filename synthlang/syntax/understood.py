"""Arguments that a clause has, though none of its own dependents says them.

A basic tree gives each word one head. So in *the miners sang and danced* only *sang* has a subject,
and in *the soup the cook made* the verb *made* has no object.
"""

from collections.abc import Collection
from typing import NamedTuple

from synthlang.syntax import english
from synthlang.syntax.morphology import finite_word, folded_features
from synthlang.syntax.units import places
from synthlang.trees.labels import NOMINAL
from synthlang.trees.sentence import ROOT, Sentence, lemma_of

_SUBJECTS = frozenset({"nsubj", "csubj", "expl"})
# Real chains of clauses are a few long. The bound keeps a very deep one linear.
_MAX_DEPTH = 10


class Understood(NamedTuple):
    """`word` heads a phrase elsewhere in the sentence, and has `role` in the clause that `head` heads."""

    word: int
    role: str
    head: int


def understood_arguments(sentence: Sentence, wh: Collection[int], lang: str) -> list[Understood]:
    """Give the gaps of relative clauses with no pronoun, and the arguments that conjuncts share."""
    relatives = places(sentence.deprels, "acl:relcl") if lang == "en" else []
    found = [gap for head in relatives if (gap := _gap(sentence, head, wh))]
    gaps = {gap.head: gap.word for gap in found if gap.role == "dobj"}
    for conjunct in places(sentence.relations, "conj"):
        if sentence.parents[conjunct] != ROOT and _is_predicate(sentence, conjunct):
            if (subject := _shared_subject(sentence, conjunct)) is not None:
                found.append(Understood(subject, "nsubj", conjunct))
            if (shared := _shared_object(sentence, conjunct, wh, gaps)) is not None:
                found.append(Understood(shared, "dobj", conjunct))
    return found


def _dependents(sentence: Sentence, head: int) -> dict[str, int]:
    """Give the last dependent that has each relation."""
    return {sentence.relations[word]: word for word in sentence.families[head] if word != head}


def _is_predicate(sentence: Sentence, word: int) -> bool:
    below = map(sentence.relations.__getitem__, sentence.families[word])
    return sentence.upos[word] == "VERB" or "cop" in below


def _takes_object(sentence: Sentence, head: int) -> bool:
    """Say whether this is an active verb whose place for a direct object is free."""
    family = sentence.families[head]
    is_passive = "Voice=Pass" in sentence.feats[head] or any(
        sentence.deprels[word].endswith(":pass") for word in family if word != head
    )
    is_free = _dependents(sentence, head).keys().isdisjoint({"obj", "ccomp"})
    return sentence.upos[head] == "VERB" and is_free and not is_passive


def _shared_subject(sentence: Sentence, conjunct: int) -> int | None:
    head = conjunct
    for _ in range(_MAX_DEPTH):
        below = _dependents(sentence, head)
        if not _SUBJECTS.isdisjoint(below):
            is_shared = head != conjunct and _inflect_alike(sentence, head, conjunct)
            return below.get("nsubj") if is_shared else None
        if sentence.relations[head] != "conj" or sentence.parents[head] == ROOT:
            break
        head = sentence.parents[head]
    return None


def _inflect_alike(sentence: Sentence, first: int, conjunct: int) -> bool:
    """Say whether two clauses can have one subject. Those of *it rains, so stay in* cannot."""
    verbs = finite_word(sentence, first), finite_word(sentence, conjunct)
    one, other = ({} if verb is None else folded_features(sentence.feats[verb]) for verb in verbs)
    if other.get("mood") == "imp" and one.get("mood") != "imp":
        return False
    return all(one[name] == other[name] for name in ("person", "number") if name in one and name in other)


def _shared_object(
    sentence: Sentence, conjunct: int, wh: Collection[int], gaps: dict[int, int]
) -> int | None:
    """Find an object that stands outside both verbs, as in *washed and dried the cups*."""
    first = sentence.parents[conjunct]
    word = _dependents(sentence, first).get("obj")
    is_outside = word is not None and (first < conjunct < word or (word in wh and word < first))
    shared = word if is_outside else gaps.get(first)
    if shared is None or not _takes_object(sentence, conjunct):
        return None
    return shared if _dependents(sentence, conjunct).keys().isdisjoint({"xcomp", "nsubj"}) else None


def _gap(sentence: Sentence, head: int, wh: Collection[int]) -> Understood | None:
    """Find the role that an English noun has in a relative clause with no pronoun."""
    noun = sentence.parents[head]
    subject = _dependents(sentence, head).get("nsubj")
    if noun == ROOT or subject is None or not noun < subject < head:
        return None
    if sentence.upos[noun] not in NOMINAL and sentence.upos[noun] not in ("DET", "ADJ"):
        return None
    if lemma_of(sentence, noun).lower() in english.ADVERBIAL_ANTECEDENTS:
        return None
    for word in range(noun + 1, head):
        is_that = sentence.forms[word].lower() == english.BARE_RELATIVE and sentence.upos[word] == "PRON"
        if word in wh or is_that:
            return None
    for _ in range(_MAX_DEPTH):
        below = _dependents(sentence, head)
        if _strands_preposition(sentence, head):
            break
        inner = below.get("ccomp", below.get("xcomp"))
        if "ccomp" in below and _SUBJECTS.isdisjoint(_dependents(sentence, below["ccomp"])):
            # As in *the cook I think left*.
            return Understood(noun, "nsubj", below["ccomp"])
        if inner is not None and (
            "ccomp" in below or _takes_object(sentence, inner) or _strands_preposition(sentence, inner)
        ):
            head = inner
        else:
            return Understood(noun, "dobj", head) if _takes_object(sentence, head) else None
    return None


def _strands_preposition(sentence: Sentence, head: int) -> bool:
    """Say whether a preposition has lost its noun, as in *the shed I slept in* or *took a picture of*."""
    for word in sentence.families[head]:
        if word > head and sentence.relations[word] in ("obl", "obj", "case", "xcomp"):
            last = sentence.families[word][-1]
            if sentence.upos[last] == "ADP" and sentence.deprels[last] != "compound:prt":
                return True
    return False
