"""Clauses: which words are subject, verb group and object. docs/languages.md states the policy."""

from typing import NamedTuple

from synthlang.trees.labels import VERBAL
from synthlang.trees.morphology import is_infinitival_marker, is_negation, is_wh_word
from synthlang.trees.sentence import ROOT, Sentence

_VERB_GROUP = frozenset({"aux", "cop", "expl"})
_LINKERS = frozenset({"mark", "cc"})
_WH_CARRIERS = frozenset({"det", "nmod", "advmod", "amod", "nummod", "compound"})
_PHRASAL = frozenset(
    "det amod nummod compound case nmod acl appos flat fixed goeswith clf obj iobj ccomp xcomp".split()
)
_CLAUSAL_SIGNS = frozenset({"nsubj", "csubj", "cop", "aux", "expl"})


class Clause(NamedTuple):
    """A head and its dependents, shared out among five blocks that each keep source order.

    `verb` is the main verb or the copula, if there is one. `inner` is the clause that is this
    one's predicate, as in *the problem is that he left*; its words then make up the O block.
    """

    head: int
    verb: int | None
    left: list[int]
    subject: list[int]
    verb_group: list[int]
    objects: list[int]
    right: list[int]
    inner: "Clause | None" = None

    def arranged(self, order: str) -> list[int]:
        """The head and its dependents in an order such as `SOV`."""
        objects = self.inner.arranged(order) if self.inner else self.objects
        blocks = {"S": self.subject, "V": self.verb_group, "O": objects}
        return [*self.left, *blocks[order[0]], *blocks[order[1]], *blocks[order[2]], *self.right]


class CoreRelations(NamedTuple):
    """The relations that fill the S and O blocks. It is a tuple so that its results can be cached."""

    subjects: frozenset[str] = frozenset({"nsubj", "csubj"})
    objects: frozenset[str] = frozenset({"obj", "iobj", "ccomp", "xcomp"})

    def __call__(self, sentence: Sentence) -> list[Clause]:
        """Every clause that has a subject, an object or a copula."""
        subjects, objects = self
        relations = sentence.relations
        heads = {
            parent
            for parent, relation in zip(sentence.parents, relations)
            if relation in subjects or relation in objects or relation == "cop"
        }
        heads.discard(ROOT)
        families = sentence.families
        found = [_clause(sentence, head, families[head], relations, self) for head in sorted(heads)]
        return [clause for clause in found if clause]


CORE = CoreRelations()


def _clause(
    sentence: Sentence, head: int, members: list[int], relations: list[str], core: CoreRelations
) -> Clause | None:
    subject_relations, object_relations = core
    subjects, objects, group = [], [], []
    copula = None
    for word in members:
        if word == head:
            continue
        relation = relations[word]
        if relation in subject_relations:
            if group and word < head:
                group = _without_leading_negation(group, relations)
            subjects.append(word)
        elif relation in object_relations:
            objects.append(word)
        elif relation in _VERB_GROUP:
            group.append(word)
            if relation == "cop" and copula is None:
                copula = word
        elif _joins_verb_group(sentence, word, relation):
            group.append(word)
        elif relation == "mark" and group and word < head:
            group = _without_leading_negation(group, relations)

    if copula is not None and subjects and _is_outer(sentence, subjects, copula, head):
        return _outer_clause(sentence, head, members, relations, core, subjects, copula)

    verb: int | None = head
    if sentence.upos[head] not in VERBAL and (
        copula is not None or not _acts_as_verb(relations, objects, group)
    ):
        if copula is None and not subjects:
            return None
        verb = copula
        objects = _predicate_phrase(sentence, head, members, subjects, group)
        group = [word for word in group if word not in objects]
        if copula is not None and head < copula and _is_wh_phrase(sentence, head, objects):
            return _blocks(head, verb, members, subjects, group, objects, objects)
        fronted = []
    elif not subjects and sentence.upos[head] not in VERBAL:
        return None
    else:
        fronted = [word for word in objects if word < head and _is_wh_phrase(sentence, word)]
        group.append(head)
        group.sort()
    if subjects and subjects[0] < head and _is_wh_phrase(sentence, subjects[0]):
        fronted.append(subjects[0])
    return _blocks(head, verb, members, subjects, group, objects, fronted)


def _joins_verb_group(sentence: Sentence, word: int, relation: str) -> bool:
    if relation == "advmod":
        return is_negation(sentence, word)
    if relation == "mark":
        return is_infinitival_marker(sentence, word)
    return relation == "compound" and sentence.deprels[word] == "compound:prt"


def _without_leading_negation(group: list[int], relations: list[str]) -> list[int]:
    """In *not when he calls*, *not* is about the clause and not about its verb."""
    return [] if all(relations[word] == "advmod" for word in group) else group


def _acts_as_verb(relations: list[str], objects: list[int], group: list[int]) -> bool:
    """A word with no copula but a direct object or an auxiliary is a verb, whatever its tag."""
    return any(relations[word] in ("obj", "aux") for word in objects + group)


def _blocks(
    head: int,
    verb: int | None,
    members: list[int],
    subjects: list[int],
    group: list[int],
    objects: list[int],
    fronted: list[int],
) -> Clause:
    """Share out the members that are not themselves subject, verb group or object."""
    placed = dict.fromkeys(group, "V")
    for word in subjects:
        placed[word] = "S"
    for word in objects:
        placed[word] = "O"
    for word in fronted:
        # What follows a fronted subject lies between it and its verb, so it still opens the span.
        if placed.pop(word) == "S":
            placed[word] = "fronted"
    anchors = subjects + objects
    anchors.append(head if verb is None else verb)
    last_anchor = max(anchors)
    first, last = min(placed, default=head), max(placed, default=head)

    clause = Clause(head, verb, [], [], [], [], [])
    blocks = {"S": clause.subject, "V": clause.verb_group, "O": clause.objects, "fronted": clause.left}
    waiting: list[int] = []
    previous = None
    for word in members:
        slot = placed.get(word)
        if slot is None:
            if word < first or word in fronted:
                clause.left.append(word)
            elif word > last or word > last_anchor:
                clause.right.append(word)
            else:
                waiting.append(word)
            continue
        if waiting:
            # Between two objects a word stays with them, or S-V-O input would change under SVO.
            (blocks[slot] if slot == previous != "fronted" else clause.verb_group).extend(waiting)
            waiting = []
        blocks[slot].append(word)
        previous = slot
    return clause


def _is_wh_phrase(sentence: Sentence, word: int, members: list[int] | None = None) -> bool:
    """*which book*, *how many people*; but not a free relative such as *what he said*."""
    relations, families = sentence.relations, sentence.families
    if members is None:
        if relations[word] in ("csubj", "ccomp", "xcomp"):
            return False
        members = families[word]
    if is_wh_word(sentence, word):
        return not any(member > word and relations[member] == "acl" for member in members)
    for _ in range(4):
        for member in members:
            if member >= word:
                return False
            if relations[member] in _WH_CARRIERS:
                break
        if is_wh_word(sentence, member):
            return True
        word, members = member, families[member]
    return False


def _predicate_phrase(
    sentence: Sentence, head: int, members: list[int], subjects: list[int], group: list[int]
) -> list[int]:
    """The unbroken run of members around a non-verbal predicate that make up its own phrase."""
    relations = sentence.relations
    is_modifier = sentence.upos[head] in ("ADJ", "ADV")
    barriers = {*subjects, *(word for word in group if word < head or relations[word] in _VERB_GROUP)}
    at = members.index(head)
    start = end = at
    for position in range(at - 1, -1, -1):
        word = members[position]
        if word in barriers or relations[word] in _LINKERS:
            break
        relation = relations[word]
        is_degree = relation in ("advmod", "obl") and (is_modifier or is_wh_word(sentence, word))
        if relation in _PHRASAL or is_degree:
            start = position
    for position in range(at + 1, len(members)):
        word = members[position]
        if word in barriers:
            break
        relation = relations[word]
        if (
            relation in _PHRASAL
            or (is_modifier and relation == "obl" and position == end + 1)
            or (relation == "conj" and not _is_clausal(sentence, word))
        ):
            end = position
    return members[start : end + 1]


def _is_clausal(sentence: Sentence, word: int) -> bool:
    dependents = (sentence.relations[member] for member in sentence.families[word] if member != word)
    return sentence.upos[word] in VERBAL or not _CLAUSAL_SIGNS.isdisjoint(dependents)


def _is_outer(sentence: Sentence, subjects: list[int], copula: int, head: int) -> bool:
    """Is the first subject that of a copula whose predicate is a whole clause?"""
    if not subjects[0] < copula < head:
        return False
    if sentence.deprels[subjects[0]].endswith(":outer"):
        return True
    return copula < subjects[-1] < head


def _outer_clause(
    sentence: Sentence,
    head: int,
    members: list[int],
    relations: list[str],
    core: CoreRelations,
    subjects: list[int],
    copula: int,
) -> Clause:
    start = members.index(copula) + 1
    while (
        members[start] != head
        and relations[members[start]] == "advmod"
        and is_negation(sentence, members[start])
    ):
        start += 1
    end = len(members)
    while members[end - 1] != head and relations[members[end - 1]] == "punct":
        end -= 1
    predicate = members[start:end]
    # Real clauses nest once or twice; the bound keeps a malformed one from exhausting the stack.
    nests = sum(relations[word] == "cop" for word in predicate) < 20
    inner = _clause(sentence, head, predicate, relations, core) if nests else None
    subjects = [word for word in subjects if word < copula]
    group = [word for word in members[:start] if word >= copula or relations[word] in _VERB_GROUP]
    fronted = subjects[:1] if _is_wh_phrase(sentence, subjects[0]) else []
    clause = _blocks(head, copula, members, subjects, group, predicate, fronted)
    return clause._replace(inner=inner)
