"""Minimal pairs from a corpus, and from a benchmark's file."""

import os
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count, tee
from typing import Any

from synthlang.corpus.parsers import ParserSettings
from synthlang.corpus.records import Row, json_lines
from synthlang.corpus.source import raw_chunks
from synthlang.corpus.workers import Workers
from synthlang.errors import InputError, SettingError, SynthlangWarning
from synthlang.files.fields import converted
from synthlang.files.reading import PathLike, TextFile, read_lines
from synthlang.language.definition import Language, as_language
from synthlang.language.pairs.carrying import Carrier, for_benchmarks
from synthlang.language.pairs.making import Pair, PairMaker
from synthlang.language.pairs.violations import VIOLATIONS
from synthlang.trees.context import placed
from synthlang.trees.convert import as_sentences

_MEMBERS = ("sentence_good", "sentence_bad")
_ATTACHED_STOP = re.compile(r"\w[.?!]\Z")


def pairs(
    sentences: Any,
    language: Language | PathLike,
    *,
    violations: Collection[str] = tuple(VIOLATIONS),
    match: Iterable[Language | PathLike] = (),
) -> Iterator[Pair]:
    """Give minimal pairs lazily. Each is a sentence in a language beside a twin that breaks one rule.

    Args:
        sentences: Whatever `transform` takes.
        language: A `Language`, the name of a bundled language, or the path of a language file.
        violations: The kinds of twin to make. A sentence gives at most one pair of each kind.
        match: Other languages. Only the pairs that they have too are given.

    Returns:
        A dict for each pair, with BLiMP's keys such as `sentence_good`, `sentence_bad` and `UID`, and the
        sentence's `line` from 1.
    """
    languages = list(map(as_language, [language, *match]))
    # One order for every call, so that each language's own call makes the same choices.
    ordered = sorted(languages, key=lambda each: each.signature) if languages[1:] else languages
    maker = PairMaker(ordered, [violations] if isinstance(violations, str) else violations)
    for index, sentence in placed(as_sentences(sentences)):
        yield from (made[ordered.index(languages[0])] for made in maker(sentence, index))


def carry(
    records: Iterable[Mapping[str, Any]] | PathLike,
    language: Language | PathLike,
    *,
    match: Iterable[Language | PathLike] = (),
    parser: str = "stanza",
    **parsing: Any,
) -> Iterator[dict[str, Any]]:
    """Parse the minimal pairs of a benchmark such as BLiMP, and put them into a language, lazily.

    Both members of a pair share every random draw. A language that removes agreement only by default keeps it
    here, with a warning. A pair that does not survive, as when its members become identical, is dropped, and
    a warning counts those.

    Args:
        records: The path of a JSON Lines file, or dicts, with the keys `sentence_good` and `sentence_bad`.
            Every other key is kept.
        language: A `Language`, the name of a bundled language, or the path of a language file.
        match: Other languages. Only the pairs that survive in them too are given.
        parser: `stanza`, `spacy`, `none`, or a parser that you registered.
        **parsing: Other options of `parse`, which are `lang`, `model`, `model_dir`, `device`, `pretokenized`
            and `max_words`.
    """
    languages = list(map(for_benchmarks, map(as_language, [language, *match])))
    settings = converted({"name": parser, "lang": languages[0].lang, **parsing}, ParserSettings)
    carrier = Carrier(list(map(settings.suited, languages)))
    yield from (found[0] for found in carried(records, carrier, settings, Workers(1)))
    if carrier.dropped:
        message = f"{carrier.dropped.total():,} pairs were dropped: {dict(carrier.dropped)}"
        warnings.warn(message, SynthlangWarning, stacklevel=2)


def carried(
    given: Iterable[Mapping[str, Any]] | PathLike, carrier: Carrier, parser: ParserSettings, workers: Workers
) -> Iterator[list[dict[str, Any]]]:
    if parser.has_parts:
        raise SettingError(
            "Each member of a pair is one plain sentence, so it is not split and has no markup."
        )
    name, records = "the pairs", given
    if isinstance(given, str | os.PathLike):
        name = TextFile(given).name
        records = json_lines.records(enumerate(read_lines(given), 1), name)
    to_parse, to_write = tee(_checked(records, name))  # type: ignore[arg-type]
    rows = (
        Row(line, record[key].encode(errors="surrogatepass")) for line, record in to_parse for key in _MEMBERS
    )
    parsed = workers.map(lambda chunk: list(chunk.sentences()), raw_chunks(name, rows, parser))
    sentences = (sentence for some in parsed for sentence in some)
    watches_stops = parser.name == "none" and carrier.counts_words
    for index, good, bad, (_, record) in zip(count(), sentences, sentences, to_write):
        if watches_stops and good.forms and _ATTACHED_STOP.search(good.forms[-1]):
            watches_stops = False
            message = (
                f"With no parser, {good.forms[-1]!r} is one word, and its mark moves with it. Split the "
                "pairs into words as the training corpus was split."
            )
            warnings.warn(message, SynthlangWarning, stacklevel=1)
        if found := carrier(record, good, bad, index):
            yield found


def _checked(records: Iterable[Mapping[str, Any]], name: str) -> Iterator[tuple[int, Mapping[str, Any]]]:
    for line, record in enumerate(records, 1):
        for key in (key for key in _MEMBERS if record and not isinstance(record.get(key), str)):
            raise InputError(
                name, line, f"{key!r} is missing, or is not text", "Give pairs as BLiMP has them."
            )
        if record:
            yield line, record
