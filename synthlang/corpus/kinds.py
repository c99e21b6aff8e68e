"""What kind of file an input is, from its name and its first lines."""

import json
import re

from synthlang.errors import InputError
from synthlang.files.compression import content_suffix

RECORD_KINDS = ("jsonl", "csv", "tsv", "parquet")
KINDS = ("conllu", "text", *RECORD_KINDS)
_SPELLED = dict(zip(KINDS, ("CoNLL-U", "plain text", "JSON Lines", "CSV", "TSV", "Parquet")))
_KINDS_FOR_OPTION = {"--field": RECORD_KINDS, "--header": ("csv", "tsv"), "--delimiter": ("csv",)}
_BY_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv"}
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
_TEXT_COLUMN = re.compile(rb'"?text"?', re.IGNORECASE)
_TRANSCRIPT = re.compile(rb"(?:[*%@][\w ]+|[A-Z]{1,3}):\t|\t")


def kind_of_name(path: str) -> str | None:
    return "parquet" if content_suffix(path) in (".parquet", ".pq") else _BY_SUFFIX.get(content_suffix(path))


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
    if _is_json_object(lines[0]):
        return "jsonl"
    for mark, kind in ((b"\t", "tsv"), (b",", "csv"), (b";", "csv")):
        # A header that has the default field.
        cells = lines[0][:2000].split(mark)
        if cells[1:] and any(map(_TEXT_COLUMN.fullmatch, cells)) and not cells[1].startswith(b" "):
            return kind
    tabbed = [line for line in lines if b"\t" in line.rstrip() and not _TRANSCRIPT.match(line)]
    if len(tabbed) >= 0.9 * len(lines) and (has_field or len(lines) > 1):
        return "tsv"
    # Prose has commas too, but not on every line.
    sample = re.sub(rb'"[^"]*"', b"_", b"\n".join(lines[:200])).split(b"\n")
    is_delimited = any(sum(mark in line for line in sample) >= 0.9 * len(sample) for mark in b",;|")
    return "csv" if (has_field and is_delimited) or _has_columns(sample[:-1] or sample) else "text"


def _has_columns(lines: list[bytes]) -> bool:
    """Every line has as many commas, or semicolons, and no space follows any, as one would in prose."""
    lines = [re.sub(rb"(?<=\d),\d{3}\b|&#?\w+;", b"", line) for line in lines]
    return len(lines) > 1 and any(
        len({line.count(mark) for line in lines}) == 1
        and mark in lines[0].rstrip().rstrip(mark)
        and not any(mark + b" " in line for line in lines)
        for mark in (b",", b";")
    )


def refuse_idle_options(name: str, kind: str, options: list[str]) -> None:
    for option in options:
        if kind not in _KINDS_FOR_OPTION[option]:
            advice = {
                "conllu": "A saved parse keeps the fields that were chosen when it was made.",
                "text": "If it is a table, name its format with --from.",
            }
            cause = f"this is {_SPELLED[kind]}, on which {option} has no effect"
            raise InputError(name, None, cause, f"Leave out {option}. {advice.get(kind, '')}")


def _is_json_object(line: bytes) -> bool:
    try:
        return line.lstrip().startswith(b"{") and isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return line.startswith(b'{"')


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
