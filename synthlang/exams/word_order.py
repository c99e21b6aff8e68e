"""The order of words as it comes out, observed in a sample, since rules interact and leave much alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from synthlang.display.escaping import markdown
from synthlang.exams.sampling import blemishes
from synthlang.exams.terms import RELATIONS, SAMPLES, listed
from synthlang.exams.tracing import Trace
from synthlang.syntax.morphology import is_negation
from synthlang.trees.labels import NOMINAL
from synthlang.trees.sentence import ROOT, Sentence

HEAD = "head"
# Below these, a share is not "always", and not even "mostly".
_ALWAYS, _MOSTLY = 0.97, 0.8
_TELLING = 4
# A kind of phrase is rare if it is under this count, and under this share of the commonest kind.
_COMMON, _RARE = 10, 0.05
_IN_NOUN_PHRASE = frozenset("acl amod appos case clf compound det fixed flat nmod nummod".split())
_ASKING = {"Int": "question word", "Rel": "relative word"}
_ADJUNCTS = ("advcl", "advmod", "obl")
_SUBJECTS = ("nsubj", "csubj", "expl")
_LEFT_OUT = frozenset("goeswith list orphan punct reparandum".split())
_ALIKE = {"nsubj:pass": "nsubj", "aux:pass": "aux", "nmod:desc": "compound", "obl:agent": "obl"}
_VERB, _PREDICATE, _NOUN, _OTHER = _HEADS = ("main verb", "predicate", "noun", "head")


@dataclass
class Orders:
    """How often one kind of thing came before another, and how often those two did so in the source too."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    kept: Counter[tuple[str, str]] = field(default_factory=Counter)

    def see(self, kinds: Sequence[str], source_places: Sequence[int | None] = ()) -> None:
        self.counts.update(combinations(kinds, 2))
        for pair, (first, second) in zip(combinations(kinds, 2), combinations(source_places, 2)):
            self.kept[pair] += first is not None and second is not None and first < second

    def total(self, first: str, second: str) -> int:
        return self.counts[first, second] + self.counts[second, first]

    def share(self, first: str, second: str) -> float:
        return self.counts[first, second] / self.total(first, second)

    def is_as_in_source(self, first: str, second: str) -> bool:
        return self.kept[first, second] + self.kept[second, first] >= _ALWAYS * self.total(first, second)

    def ranked(self, kinds: Sequence[str]) -> list[str]:
        """Give an order that goes against few of the pairs seen. A kind moves only to a better place."""
        line = list(kinds)
        for kind in line * 4:
            line.pop(was := line.index(kind))
            costs = [
                sum(self.counts[kind, other] for other in line[:at])
                + sum(self.counts[other, kind] for other in line[at:])
                for at in range(len(line) + 1)
            ]
            line.insert(min(range(len(costs)), key=lambda at: (costs[at], abs(at - was))), kind)
        return line

    def line(self) -> list[str]:
        """Give every kind on its usual side of `HEAD`, in its usual rank there."""
        kinds = sorted({kind for pair in self.counts for kind in pair} - {HEAD})
        before = [kind for kind in kinds if self.share(kind, HEAD) >= 0.5]
        after = [kind for kind in kinds if kind not in before]
        return [*self.ranked(before), HEAD, *self.ranked(after)]

    def agrees_with(self, other: "Orders") -> bool:
        pairs = [pair for pair in self.counts if min(self.total(*pair), other.total(*pair)) >= _TELLING]
        return all(abs(self.share(*pair) - other.share(*pair)) < 0.7 for pair in pairs if pair[0] != pair[1])


def word_order(
    traces: Sequence[Trace], items: Sequence[Trace], numbers: Mapping[int, int], source_name: str
) -> Iterator[str]:
    """Give the paragraphs and tables. Kinds of clause that are ordered alike share a table.

    Odd sentences, and rare kinds of phrase that no item has, would only cloud the tables.
    """
    worst = 1 + max(blemishes(item.out.source) for item in items)
    seen = _observed([trace for trace in traces if blemishes(trace.out.source) <= worst], numbers)
    needed = _observed(items, numbers)
    if not any(trace.out.splits_units for trace in traces):
        yield (
            "A name of several words, a set phrase and words joined by hyphens each move as one word, and "
            f"keep inside them the order of {source_name}."
        )
    for head in _HEADS:
        groups = _grouped({title: seen[kind, title] for kind, title in sorted(seen) if kind == head})
        for titles, orders in groups:
            yield f"### {_title(head, titles if len(groups) > 1 else [])}"
            whole = orders.line()
            common = min(_COMMON, _RARE * max(orders.total(kind, HEAD) for kind in whole))
            line = [
                kind
                for kind in whole
                if kind == HEAD
                or orders.total(kind, HEAD) >= common
                or any(needed[head, title].total(kind, HEAD) for title in titles)
            ]
            if all(orders.is_as_in_source(*pair) for pair in combinations(whole, 2)):
                yield f"The order is that of {source_name}."
            else:
                yield from _table(orders, line, head, source_name)


def _grouped(by_title: Mapping[str, Orders]) -> list[tuple[list[str], Orders]]:
    groups: list[tuple[list[str], Orders]] = []
    for title, orders in by_title.items():
        titles, alike = next((each for each in groups if each[1].agrees_with(orders)), ([], Orders()))
        if not titles:
            groups.append((titles, alike))
        titles.append(title)
        alike.counts += orders.counts
        alike.kept += orders.kept
    return groups


def _observed(traces: Iterable[Trace], numbers: Mapping[int, int]) -> dict[tuple[str, str], Orders]:
    seen: dict[tuple[str, str], Orders] = defaultdict(Orders)
    for trace in traces:
        _observe(trace, numbers, seen)
    return seen


def _title(head: str, clauses: list[str]) -> str:
    title = {
        _VERB: "Around a main verb",
        _PREDICATE: 'Around a predicate that is no verb, as "old" is in "Ada is old"',
        _NOUN: "Around a noun, name or pronoun",
        _OTHER: "Around an adjective, adverb or other word",
    }[head]
    return f"{title}, in {listed(clauses)}" if clauses else title


def _observe(trace: Trace, numbers: Mapping[int, int], seen: dict[tuple[str, str], Orders]) -> None:
    tree, size = trace.out.tree, len(trace.out.source)
    members: dict[tuple[int, str, str], list[int]] = defaultdict(list)
    places = {word: at for at, word in enumerate(trace.out.order)}
    units = {} if trace.out.splits_units else tree.units
    inner = {word for top, unit in units.items() for word in unit if word != top}
    for word in places:
        if word in inner and not is_negation(tree, word, trace.out.lang):
            continue
        if (head := tree.parents[word]) != ROOT and tree.relations[word] not in _LEFT_OUT:
            setting = _setting(tree, head)
            members[head, *setting].append(word)
            # A noun that is a predicate has a phrase of its own within the clause.
            if (
                setting[0] == _PREDICATE
                and tree.upos[head] in NOMINAL
                and tree.relations[word] in _IN_NOUN_PHRASE
            ):
                members[head, _NOUN, ""].append(word)
    for (head, kind, title), words in members.items():
        line = sorted([head, *words], key=places.__getitem__)
        kinds = [HEAD if word == head else _kind(trace, word, numbers) for word in line]
        seen[kind, title].see(kinds, [word if word < size else None for word in line])


def _setting(tree: Sentence, head: int) -> tuple[str, str]:
    """Give the kind of head, and the kind of clause if it heads one."""
    below = [tree.relations[member] for member in tree.families[head] if member != head]
    is_verb = tree.upos[head] in ("VERB", "AUX")
    if not is_verb and {"cop", "nsubj", "csubj"}.isdisjoint(below):
        return _NOUN if tree.upos[head] in NOMINAL else _OTHER, ""
    top = head
    while tree.relations[top] in ("conj", "parataxis") and tree.parents[top] != ROOT:
        top = tree.parents[top]
    clause = "a main clause" if tree.parents[top] == ROOT else "a subordinate clause"
    if tree.parents[top] == ROOT:
        clause += f" with {'an' if 'aux' in below else 'no'} auxiliary"
    return _VERB if is_verb else _PREDICATE, clause


def _kind(trace: Trace, word: int, numbers: Mapping[int, int]) -> str:
    tree = trace.out.tree
    if word in trace.added:
        return f"the word of rule {numbers[trace.added[word]]}"
    if tree.relations[word] == "advmod" and is_negation(tree.real, word, trace.out.lang):
        return "negation"
    label = _ALIKE.get(tree.deprels[word], tree.deprels[word])
    if tree.relations[word] == "mark" and tree.upos[word] == "PART":
        return '"to" with an infinitive'
    if tree.relations[word] == "case" and tree.upos[word] == "PART":
        return "particle of case, such as the possessive 's"
    label = label if label in RELATIONS else tree.relations[word]
    asks = _ASKING.get(tree[word].feats.get("PronType", ""))
    if asks and tree.relations[word] in ("advmod", "obj", "obl"):
        return f"{asks} as {RELATIONS[label]}"
    return f"{label}, {_zone(tree, word)}" if tree.relations[word] in _ADJUNCTS else label


def _zone(tree: Sentence, word: int) -> str:
    """Say where the source has an adjunct, since most orders place it by that."""
    head = tree.parents[word]
    if word > head:
        return "after the head"
    subjects = (other for other in tree.families[head] if tree.relations[other] in _SUBJECTS)
    return "before the subject" if any(word < other for other in subjects) else "before the head"


def _name(kind: str, head: str, source_name: str) -> str:
    label, _, zone = kind.partition(", ")
    if label not in RELATIONS:
        return kind
    return RELATIONS[label] + f" that {source_name} has {zone.replace(HEAD, head)}" * bool(zone)


def _table(orders: Orders, line: list[str], head: str, source_name: str) -> Iterator[str]:
    notes = _exceptions(orders, line, source_name)
    rows = [["Row", "From left to right", "Such as", f"Side of the {head}", "Out of turn"]]
    for row, kind in enumerate(line, 1):
        if kind == HEAD:
            rows.append([str(row), f"**the {head}**", "", "", ""])
        else:
            sample, side = SAMPLES.get(kind.partition(",")[0], ""), _side(orders, kind, source_name)
            rows.append([str(row), _name(kind, head, source_name), sample, side, notes.get(kind, "")])
    yield markdown(rows if notes else [row[1:-1] for row in rows]).rstrip()


def _exceptions(orders: Orders, line: list[str], source_name: str) -> dict[str, str]:
    """Say which rows each kind may pass. A pair is told once, at the kind that strays more."""
    at = line.index(HEAD)
    loose = [
        pair
        for pair in (*combinations(line[:at], 2), *combinations(line[at + 1 :], 2))
        if orders.total(*pair) >= _TELLING and orders.share(*pair) < _MOSTLY
    ]
    strays = Counter(kind for pair in loose for kind in pair)
    passed: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for pair in loose:
        kind, other = sorted(pair, key=lambda kind: -strays[kind])
        how = f"as in {source_name}" if orders.is_as_in_source(*pair) else "as the rules say"
        passed[kind][how].append(str(line.index(other) + 1))
    return {
        kind: "; ".join(f"before or after row {listed(rows)}, {how}" for how, rows in own.items())
        for kind, own in passed.items()
    }


def _side(orders: Orders, kind: str, source_name: str) -> str:
    share = orders.share(kind, HEAD)
    side, share = ("before", share) if share >= 0.5 else ("after", 1 - share)
    if share >= _ALWAYS:
        return side if orders.total(kind, HEAD) >= _TELLING else f"{side} (seldom seen)"
    if orders.is_as_in_source(kind, HEAD):
        return f"as in {source_name} ({side} in {share:.0%})"
    return f"{'mostly' if share >= _MOSTLY else 'varies, more often'} {side} ({share:.0%})"
