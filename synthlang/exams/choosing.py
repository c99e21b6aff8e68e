"""Which sentences are items and which are examples. No example gives an item away."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

from synthlang.exams.sampling import blemishes, wording
from synthlang.exams.tracing import Trace
from synthlang.trees.sentence import ROOT, Sentence

# Each rule is to act in one item of so many, where the corpus allows.
_ITEMS_PER_USE = 10
# An example is a copy of an item if it has this share of the item's words.
_COPY = 0.7
# A shape is a one-off, and most often a misparse, if it is in under this share of the sentences.
_ONE_OFF = 0.005
# A rule's use is typical if its shape is at least this common, against the rule's commonest.
_TYPICAL = 0.5


def chosen_items(traces: Sequence[Trace], count: int) -> list[Trace]:
    """Give the first of the sample, but for those that make room for rare rules. Half stays for examples."""
    count = min(count, (len(traces) + 1) // 2)
    worst = blemishes(traces[count - 1].out.source)
    fitting = [trace for trace in traces if blemishes(trace.out.source) <= worst]
    needed: set[Trace] = set()
    for rule in {rule for trace in fitting for rule in trace.touched}:
        showing = [trace for trace in fitting if rule in trace.touched]
        needed.update(showing[: min(len(showing) // 2, -(-count // _ITEMS_PER_USE))])
    chosen = set(sorted(fitting, key=lambda trace: trace not in needed)[:count])
    return [trace for trace in fitting if trace in chosen]


class Examples:
    """The rest of the sample. `used` has those that were taken."""

    def __init__(self, traces: Sequence[Trace], items: Sequence[Trace]) -> None:
        self._items = [set(wording(item.out.source)) for item in items]
        self._blemishes = {trace: blemishes(trace.out.source) for trace in traces}
        shapes = {trace: _shapes(trace.out.source, range(len(trace.out.source))) for trace in traces}
        counts = Counter(shape for own in shapes.values() for shape in own)
        rare = {shape for shape, count in counts.items() if count < _ONE_OFF * len(traces)}
        self._odd = {trace for trace, own in shapes.items() if own & rare}
        for item in items:
            del self._blemishes[item]
        self.used: list[Trace] = []

    def take(
        self, count: int, shows: Callable[[Trace], Iterable[Hashable]], cost: float, rule: int | None = None
    ) -> list[Trace]:
        """Give sentences that show most that the earlier ones did not, if each word has this `cost`.

        Plain sentences come first, and of those the ones where `rule` acts as it most often does.
        """
        left = {trace: shown for trace in self._blemishes if (shown := set(shows(trace)))}
        taken: list[Trace] = []
        seen: set[Hashable] = set()
        typical = set() if rule is None else _typical(left, rule)

        def rank(trace: Trace) -> tuple[int, bool, bool, float]:
            gain = len(left[trace] - seen) - cost * len(trace.out.source)
            return (
                self._blemishes[trace] + (trace in self._odd),
                trace not in typical,
                trace in self.used,
                -gain,
            )

        while left and len(taken) < count:
            best = min(left, key=rank)
            words, shown = set(wording(best.out.source)), left.pop(best)
            if any(len(item & words) >= _COPY * len(item) for item in self._items):
                del self._blemishes[best]
            elif not (taken and best in self.used):
                taken.append(best)
                seen |= shown
        self.used += taken
        return taken


def _shapes(sentence: Sentence, words: Iterable[int]) -> set[tuple[str, str, str]]:
    """Give the part of speech of each word, its relation, and the part of speech of its head."""
    tags, parents = sentence.upos, sentence.parents
    return {
        (tags[word], sentence.deprels[word], "" if parents[word] == ROOT else tags[parents[word]])
        for word in words
        if word < len(sentence)
    }


def _typical(traces: Iterable[Trace], rule: int) -> set[Trace]:
    shapes = {trace: _shapes(trace.out.source, trace.touched[rule]) for trace in traces}
    counts = Counter(shape for own in shapes.values() for shape in own)
    least = _TYPICAL * max(counts.values(), default=0)
    return {trace for trace, own in shapes.items() if all(counts[shape] >= least for shape in own)}
