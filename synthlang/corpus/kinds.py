"""What kind of file an input is, from its name and its first lines."""

import os
import re

from synthlang.corpus.records import FORMATS
from synthlang.errors import InputError
from synthlang.files.compression import content_suffix

RECORD_KINDS = tuple(sorted(FORMATS.built_in))
KINDS = ("conllu", "text", *RECORD_KINDS)
# What each of the kinds that hold no records is called, and advice for one who gives it a field.
_WITHOUT_RECORDS = {
    "conllu": ("CoNLL-U", "A saved parse keeps the fields that were chosen when it was made."),
    "text": ("plain text", "If it is a table, name its format with --from."),
}
_CONLLU_COMMENT = re.compile(rb"#\s*(sent_id|text|global\.columns)\s*=")
_CONLLU_ROW = re.compile(
    rb"\d+([-.]\d+)?\t[^\t]*\t[^\t]*\t"  # at least four tab-separated cells
    rb"|\s*\d+([-.]\d+)?(\s+\S+){2,3}\s+([A-Z$]+|_)\s.*\s(\d+\s+[A-Za-z:]+|_\s+_)\s+(_|\d+:\S+)(\s|$)"
)
_TOKEN_ROWS = {
    "Malt-TAB": re.compile(rb"\S+\t[^\sa-z]+\t\d+(\t\S+)?\s*"),
    "CoNLL-2003": re.compile(rb"\S+([ \t]\S+){0,3}[ \t](O|[BIES]-\w+)\s*"),
}
_WHOLE_JSON = re.compile(rb'\s*(\[\s*\{\s*"|\{\s*\n\s*"|\[\s*"(?:[^"\\\n]|\\.)*+"\s*,\s*")')


def kind_of_name(path: str) -> str | None:
    """Give the record format that a file's extension names."""
    return next((kind for kind in RECORD_KINDS if content_suffix(path) in FORMATS[kind].suffixes), None)


def is_binary(kind: str | None) -> bool:
    return kind in RECORD_KINDS and bool(FORMATS[kind].magic)


def binary_kind_of(path: str) -> str | None:
    """Give the binary format that a file's first bytes or its name show. A pipe is in none."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb") as file:
        start = file.read(64)
    binary = filter(is_binary, RECORD_KINDS)
    return next((k for k in binary if start.startswith(FORMATS[k].magic) or k == kind_of_name(path)), None)


def kind_of(name: str, head: bytes, has_field: bool) -> str:
    if content_suffix(name) in (".conllu", ".conllup") and not head.strip():
        return "conllu"
    lines = [line for line in head.split(b"\n", 2000)[:2000] if line.strip()]
    rows = [line for line in lines if not line.startswith(b"#")]
    if any(map(_CONLLU_COMMENT.match, lines[: lines.index(rows[0])] if rows else lines)):
        return "conllu"
    named = kind_of_name(name)
    is_table = (named or has_field) and not all(row.count(b"\t") == 9 for row in rows[:5])
    if not is_table and any(_CONLLU_ROW.match(row[:2000]) for row in rows[:5]):
        return "conllu"
    if named == "jsonl" or not named:
        _refuse_whole_json(name, head, is_named=bool(named))
    if not has_field:
        _refuse_other_formats(name, head, rows[:50])
    if named or not lines:
        return named or ("tsv" if has_field else "text")
    likelihood, kind = max((FORMATS[kind].likelihood(lines, has_field), kind) for kind in RECORD_KINDS)
    return kind if likelihood else "text"


def refuse_idle_options(name: str, kind: str, options: list[str]) -> None:
    title, advice = _WITHOUT_RECORDS.get(kind) or (FORMATS[kind].title, "")
    for option in options:
        if kind not in RECORD_KINDS or option not in FORMATS[kind].options:
            cause = f"this is {title}, on which {option} has no effect"
            raise InputError(name, None, cause, f"Leave out {option}. {advice}")


def _refuse_whole_json(name: str, head: bytes, is_named: bool) -> None:
    if _WHOLE_JSON.match(head) or (is_named and head.lstrip().startswith(b"[")):
        advice = "Give each item a line: `jq -c '.[]'` does so for objects, and `jq -r '.[]'` for strings."
        raise InputError(name, None, "this is JSON, and not JSON Lines", advice)


def _refuse_other_formats(name: str, head: bytes, rows: list[bytes]) -> None:
    found = None
    if re.search(rb"^\s*<(!DOCTYPE )?tmx\b", head[:2000], re.MULTILINE):
        found = "TMX"
    elif re.search(rb"^[\d:]+[,.]\d{3} --> [\d:]+[,.]\d{3}", head[:2000], re.MULTILINE):
        found = "a file of subtitles (SubRip or WebVTT)"
    elif rows and all(b" ||| " in row for row in rows):
        found = "parallel text with ||| between its sides"
    elif head.startswith(b"#begin document"):
        found = "CoNLL-2012, with one token a row"
    for format_name, pattern in _TOKEN_ROWS.items():
        if len(rows) > 1 and sum(bool(pattern.fullmatch(row[:2000])) for row in rows) >= 0.9 * len(rows):
            found = found or f"{format_name}, with one token a row"
    if found:
        advice = (
            "Convert it to CoNLL-U, JSON Lines or plain text. To read its lines as prose, pass --from text."
        )
        raise InputError(name, None, f"this is {found}, which synthlang does not read", advice)
