"""The lines of a plain file, with those that continue another joined to it."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from synthlang.corpus.records import Row
from synthlang.errors import InputError
from synthlang.parsers import ParserSettings
from synthlang.parsers.text.masking import markup_for
from synthlang.parsers.text.wrapping import STARTS_TIER, Wrapping, ends_sentence

_SAMPLED_LINES, _SAMPLED_BYTES = 1000, 1 << 18


def text_rows(lines: Iterable[bytes], name: str, parser: ParserSettings) -> Iterator[Row]:
    """A row for each line, CHAT tier or, with `unwrap`, paragraph. Wrapped prose is refused without it."""
    lines, head, size = iter(lines), [], 0
    for line in islice(lines, _SAMPLED_LINES):
        head.append(line)
        if (size := size + len(line)) > _SAMPLED_BYTES:
            break
    sample = [_shown(line) for line in head]
    wrapping, numbered = Wrapping(sample), enumerate(chain(head, lines), 1)
    if parser.unwrap:
        has_blanks = "" in "\n".join(sample).strip().split("\n")
        yield from _paragraphs(numbered, None if has_blanks else wrapping, parser)
        return
    is_in_doubt = parser.unwrap is None and parser.split_sentences and not any(map(STARTS_TIER.match, head))
    if is_in_doubt and wrapping.is_wrapped and len(wrapping.sure_places) > 1:
        raise InputError(
            name,
            wrapping.sure_places[0] + 1,
            "the text is wrapped at a fixed width, so its sentences run over several lines",
            "Pass --unwrap to get a line for each paragraph, or --no-unwrap to keep these lines.",
        )
    yield from _tiers(numbered) if parser.has_markup else (Row(*line) for line in numbered)


def _shown(line: bytes) -> str:
    return line.decode(errors="replace").rstrip()


def _tiers(numbered: Iterable[tuple[int, bytes]]) -> Iterator[Row]:
    first, tier = 0, list[bytes]()
    for number, line in numbered:
        if tier and not line.startswith(b"\t"):
            yield Row(first, b"\n".join(tier))
            tier = []
        if tier or STARTS_TIER.match(line):
            first = first if tier else number
            tier.append(line)
        else:
            yield Row(number, line)
    if tier:
        yield Row(first, b"\n".join(tier))


def _paragraphs(
    numbered: Iterable[tuple[int, bytes]], wrapping: Wrapping | None, parser: ParserSettings
) -> Iterator[Row]:
    """Blank lines and markup part them. With `wrapping`, so does a short line that ends a sentence."""
    markup = markup_for(parser.markup, parser.protect)
    first, last, paragraph = 0, "", list[bytes]()
    for number, line in chain(numbered, [(0, b"")]):
        text = _shown(line)
        is_prose = any(markup.rules_in(text).prose(text))
        is_new = is_prose and wrapping and ends_sentence(last) and not wrapping.is_full(last, text)
        if paragraph and (is_new or not is_prose):
            yield Row(first, b" ".join(paragraph))
            paragraph = []
        if is_prose:
            first, last = first if paragraph else number, text
            paragraph.append(line.strip())
        elif text:
            yield Row(number, line)
