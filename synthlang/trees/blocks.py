"""Cut a CoNLL-U stream into one block of bytes a sentence, without parsing any."""

import re
from collections.abc import Iterable, Iterator

from synthlang.errors import InputError
from synthlang.files.reading import count_newlines

MAX_WORDS = 100_000
PARSE_VERSION = 1
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_MAX_BLOCK_LINES = 2 * MAX_WORDS
_SEPARATOR = re.compile(rb"\n[ \t\r]*\n")
_STARTS_SENTENCE = re.compile(rb"^(?:[^#]|#\s*(?:sent_id|text)\s*=)", re.MULTILINE)
_DECLARATION = re.compile(rb"^#\s*global\.columns\s*=(.*)$", re.MULTILINE)
_VERSION = re.compile(rb"^# global\.synthlang = (\d{1,9})$", re.MULTILINE)
_FIRST_WORD = re.compile(rb"1[\t ]|1-\d+[\t ]")
_WORD = re.compile(rb"\d+[\t ]")

# A sentence's first line number, its bytes, and its column names where the file declares others.
Record = tuple[int, bytes, tuple[str, ...] | None]


def too_long(name: str, line: int) -> InputError:
    cause = f"the sentence is longer than the limit of {MAX_WORDS:,} words"
    return InputError(name, line, cause, "Are the blank lines between sentences missing?")


def conllu_records(pieces: Iterable[bytes], name: str) -> Iterator[Record]:
    columns = None
    header = b""
    for line, block in _blocks(pieces, name):
        if block[0] == 35:  # "#"
            if b"global." in block:
                if declared := _DECLARATION.search(block):
                    columns = _declared_columns(declared[1], name, line)
                if (version := _VERSION.search(block)) and int(version[1]) > PARSE_VERSION:
                    raise InputError(name, line, "a later release wrote this parse", "Upgrade synthlang.")
            if block[block.rfind(b"\n") + 1] == 35 and not _STARTS_SENTENCE.search(block):
                # Comments on their own, such as a licence, are no sentence and must not take a line.
                header = (header + block + b"\n") if len(header) < 1 << 16 else header
                continue
        if header:
            line, block, header = line - header.count(b"\n"), header + block, b""
        yield line, block, columns


def _blocks(pieces: Iterable[bytes], name: str) -> Iterator[tuple[int, bytes]]:
    line, rest = 1, b""
    for piece in pieces:
        *blocks, rest = _SEPARATOR.split(rest + piece)
        for block in blocks:
            if sentence := _without_blank_start(block):
                yield line + (sentence is not block), sentence
            line += count_newlines(block) + 2
        if rest.count(b"\n") > _MAX_BLOCK_LINES or len(rest) > 64 << 20:
            raise too_long(name, line)
    if sentence := _without_blank_start(rest):
        yield line + (sentence is not rest), sentence.removesuffix(b"\n")


def _without_blank_start(block: bytes) -> bytes:
    """Blank lines go two to a separator, so an odd one is left at the start of the next block."""
    if block[:1].isspace():
        first, _, others = block.partition(b"\n")
        if not first.strip():
            return others if others.strip() else b""
    return block


def _declared_columns(declaration: bytes, name: str, line: int) -> tuple[str, ...] | None:
    columns = tuple(declaration.decode(errors="replace").upper().split())
    missing = [column for column in ("ID", "FORM", "HEAD", "DEPREL") if column not in columns]
    if missing:
        raise InputError(name, line, f"global.columns lacks {', '.join(missing)}, so there are no trees")
    return None if columns == COLUMNS else columns


def split_joined(records: Iterable[Record]) -> Iterator[Record]:
    """Give each of several sentences that lack a separator its own record, marked as unparsed.

    Kept as one, they would move every later sentence up a line.
    """
    for line, block, columns in records:
        parts: list[list[bytes]] = [[]]
        has_words = False
        rows = block.split(b"\n")
        for at, row in enumerate(rows):
            restarts = _FIRST_WORD.match(row) and not rows[at - 1].startswith(b"0.")
            if has_words and restarts:
                comments = []
                while parts[-1][-1].startswith(b"#"):
                    comments.append(parts[-1].pop())
                parts.append(comments[::-1])
                has_words = False
            has_words = has_words or bool(_WORD.match(row))
            parts[-1].append(row)
        if len(parts) == 1:
            yield line, block, columns
            continue
        for part in parts:
            yield line, b"\n".join([b"# unparsed = no blank line between sentences", *part]), columns
            line += len(part)
