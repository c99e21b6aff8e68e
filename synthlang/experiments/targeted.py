"""The minimal pairs that an experiment's language models are scored on. They are the same in every cell.

Only a language-model experiment takes `pairs`. A carried pair whose bad member needs its own parse is
dropped. A language that cannot have a violation, as `sov` cannot have `case`, gets a warning and no score for
it. If no pair is left at all, the experiment is refused before it trains.

Keys:
    pairs, pairs.violations: A list of violations to make from the test set.
    pairs.benchmarks: For each name, a file of pairs to carry into every language, as a path or a table.
    pairs.benchmarks.NAME.path, pairs.benchmarks.NAME.paradigms: That file, and the paradigms to take from it.
        By default all are taken.
    pairs.limit: The most pairs of each violation or benchmark, which is 500 by default. `split_seed` chooses
        them. They are scored at every validation, so a lower limit trains faster.
"""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from math import sqrt
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

from msgspec import Meta

from synthlang.corpus.records.json_lines import dumped
from synthlang.corpus.workers import Workers
from synthlang.display.escaping import code
from synthlang.draws import Draws
from synthlang.errors import SynthlangWarning, suggestion
from synthlang.experiments.caching import cached
from synthlang.experiments.cells import Cell
from synthlang.experiments.preamble import by_reason, counted, listed
from synthlang.families.building import Stage
from synthlang.families.manifest import Digests
from synthlang.families.sampling import Built, Placed
from synthlang.files.digests import file_digest
from synthlang.files.fields import Positive, distinct
from synthlang.files.folders import OutputFolder
from synthlang.files.toml import Table
from synthlang.language.definition import Language
from synthlang.minimal_pairs import making
from synthlang.minimal_pairs.api import carried
from synthlang.minimal_pairs.carrying import Carrier
from synthlang.minimal_pairs.making import PairMaker
from synthlang.minimal_pairs.reading import Pair, read_pairs
from synthlang.minimal_pairs.violations import VIOLATIONS

FOLDER = "pairs"
# 500 pairs give an interval of at most 4.4 points to either side.
_LIMIT = 500
# With fewer, it is over 10 points.
_ENOUGH = 100
# Pairs are sought in so many words of the test set for each that is wanted. A role swap takes about 100.
_WORDS_A_PAIR = 300
# A language that gives no pair in so many sentences cannot have the violation.
_TRIAL = 2000
_Variants = Mapping[tuple[str, int], Language]


class _Made(NamedTuple):
    """Each of the `rows` is one pair, as each of the `variants` has it."""

    variants: _Variants
    rows: Sequence[Sequence[Mapping[str, object]]]
    dropped: Mapping[str, int]
    documents: Sequence[int] = ()


class PairFile(NamedTuple):
    """One set as one cell has it. `path` is within the experiment's folder."""

    path: str
    digest: str
    documents: Sequence[int]


class _Set(TypedDict):
    """`lacking` are the languages that cannot have such pairs. `files` has the digest of each.

    `documents` has the document of each pair that was made from the test set.
    """

    pairs: int
    documents: list[int]
    dropped: dict[str, int]
    lacking: list[str]
    files: dict[str, str]


@dataclass(frozen=True)
class _Benchmark:
    path: Path
    paradigms: Annotated[list[str], Meta(min_length=1), distinct] | None = None


class TargetedPairs:
    """The table `pairs` of an experiment. Each violation or benchmark is a set, and gives one figure."""

    def __init__(self, table: Table, directory: Path) -> None:
        self._table, self._directory = table.allow(("violations", "benchmarks", "limit")), directory
        known: Any = Literal[tuple(VIOLATIONS)]
        violations: list[str] = table.get("violations", Annotated[list[known], distinct], [])
        self._limit: int = table.get("limit", Positive, _LIMIT)
        self._entries = entries = table.table("benchmarks")
        self._benchmarks = {
            name: entries.get(name, _Benchmark)
            if isinstance(entries.values[name], dict)
            else _Benchmark(entries.get(name, Path))
            for name in entries.names()
        }
        if taken := self._benchmarks.keys() & VIOLATIONS:
            raise entries.error(
                min(taken), "is the name of a violation", "Call the benchmark something else."
            )
        self._names = [*violations, *self._benchmarks]
        self.titles = {_figure(name): f"Pairs: {name} (%)" for name in self._names}
        self.curves = {_figure(name): f"Test pairs: {name} (%)" for name in self._names}
        if table.values and not self._names:
            raise table.error("violations", "or 'benchmarks' must name some pairs")
        # Read now, so that a slip in a name costs no parse of the corpus.
        self._given = {name: self._read(name) for name in self._benchmarks}
        self._sets: dict[str, _Set] = {}

    def _read(self, name: str) -> list[Pair]:
        benchmark = self._benchmarks[name]
        pairs = read_pairs(benchmark.path)
        known = dict.fromkeys(pair.uid for pair in pairs)
        for uid in benchmark.paradigms or ():
            if uid not in known:
                cause = f"has {uid!r}, which is not in {benchmark.path}"
                raise self._entries.table(name).error("paradigms", cause, suggestion(uid, known))
        return [pair for pair in pairs if pair.uid in (benchmark.paradigms or known)]

    def files(self, cell: Cell) -> dict[str, PairFile]:
        """Give the sets that the cell has, by their figures."""
        return {
            _figure(name): PairFile(f"{FOLDER}/{file}", each["files"][file], each["documents"])
            for name, each in self._sets.items()
            if (file := _file(name, cell.language, cell.seed)) in each["files"]
        }

    @property
    def cautions(self) -> list[str]:
        return [
            f"{code(name)} has only {counted(pairs, 'pair')}, so chance alone can move a score by "
            f"{min(50, 98 / sqrt(pairs)):.0f} points."
            + " Hold out more for the test set."
            * (name not in self._given and pairs < self._limit)
            for name, each in self._sets.items()
            if (pairs := each["pairs"]) < _ENOUGH
        ]

    def build(self, built: Built, stage: Stage | None) -> list[str]:
        """Write the pairs unless they are there, and give what the report says of them."""
        if not self._names:
            return []
        benchmarks = {name: [file_digest(b.path), b.paradigms] for name, b in self._benchmarks.items()}
        parser = built.family.parser.fingerprint() if benchmarks else None
        key = [built.key, self._limit, self._names, benchmarks, parser]
        with OutputFolder(self._directory / FOLDER, "pairs", wait=True) as folder:
            make = partial(self._write, built, folder, stage)
            self._sets = cached(folder, "sets.json", key, dict[str, _Set], make, self._is_intact)
        said = ["**Pairs.** The cells of each figure are scored on the same pairs.\n"]
        for name, each in self._sets.items():
            line = f"{code(name)}: {counted(each['pairs'], 'pair')}."
            if benchmark := self._benchmarks.get(name):
                chosen = f" ({listed(benchmark.paradigms)})" if benchmark.paradigms else ""
                parsed_by = code(built.family.parser.signature.removeprefix("parser:"))
                line += f" They are from {code(benchmark.path.name)}{chosen}, parsed by {parsed_by}."
            if lost := by_reason(each["dropped"]):
                line += f" Dropped from all: {lost}."
            if each["lacking"]:
                line += f" There is no score for {listed(each['lacking'])}. {_needs(name)}"
                warnings.warn(line, SynthlangWarning, stacklevel=1)
            said.append(f"- {line}")
        for caution in self.cautions:
            warnings.warn(caution, SynthlangWarning, stacklevel=1)
        return ["\n".join(said)]

    def _is_intact(self, sets: dict[str, _Set]) -> bool:
        files = (item for each in sets.values() for item in each["files"].items())
        return all(Digests().of(self._directory / FOLDER / file) == digest for file, digest in files)

    def _write(self, built: Built, folder: OutputFolder, stage: Stage | None) -> dict[str, _Set]:
        sample = cache(partial(built.sample, "test", self._limit * _WORDS_A_PAIR))
        sets: dict[str, _Set] = {}
        for name in self._names:
            with stage(f"Making the pairs of {name}") if stage else nullcontext():
                made = (
                    self._carried(name, built) if name in self._given else self._made(name, built, sample())
                )
            files = {
                _file(name, *variant): [dumped(row[at]) for row in made.rows]
                for at, variant in enumerate(made.variants)
            }
            folder.write(files, outdated=())
            sets[name] = _Set(
                pairs=len(made.rows),
                documents=list(made.documents),
                dropped=dict(made.dropped),
                lacking=list(dict.fromkeys(key[0] for key in built.variants if key not in made.variants)),
                files={file: file_digest(folder.path / file) for file in files},
            )
        folder.remove(folder.own.difference(["sets.json"], *(each["files"] for each in sets.values())))
        return sets

    def _made(self, name: str, built: Built, sentences: Placed) -> _Made:
        one_seed = {language: each for (language, _), each in built.variants.items()}
        able = {
            language
            for language, each in one_seed.items()
            if any(_pairs(PairMaker([each], [name]), sentences[:_TRIAL]))
        }
        # In one order, so that the order of the file changes no pair.
        ordered = sorted(built.variants.items(), key=lambda item: (item[1].signature, item[0]))
        variants = {key: each for key, each in ordered if key[0] in able}
        maker = PairMaker(list(variants.values()), [name])
        if not able or not (rows := list(islice(_pairs(maker, sentences), self._limit))):
            cause = f"has {name}, but the test set gives no such pair that the languages share"
            raise self._table.error("violations", cause, _needs(name))
        dropped = {"with no sound twin in some language or seed": maker.dropped[name]}
        return _Made(variants, rows, dropped, [built.test_documents[row[0]["line"] - 1] for row in rows])

    def _carried(self, name: str, built: Built) -> _Made:
        family, given, path = built.family, self._given[name], self._benchmarks[name].path
        shuffled = (given[at] for at in Draws(family.split_seed, 0).permutation("pairs", len(given)))
        carrier, apart, rows = Carrier(list(built.variants.values())), Counter[str](), []
        for row in carried(shuffled, str(path), carrier, family.parser, Workers(1)):
            # With such a pair it may be the parser that is judged.
            if row[0].get("own_parse"):
                apart["whose bad member needs its own parse"] += 1
                continue
            # Without this key, `lm score` counts a paradigm however few of its pairs were drawn.
            rows.append([{key: value for key, value in each.items() if key != "carried"} for each in row])
            if len(rows) == self._limit:
                break
        if not rows:
            cause = f"has no pair that survives in every language ({by_reason(carrier.dropped + apart)})"
            raise self._entries.error(name, cause)
        return _Made(built.variants, rows, carrier.dropped + apart)


def _pairs(maker: PairMaker, sentences: Placed) -> Iterator[list[making.Pair]]:
    return (row for index, sentence in sentences for row in maker(sentence, index))


def _figure(name: str) -> str:
    return f"pairs_{name}"


def _file(name: str, language: str, seed: int) -> str:
    return f"{language}/seed{seed}/{name}.jsonl"


def _needs(violation: str) -> str:
    return f"For such pairs a language needs {VIOLATIONS[violation].needs}."
