"""What a run did, in counters that add up across chunks."""

from collections import Counter
from dataclasses import dataclass, field, fields

from synthlang.language.suitability import Survey
from synthlang.realization.tree import Realization
from synthlang.trees.sentence import ROOT


@dataclass
class Tally:
    sentences: int = 0
    lines: int = 0
    clauses_reordered: int = 0
    arguments_marked: int = 0
    several_roots: int = 0
    passed_through: Counter[str] = field(default_factory=Counter)
    flagged: Counter[str] = field(default_factory=Counter)
    survey: Survey = field(default_factory=Survey)

    def count(self, out: Realization) -> None:
        source = out.source
        self.sentences += 1
        if source.unparsed:
            self.passed_through[source.unparsed] += 1
            return
        if out.flag:
            self.flagged[out.flag] += 1
        self.clauses_reordered += out.clauses_reordered
        self.arguments_marked += len(out.marked)
        if source.parents.count(ROOT) > 1:
            self.several_roots += 1
        self.survey.add(out)

    def __iadd__(self, other: "Tally") -> "Tally":
        for counter in fields(self):
            setattr(self, counter.name, getattr(self, counter.name) + getattr(other, counter.name))
        return self

    def summary(self) -> str:
        parts = [
            f"{self.sentences:,} sentences" + f" in {self.lines:,} lines" * (0 < self.lines < self.sentences),
            f"{self.clauses_reordered:,} clauses reordered",
            f"{self.arguments_marked:,} arguments marked",
            f"{self.passed_through.total():,} passed through{reasons(self.passed_through)}",
        ]
        if self.flagged:
            parts.append(f"{self.flagged.total():,} flagged{reasons(self.flagged)}")
        if self.several_roots:
            parts.append(f"{self.several_roots:,} with several roots")
        return ", ".join(parts)


def reasons(counts: Counter[str]) -> str:
    listed = "; ".join(f"{reason}: {count:,}" for reason, count in sorted(counts.items()))
    return f" ({listed})" if listed else ""
