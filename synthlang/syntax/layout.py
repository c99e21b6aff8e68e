"""The policy that shares a clause out among its blocks. The rule `clause-order` states it in words.

It works on a clause's *shape*: the part that the head and each dependent play, in source order.
A corpus has few shapes, so each is laid out once. For example:

    Today    the dogs   did         not        chase   the fox         .
    ADVERB   SUBJECT    AUXILIARY   NEGATION   VERB    DIRECT_OBJECT   PUNCTUATION
    left     subject    verb_group ...................  objects         right

SOV then reads left, subject, objects, verb_group, right: *Today the dogs the fox did not chase .*
"""

from dataclasses import dataclass, field
from enum import IntEnum, auto
from functools import lru_cache


class Part(IntEnum):
    VERB = auto()
    MODIFIER_HEAD = auto()  # an adjective or adverb as the predicate
    OTHER_HEAD = auto()
    SUBJECT = auto()
    OUTER_SUBJECT = auto()  # *the problem* in *the problem is that he left*
    DIRECT_OBJECT = auto()
    OTHER_OBJECT = auto()
    AUXILIARY = auto()
    COPULA = auto()
    EXPLETIVE = auto()
    NEGATION = auto()
    PARTICLE = auto()  # *up* in *pick up*, and infinitival *to*
    SUBORDINATOR = auto()
    CONJUNCTION = auto()
    ADVERB = auto()
    OBLIQUE = auto()
    PHRASAL = auto()  # belongs to a non-verbal predicate's own phrase, as *a* in *is a city*
    PUNCTUATION = auto()
    OTHER = auto()


# The parts of a head and its dependents, one byte each.
Shape = bytes
_HEADS = {Part.VERB, Part.MODIFIER_HEAD, Part.OTHER_HEAD}
_SUBJECTS = {Part.SUBJECT, Part.OUTER_SUBJECT}
_OBJECTS = {Part.DIRECT_OBJECT, Part.OTHER_OBJECT}
_FINITE_GROUP = {Part.AUXILIARY, Part.COPULA, Part.EXPLETIVE}
_VERB_GROUP = {*_FINITE_GROUP, Part.NEGATION, Part.PARTICLE}
_IN_PREDICATE = {Part.PHRASAL, *_OBJECTS}
_CLAUSE_OPENERS = {*_SUBJECTS, Part.SUBORDINATOR}
_SIGNS_OF_VERB = {Part.DIRECT_OBJECT, Part.AUXILIARY}
_LINKERS = {Part.SUBORDINATOR, Part.CONJUNCTION}
_ADJUNCTS = {Part.ADVERB, Part.OBLIQUE}
_COPULA, _NEGATION, _SUBORDINATOR = Part.COPULA, Part.NEGATION, Part.SUBORDINATOR
_VERB = Part.VERB
_MAX_NESTING = 20
# Around a plain verb these parts act alike, so most clauses share a layout with an earlier one.
_ALIKE = dict.fromkeys([*_ADJUNCTS, Part.CONJUNCTION, Part.PHRASAL, Part.PUNCTUATION], Part.OTHER)
_ALIKE |= {
    Part.EXPLETIVE: Part.AUXILIARY,
    Part.PARTICLE: Part.AUXILIARY,
    Part.OTHER_OBJECT: Part.DIRECT_OBJECT,
}
_AROUND_VERB = bytes.maketrans(bytes(_ALIKE), bytes(_ALIKE.values()))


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
    fronted: list[int] = field(default_factory=list)
    _by_order: dict[str, list[int]] = field(default_factory=dict)

    def arranged(self, order: str) -> list[int]:
        if order not in self._by_order:
            objects = self.inner.arranged(order) if self.inner else self.objects
            blocks = {"S": self.subject, "V": self.verb_group, "O": objects}
            first, second, third = map(blocks.__getitem__, order)
            self._by_order[order] = [*self.left, *first, *second, *third, *self.right]
        return self._by_order[order]


def layout_of(shape: list[Part], wh: tuple[int, ...]) -> Layout | None:
    """Lay a shape out, or give None if it is no clause. `wh` has the places of its fronted phrases."""
    key = bytes(shape)
    return _shared_layout(key.translate(_AROUND_VERB) if _VERB in key and _COPULA not in key else key, wh)


@lru_cache(maxsize=1 << 13)
def _shared_layout(shape: Shape, wh: tuple[int, ...]) -> Layout | None:
    return _layout(shape, wh, range(len(shape)))


def _layout(shape: Shape, wh: tuple[int, ...], span: range) -> Layout | None:
    [head] = [at for at in span if shape[at] in _HEADS]
    subjects = [at for at in span if shape[at] in _SUBJECTS]
    objects = [at for at in span if shape[at] in _OBJECTS]
    group = _verb_group(shape, span, head)
    copula = next((at for at in group if shape[at] == _COPULA), None)
    fronted = [at for at in subjects[:1] if at < head and at in wh]

    if copula is not None and subjects and subjects[0] < copula < head:
        is_outer = shape[subjects[0]] == Part.OUTER_SUBJECT or copula < subjects[-1] < head
        if is_outer and shape.count(_COPULA) < _MAX_NESTING:
            return _outer_layout(shape, wh, span, subjects, copula, fronted)

    # A word with no copula but a direct object or an auxiliary is a verb, whatever its tag.
    acts_as_verb = copula is None and not _SIGNS_OF_VERB.isdisjoint(shape[span.start : span.stop])
    if shape[head] == Part.VERB or (acts_as_verb and subjects):
        fronted += [at for at in objects if at < head and at in wh]
        return _share_out(Layout(head), span, subjects, [*group, head], objects, fronted)
    if copula is None and not subjects:
        return None
    predicate = list(_predicate_phrase(shape, wh, span, head, subjects, group))
    if copula is not None and head < copula and head in wh:
        fronted = predicate
    return _share_out(Layout(copula), span, subjects, group, predicate, fronted)


def _verb_group(shape: Shape, span: range, head: int) -> list[int]:
    group: list[int] = []
    only_negation = True
    for at in span:
        if shape[at] in _VERB_GROUP:
            group.append(at)
            only_negation = only_negation and shape[at] == _NEGATION
        elif at > head and shape[at] == _SUBORDINATOR and (at - 1 == head or group[-1:] == [at - 1]):
            # A marker that directly follows the verb is one of its endings, as in Japanese.
            group.append(at)
        elif only_negation and at < head and shape[at] in _CLAUSE_OPENERS:
            # In *not when he calls*, *not* is about the clause and not about its verb.
            group.clear()
    return group


def _predicate_phrase(
    shape: Shape, wh: tuple[int, ...], span: range, head: int, subjects: list[int], group: list[int]
) -> range:
    """Give the unbroken run around a non-verbal predicate that makes up its own phrase."""
    is_modifier = shape[head] == Part.MODIFIER_HEAD
    barriers = {*subjects, *(at for at in group if at < head or shape[at] in _FINITE_GROUP)}
    start = end = head
    for at in range(head - 1, span.start - 1, -1):
        if at in barriers or shape[at] in _LINKERS:
            break
        is_degree = shape[at] in _ADJUNCTS and (is_modifier or at in wh)
        if is_degree or shape[at] in _IN_PREDICATE:
            start = at
    for at in range(head + 1, span.stop):
        if at in barriers:
            break
        if shape[at] in _IN_PREDICATE or (is_modifier and shape[at] == Part.OBLIQUE and at == end + 1):
            end = at
    return range(start, end + 1)


def _outer_layout(
    shape: Shape, wh: tuple[int, ...], span: range, subjects: list[int], copula: int, fronted: list[int]
) -> Layout:
    start, stop = copula + 1, span.stop
    while shape[start] == _NEGATION:
        start += 1
    while shape[stop - 1] == Part.PUNCTUATION:
        stop -= 1
    group = [at for at in range(span.start, start) if at >= copula or shape[at] in _FINITE_GROUP]
    layout = Layout(copula, inner=_layout(shape, wh, range(start, stop)))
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
    first = min(placed.keys() - at_left_edge.difference(subjects))
    last = max(placed)
    layout.fronted = fronted
    placed |= dict.fromkeys(fronted, layout.left)
    waiting: list[int] = []
    previous = None
    for at in span:
        block = placed.get(at)
        if block is None:
            outside = layout.left if at < first else layout.right
            (waiting if first <= at <= last else outside).append(at)
            continue
        # Between two objects a word stays with them, or S-V-O input would change under SVO.
        (block if block is previous else layout.verb_group).extend(waiting)
        waiting.clear()
        block.append(at)
        previous = block
    return layout
