"""The policy that shares a clause out among its blocks. docs/languages.md states it in words.

It works on a clause's *shape*: one letter for the head and for each dependent, in source order.
A corpus has few shapes, so each is laid out once.
"""

from dataclasses import dataclass, field
from functools import lru_cache

VERB, MODIFIER_HEAD, OTHER_HEAD = "V", "H", "X"
SUBJECT, OUTER_SUBJECT, DIRECT_OBJECT, OTHER_OBJECT = "S", "U", "D", "O"
AUXILIARY, COPULA, EXPLETIVE, NEGATION, PARTICLE = "A", "C", "E", "N", "T"
SUBORDINATOR, CONJUNCTION, ADVERB, OBLIQUE, PHRASAL, PUNCTUATION, OTHER = "M", "K", "R", "L", "P", ".", "-"
# A subject, object, adverb or head in lower case is, or starts with, a relative or question word.

_HEADS = VERB + MODIFIER_HEAD + OTHER_HEAD
_SUBJECTS = SUBJECT + OUTER_SUBJECT
_OBJECTS = DIRECT_OBJECT + OTHER_OBJECT
_FINITE_GROUP = AUXILIARY + COPULA + EXPLETIVE
_MAX_NESTING = 20


@dataclass(slots=True)
class Layout:
    """Positions in a shape, in five blocks that each keep source order.

    `verb` is the main verb or the copula, if there is one. `inner` is the clause that is this one's
    predicate, as in *the problem is that he left*; it then makes up the O block.
    """

    verb: int | None
    left: list[int] = field(default_factory=list)
    subject: list[int] = field(default_factory=list)
    verb_group: list[int] = field(default_factory=list)
    objects: list[int] = field(default_factory=list)
    right: list[int] = field(default_factory=list)
    inner: "Layout | None" = None
    _by_order: dict[str, list[int]] = field(default_factory=dict)

    def arranged(self, order: str) -> list[int]:
        if order not in self._by_order:
            objects = self.inner.arranged(order) if self.inner else self.objects
            blocks = {"S": self.subject, "V": self.verb_group, "O": objects}
            self._by_order[order] = [*self.left, *(at for slot in order for at in blocks[slot]), *self.right]
        return self._by_order[order]


@lru_cache(maxsize=1 << 13)
def layout_of(shape: str) -> Layout | None:
    """None if the shape is not that of a clause."""
    return _layout(shape, range(len(shape)))


def _layout(shape: str, span: range) -> Layout | None:
    kinds = shape.upper()
    head = next(at for at in span if kinds[at] in _HEADS)
    subjects = [at for at in span if kinds[at] in _SUBJECTS]
    objects = [at for at in span if kinds[at] in _OBJECTS]
    group = _verb_group(kinds, span, head)
    copula = next((at for at in group if kinds[at] == COPULA), None)
    fronted = [at for at in subjects[:1] if at < head and shape[at].islower()]

    if copula is not None and subjects and subjects[0] < copula < head:
        is_outer = kinds[subjects[0]] == OUTER_SUBJECT or copula < subjects[-1] < head
        if is_outer and kinds.count(COPULA) < _MAX_NESTING:
            return _outer_layout(shape, span, subjects, copula, fronted)

    # A word with no copula but a direct object or an auxiliary is a verb, whatever its tag.
    acts_as_verb = copula is None and any(kinds[at] in (DIRECT_OBJECT, AUXILIARY) for at in span)
    if kinds[head] == VERB or (acts_as_verb and subjects):
        fronted += [at for at in objects if at < head and shape[at].islower()]
        return _share_out(Layout(head), span, subjects, [*group, head], objects, fronted)
    if copula is None and not subjects:
        return None
    predicate = list(_predicate_phrase(shape, span, head, subjects, group))
    if copula is not None and head < copula and shape[head].islower():
        fronted = predicate
    return _share_out(Layout(copula), span, subjects, group, predicate, fronted)


def _verb_group(kinds: str, span: range, head: int) -> list[int]:
    group: list[int] = []
    only_negation = True
    for at in span:
        if kinds[at] in _FINITE_GROUP + NEGATION + PARTICLE:
            group.append(at)
            only_negation = only_negation and kinds[at] == NEGATION
        elif only_negation and at < head and kinds[at] in _SUBJECTS + SUBORDINATOR:
            # In *not when he calls*, *not* is about the clause and not about its verb.
            group.clear()
    return group


def _predicate_phrase(shape: str, span: range, head: int, subjects: list[int], group: list[int]) -> range:
    """The unbroken run around a non-verbal predicate that makes up its own phrase."""
    kinds = shape.upper()
    is_modifier = kinds[head] == MODIFIER_HEAD
    barriers = {*subjects, *(at for at in group if at < head or kinds[at] in _FINITE_GROUP)}
    start = end = head
    for at in range(head - 1, span.start - 1, -1):
        if at in barriers or kinds[at] in (SUBORDINATOR, CONJUNCTION):
            break
        is_degree = kinds[at] in (ADVERB, OBLIQUE) and (is_modifier or shape[at].islower())
        if is_degree or kinds[at] in PHRASAL + _OBJECTS:
            start = at
    for at in range(head + 1, span.stop):
        if at in barriers:
            break
        if kinds[at] in PHRASAL + _OBJECTS or (is_modifier and kinds[at] == OBLIQUE and at == end + 1):
            end = at
    return range(start, end + 1)


def _outer_layout(shape: str, span: range, subjects: list[int], copula: int, fronted: list[int]) -> Layout:
    start, stop = copula + 1, span.stop
    while shape[start] == NEGATION:
        start += 1
    while shape[stop - 1] == PUNCTUATION:
        stop -= 1
    group = [at for at in range(span.start, start) if at >= copula or shape[at] in _FINITE_GROUP]
    layout = Layout(copula, inner=_layout(shape, range(start, stop)))
    return _share_out(
        layout, span, [at for at in subjects if at < copula], group, [*range(start, stop)], fronted
    )


def _share_out(
    layout: Layout, span: range, subjects: list[int], group: list[int], objects: list[int], fronted: list[int]
) -> Layout:
    """Fill the blocks, placing whatever is not itself subject, verb group or object."""
    placed = dict.fromkeys(group, layout.verb_group)
    placed |= dict.fromkeys(subjects, layout.subject) | dict.fromkeys(objects, layout.objects)
    # A fronted subject still opens the clause's core: what follows it lies between it and its verb.
    at_left_edge = set(fronted)
    first = min(at for at in placed if at not in at_left_edge or placed[at] is layout.subject)
    last = max(*subjects, *objects, layout.verb or 0, 0)
    placed |= dict.fromkeys(fronted, layout.left)
    waiting: list[int] = []
    previous = None
    for at in span:
        block = placed.get(at)
        if block is None:
            (layout.left if at < first else layout.right if at > last else waiting).append(at)
            continue
        # Between two objects a word stays with them, or S-V-O input would change under SVO.
        (block if block is previous else layout.verb_group).extend(waiting)
        waiting.clear()
        block.append(at)
        previous = block
    return layout
