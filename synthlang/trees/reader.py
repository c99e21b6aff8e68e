"""One block of CoNLL-U to one validated sentence."""

import re
from collections.abc import Sequence

from synthlang.errors import InputError
from synthlang.files.reading import decode
from synthlang.trees.blocks import COLUMNS, MAX_WORDS, Record, too_long
from synthlang.trees.schemes import convert
from synthlang.trees.sentence import BLANK, MARKUP, ROOT, Range, Sentence, word_in_cycle

KEEP_ADVICE = "Fix the tree, or pass --on-error keep to copy such sentences unchanged."
_USUAL_LENGTH = 400
_ROW_STARTS = ["1", *(f"\n{word}" for word in range(2, _USUAL_LENGTH + 1))]
_PARENT_OF_HEAD = {str(head): head - 1 for head in range(_USUAL_LENGTH + 1)}
_FIRST_ROW = re.compile(r"\n[^#]")
# Copied to the output, a blank line or a declaration of columns would change how the rest is read.
_UNSAFE_LINES = re.compile(r"^[ \t\r\ufeff]*(?:#\s*global\.columns\s*=.*)?(?:\n|\Z)", re.MULTILINE)
_UNPARSED = re.compile(r"^# unparsed = (.+)$", re.MULTILINE)
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})", re.ASCII)
_EMPTY_NODE = re.compile(r"\d+\.\d+", re.ASCII)


class _FaultError(Exception):
    def __init__(self, row: int, reason: str, cause: str) -> None:
        self.row, self.reason, self.cause = row, reason, cause


def read_sentence(
    record: Record,
    name: str,
    keep_broken: bool = False,
    ignore_heads: bool = False,
    scheme: str | None = None,
) -> Sentence:
    """Read and check a record, and convert its tree from `scheme`, which is the file's.

    With `ignore_heads`, for input yet to be parsed, HEAD may hold anything.
    """
    sentence = _read(record, name, keep_broken, ignore_heads)
    sentence.place = name, record.line
    if (scheme := scheme or sentence.scheme) and not sentence.unparsed:
        convert(sentence, scheme)
    return sentence


def _read(record: Record, name: str, keep_broken: bool, ignore_heads: bool) -> Sentence:
    line, block, columns = record
    try:
        text = decode(block, name, line)
    except InputError:
        if not keep_broken:
            raise
        return _broken(block.decode(errors="replace"), "invalid UTF-8", columns)
    if columns is None and (sentence := _read_regular(text)) is not None:
        return sentence
    try:
        sentence = _read_by_row(text, columns or COLUMNS, ignore_heads)
    except _FaultError as fault:
        marked = unparsed_reason(text)
        if not keep_broken and not marked:
            raise InputError(name, line + fault.row, fault.cause, KEEP_ADVICE) from None
        sentence = _broken(text, marked or fault.reason, columns)
    if len(sentence) > MAX_WORDS:
        raise too_long(name, line)
    return sentence


def unparsed_reason(block: str) -> str | None:
    marked = _UNPARSED.search(block)
    return marked[1] if marked else None


def _read_regular(text: str) -> Sentence | None:
    """Read a regular block with no step in Python per word. Anything unusual gives None."""
    start = 0
    if text[0] == "#":
        first_row = _FIRST_ROW.search(text)
        start = first_row.start() + 1 if first_row else len(text)
    comments, body = text[:start], text[start:]
    # Each id keeps its newline, so matching the ids also proves that every row has ten cells.
    tabbed = body.replace("\n", "\t\n")
    cells = tabbed.split("\t")
    size = len(cells) // 10
    if len(cells) != 10 * (len(tabbed) - len(body) + 1) or not all(cells):
        return None
    ranges: Sequence[Range] = ()
    if cells[::10] != _ROW_STARTS[:size]:
        ranges = _take_extra_rows(cells)
        size = len(cells) // 10
        if (
            not size
            or cells[::10] != _ROW_STARTS[:size]
            or not all(0 <= a < b < size for a, b, _, _ in ranges)
        ):
            return None
    try:
        parents = list(map(_PARENT_OF_HEAD.__getitem__, cells[6::10]))
    except KeyError:
        return None
    if max(parents) >= size or "# unparsed" in comments or word_in_cycle(parents) is not None:
        return None
    return Sentence(
        cells[1::10], cells[2::10], cells[3::10], cells[4::10], cells[5::10],
        parents, cells[7::10], cells[9::10], comments, ranges,
    )  # fmt: skip


def _take_extra_rows(cells: list[str]) -> list[Range]:
    """Remove multiword tokens and empty nodes, and give the former."""
    ranges = []
    cells[0] = "\n" + cells[0]
    extra = [at for at in range(0, len(cells), 10) if "-" in cells[at] or "." in cells[at]]
    for at in reversed(extra):
        if span := _RANGE.fullmatch(cells[at], 1):
            ranges.append(Range(int(span[1]) - 1, int(span[2]) - 1, cells[at + 1], cells[at + 9]))
        if cells[at][0] == "\n" and (span or _EMPTY_NODE.fullmatch(cells[at], 1)):
            del cells[at : at + 10]
    if cells:
        cells[0] = cells[0][1:]
    return ranges[::-1]


def is_comment(content: str, columns: tuple[str, ...]) -> bool:
    return content.startswith("#") and (columns[0] == "ID" or content.count("\t") < len(columns) - 1)


def _read_by_row(text: str, columns: tuple[str, ...], ignore_heads: bool) -> Sentence:
    comments = ""
    words: list[list[str]] = []
    word_rows: list[int] = []
    ranges: dict[int, Range] = {}
    for row, content in enumerate(text.split("\n")):
        if not content:
            continue
        if is_comment(content, columns):
            comments += content + "\n"
            continue
        cells = cells_of(content, columns, row)
        if span := _RANGE.fullmatch(cells[0]):
            ranges[row] = Range(int(span[1]) - 1, int(span[2]) - 1, cells[1], cells[9])
        elif not _EMPTY_NODE.fullmatch(cells[0]):
            _check_id(cells[0], len(words) + 1, row)
            words.append(cells)
            word_rows.append(row)
    for row, (first, last, _, _) in ranges.items():
        if not 0 <= first < last < len(words):
            cause = f"the range {first + 1}-{last + 1} does not fit a sentence of {len(words)} words"
            raise _FaultError(row, "bad range", cause)
    marked = unparsed_reason(comments)
    if not words or marked in (BLANK, MARKUP):
        return Sentence.without_tree([], MARKUP if marked == MARKUP else BLANK, comments)
    _, forms, lemmas, upos, xpos, feats, heads, deprels, _, misc = map(list, zip(*words))
    parents = [ROOT] * len(heads) if ignore_heads else _parents(heads, word_rows)
    sentence = Sentence(
        forms, lemmas, upos, xpos, feats, parents, deprels, misc, comments, [*ranges.values()]
    )
    sentence.unparsed = marked
    return sentence


def cells_of(content: str, columns: tuple[str, ...], row: int) -> list[str]:
    cells = content.split("\t")
    if len(cells) > len(columns) and not "".join(cells[len(columns) :]).strip():
        del cells[len(columns) :]
    if len(cells) != len(columns):
        spaced = re.split("[ \t]+", content.strip(" \t"))
        # With some tabs present, a space may be inside a word, and splitting there would shift columns.
        if len(cells) > 1:
            cause = f"the row has {len(cells)} tab-separated columns, not {len(columns)}"
            raise _FaultError(row, "wrong number of columns", cause)
        if len(spaced) != len(columns):
            cause = f"the row has spaces for tabs, and they give {len(spaced)} columns, not {len(columns)}"
            raise _FaultError(row, "wrong number of columns", cause)
        cells = spaced
    named = dict(zip(columns, cells))
    if not named["FORM"]:
        raise _FaultError(row, "empty word", "the FORM column is empty")
    named["ID"], named["HEAD"] = named["ID"].strip(), named["HEAD"].strip()
    return [named.get(column) or "_" for column in COLUMNS]


def _check_id(found: str, expected: int, row: int) -> None:
    if found == "1" and expected > 1:
        cause = "word ids restart at 1 with no blank line before the new sentence"
        raise _FaultError(row, "ids out of sequence", cause)
    if found != str(expected):
        raise _FaultError(row, "ids out of sequence", f"expected word id {expected}, found {found[:40]!r}")


def _parents(heads: list[str], rows: list[int]) -> list[int]:
    for word, (head, row) in enumerate(zip(heads, rows), 1):
        if not (head.isascii() and head.isdigit() and len(head) < 10):
            raise _FaultError(row, "no head", f"word {word} has HEAD {head[:40]}, which is not a word number")
        if int(head) > len(heads):
            cause = f"word {word} has HEAD {head}, but the sentence has {len(heads)} words"
            raise _FaultError(row, "head out of range", cause)
    parents = [int(head) - 1 for head in heads]
    if (looped := word_in_cycle(parents)) is not None:
        raise _FaultError(rows[looped], "cycle", f"the heads form a cycle through word {looped + 1}")
    return parents


def _broken(text: str, reason: str, columns: tuple[str, ...] | None) -> Sentence:
    """Give whatever words can be made out, and keep the block itself for CoNLL-U output."""
    names = columns or COLUMNS
    id_at, form_at = names.index("ID"), names.index("FORM")
    words = []
    for content in text.split("\n"):
        cells = content.split("\t") if "\t" in content else content.split()
        if is_comment(content, names) or len(cells) <= max(id_at, form_at):
            continue
        # What follows a newline inside a row or a comment holds no word.
        is_numbered = cells[id_at].strip().isdigit() and ("\t" in content or "_" in cells)
        if not is_numbered and len(cells) < len(names):
            continue
        if cells[form_at] and not (_RANGE.fullmatch(cells[id_at]) or _EMPTY_NODE.fullmatch(cells[id_at])):
            words.append(cells[form_at])
    sentence = Sentence.without_tree(words, reason)
    sentence.verbatim = _UNSAFE_LINES.sub("", text).strip("\n") if columns is None else None
    return sentence
