"""Tables and other files of records. The cases are model-written."""

import csv
import io
import json
import re
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, SAMPLE, run, save_backwards_plugin

from synthlang.corpus.records import Shell, json_lines
from synthlang.corpus.source import Source

CASES = ROOT / "tests" / "cases" / "tables"
NONE = ("--parser", "none", "-q")
BACKWARDS = (*NONE, "--language", "backwards.toml", "--plugin", "backwards.py")
WHOLE_WORDS = (*BACKWARDS, "--pretokenized")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_backwards_plugin()


def saved(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(errors="surrogateescape"))
    return name


def turned(path, *flags):
    return run("transform", path, *flags, *WHOLE_WORDS).stdout


def refusal(path, *flags):
    return run("transform", path, *flags, *WHOLE_WORDS, fails=True).stderr


def test_a_number_is_a_position():
    made = turned(CASES / "labels.tsv", "--field", 1)
    assert made == "barks dog the\t1\nsleeps cat the\t0\nseeds eat birds\t1\n"
    assert "from 1 to 2" in refusal(CASES / "labels.tsv", "--field", 0)


def test_a_header_is_copied_if_it_is_declared():
    saved("a.csv", "The Text,1\na b,c d\n")
    assert turned("a.csv", "--field", 1, "--header") == "The Text,1\nb a,c d\n"
    assert turned("a.csv", "--field", 2, "--field", "the text") == "The Text,1\nb a,d c\n"


def test_two_readings_of_a_table_are_named():
    message = refusal(CASES / "semicolons.csv", "--field", 1)
    assert "'We run' if commas" in message and "'We run, they walk' if semicolons" in message
    assert "--delimiter ';'" in message
    made = turned(CASES / "semicolons.csv", "--field", 1, "--delimiter", ";")
    assert made == "walk they run, we;Nous courons\ndo we yes,;Oui\n"


@pytest.mark.parametrize(
    ("text", "field", "expected"),
    [
        ("a, b, c;x\nd e;y\n", 1, "c b, a,;x\ne d;y\n"),
        ('"a; b",x\n"c; d",y\n', 1, '"b a;",x\n"d c;",y\n'),
        ("text;a, b, c\nd e;1,5\n", "text", "text;a, b, c\ne d;1,5\n"),
        ("id|text\n1|a, b\n", "text", "id|text\n1|b a,\n"),
    ],
)
def test_one_reading_needs_no_option(text, field, expected):
    assert turned(saved("a.csv", text), "--field", field) == expected


@pytest.mark.parametrize(
    ("text", "expected"), [("id,Text\n1,a b\n", "id,Text\n1,b a\n"), ("Text, a b\n", "b a text,\n")]
)
def test_a_piped_table_is_known_by_its_header(text, expected):
    assert run("transform", *WHOLE_WORDS, stdin=text).stdout == expected


def test_a_table_that_is_named_for_another_delimiter_is_refused():
    assert "--from csv" in refusal(saved("a.tsv", "a b;1\nc d;0\n"), "--field", 1)
    assert turned("a.tsv", "--field", 1, "--from", "csv") == "b a;1\nd c;0\n"
    assert turned(saved("a.tsv", "a, b\nc d\n"), "--field", 1) == "b a,\nd c\n"


def test_a_title_above_the_header_is_pointed_out():
    assert "If line 3 is the header" in refusal(saved("a.csv", "Report\n\nid;text\n1;a b\n"))


def test_a_spreadsheet_s_quotes_are_not_text():
    assert turned(CASES / "quoted.tsv") == 'id\ttext\n1\t"walk they run, we"\n2\tz y x\n'


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('1\t"a b"\n' + "2\tc\n" * 2000 + '3\td "e" f\n', '1\tb" "a\n' + "2\tc\n" * 2000 + '3\tf "e" d\n'),
        ('1\t"a b\n2\tc d"\n', '1\tb "a\n2\td" c\n'),
        ('1\t"a b\nc ""d"""\n', '1\t"b a\n""d"" c"\n'),
    ],
    ids=["a late stray quote", "a quotation over two rows", "a cell over two lines"],
)
def test_the_whole_file_says_whether_quotes_are_text(rows, expected):
    assert run("transform", *WHOLE_WORDS, stdin=f"id\ttext\n{rows}").stdout == f"id\ttext\n{expected}"


@settings(max_examples=100)
@given(st.lists(st.tuples(*[st.text('ab ,;"\né', max_size=6)] * 3), max_size=4), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read(rows, delimiter):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter, lineterminator="\n").writerows([("id", "text", "note"), *rows])
    name = saved("a.tsv" if delimiter == "\t" else "a.csv", table.getvalue())
    read = list(Source(name, field=["note", "id"]).rows())
    texts = [[field.data.decode() for field in row.fields] for row in read]
    assert texts == [[first, last] for first, _, last in rows]
    if rows:
        records = (
            "".join(Shell(*json.loads(field.shell)).filled(field.data.decode()) for field in row.fields)
            for row in read
        )
        assert "".join(f"{record}\n" for record in records) == table.getvalue()


def test_several_fields_change():
    job = (CASES / "two-fields.tsv", "--field", "hypothesis", "--field", "premise")
    assert turned(*job).splitlines()[1] == "entailment\tgoats. two feeds farmer a\tanimals. feeds someone"
    assert "several texts" in refusal(*job, "--to", "text")


def test_a_star_reaches_every_turn():
    made = turned(CASES / "chat.jsonl", "--field", "messages.*.content")
    assert [turn["content"] for line in made.splitlines() for turn in json.loads(line)["messages"]] == [
        "keys. my lost i",
        "hall. the check can you",
        "gardeners. help you",
        "beans. my ate slugs",
        "barrier. a need you",
    ]
    assert "--field 'messages.*.content'" in refusal(CASES / "chat.jsonl", "--field", "messages")


def test_a_saved_parse_of_several_fields_gives_the_same_records():
    lines = [
        '{"t": ["A b. C d.", null, " e f\\n", ""], "n": 1.10}',
        '{"t": []}',
        '{"t": null}',
        '{"t": ["g h"]}',
    ]
    job = (saved("a.jsonl", "\n".join(lines)), "--field", "t.*", "--split-sentences")
    made = turned(*job)
    assert made.splitlines() == [
        '{"t": ["b. a d. c", null, "f e\\n", ""], "n": 1.10}',
        *lines[1:3],
        '{"t": ["h g"]}',
    ]
    run("parse", *job, *NONE, "--pretokenized", "-o", "a.conllu")
    assert run("transform", "a.conllu", *BACKWARDS).stdout == made
    ids = re.findall("sent_id = (.*)", Path("a.conllu").read_text())
    assert ids == ["1-1", "1-2", "1-3", "1-4", "2-1", "3-1", "4-1"]
    assert "several texts" in run("transform", "a.conllu", "--to", "text", *BACKWARDS, fails=True).stderr
    natural = (*BACKWARDS, "--spacing", "natural")
    assert (
        run("transform", "a.conllu", *natural).stdout
        == run("transform", *job, *natural, "--pretokenized").stdout
    )


def test_a_stored_parse_of_several_fields_opens():
    made = run("transform", ROOT / "tests/formats/parse-3.conllu", *BACKWARDS).stdout
    assert made == "id,first,second\n1,b a,d c\n"


def test_parquet_has_several_fields_and_lists():
    turns = [
        [{"by": "x y", "text": "a b"}, None, {"by": None, "text": "c d"}],
        None,
        [],
        [{"by": "z", "text": None}],
    ]
    table = pa.table({"turns": turns * 100, "Title": ["e f", None, "g h", None] * 100})
    pq.write_table(table, "a.parquet")
    job = ("a.parquet", "--field", "title", "--field", "turns.*.text")
    turned(*job, "-o", "b.parquet")
    turns[0][0]["text"], turns[0][2]["text"] = "b a", "d c"
    made = pq.read_table("b.parquet")
    assert made.to_pydict() == {"turns": turns * 100, "Title": ["f e", None, "h g", None] * 100}
    assert made.schema == pq.read_schema("a.parquet")
    run("parse", *job, *NONE, "-o", "a.conllu")
    for shard in (1, 2, 3):
        run(
            "transform",
            "a.conllu",
            "--records",
            "a.parquet",
            *BACKWARDS,
            "--shard",
            f"{shard}/3",
            "-o",
            f"{shard}.pq",
        )
    assert pa.concat_tables(pq.read_table(f"{shard}.pq") for shard in (1, 2, 3)) == made


def test_old_timestamps_keep_their_values():
    turned(CASES / "old-timestamps.parquet", "-o", "b.parquet")
    old, new = (
        pq.read_table(path, coerce_int96_timestamp_unit="us").drop_columns("text")
        for path in (CASES / "old-timestamps.parquet", "b.parquet")
    )
    assert new == old and 9999 in [time.year for time in new.column(0).to_pylist()]


@pytest.mark.parametrize(
    ("times", "unit"),
    [
        ([1_600_000_000_123_456_789, -1], "ns"),
        ([datetime(9999, 12, 31), datetime(1, 1, 1, 0, 0, 0, 1)], "us"),
    ],
)
def test_old_timestamps_in_lists_keep_nanoseconds_or_far_years(times, unit):
    table = pa.table({"text": ["a b"], "times": pa.array([times], pa.list_(pa.timestamp(unit)))})
    pq.write_table(table, "a.parquet", use_deprecated_int96_timestamps=True)
    turned("a.parquet", "-o", "b.parquet")
    assert pq.read_table("b.parquet", coerce_int96_timestamp_unit=unit)["times"] == table["times"]


def test_a_categorical_column_is_transformed():
    turned(CASES / "categorical.parquet", "-o", "b.parquet")
    old, new = (pq.read_table(path)["text"] for path in (CASES / "categorical.parquet", "b.parquet"))
    assert new.to_pylist() == [" ".join(text.lower().split()[::-1]) for text in old.to_pylist()]
    assert pa.types.is_dictionary(new.type)


def test_one_category_may_become_hundreds():
    texts = pa.array(["a b c d e f g"] * 300, pa.dictionary(pa.int8(), pa.string()))
    pq.write_table(pa.table({"text": texts}), "a.parquet")
    run("transform", "a.parquet", "--order", "shuffle", *NONE, "-o", "b.parquet")
    assert len(set(pq.read_table("b.parquet")["text"].to_pylist())) > 200


def test_half_an_emoji_is_named():
    assert "line 1: the field 'text' has '\\ud83d', which is half of" in refusal(CASES / "half-emoji.jsonl")
    line = '{"text": "a b", "other": "\\ud83d"}\n'
    assert turned(saved("a.jsonl", line)) == line.replace("a b", "b a")


@pytest.mark.parametrize("flags", [(), ("--field", "text")])
def test_json_is_not_json_lines(flags):
    assert "JSON, and not JSON Lines" in refusal(CASES / "strings.json", *flags)
    piped = run("transform", *flags, *NONE, stdin=(CASES / "strings.json").read_text(), fails=True)
    assert "JSON, and not JSON Lines" in piped.stderr


@pytest.mark.parametrize(
    ("name", "top", "good", "broken"),
    [
        (
            "a.jsonl",
            "",
            '{"text": "a b"}',
            ['{"text": "C d"', "7", '{"txt": "C d"}', '{"text": "C \\ud83d"}'],
        ),
        ("a.csv", "id,text\n", '1,"a b"', ["2,C,d", '3,"C d', "C d", "\udcff,C d"]),
        ("a.tsv", "id\ttext\n", "1\ta b", ["C d", "2\tC\td"]),
    ],
)
def test_a_broken_record_can_be_kept(name, top, good, broken):
    text = top + "".join(f"{line}\n{good}\n" for line in broken)
    assert f"line {top.count(',') + top.count(chr(9)) + 1}: " in refusal(saved(name, text))
    result = run("transform", name, "--on-error", "keep", *BACKWARDS[3:], "--parser", "none")
    assert result.stdout == text.replace("a b", "b a").replace("\udcff", "\ufffd")
    assert f"broken record: {len(broken)}" in result.stderr
    assert len(list(Source(name, on_error="keep").other_fields())) == 2 * len(broken)


def test_a_field_that_no_record_has_is_an_error_even_so():
    assert "no field 'txet'" in refusal(
        saved("a.jsonl", '{"text": "a"}\n'), "--field", "txet", "--on-error", "keep"
    )


def test_letter_case_counts_only_between_two_names():
    assert turned(saved("a.csv", "id, Text\n1,a b\n")) == "id, Text\n1,b a\n"
    assert turned(saved("a.csv", "Text,text\na b,c d\n")) == "Text,text\na b,d c\n"
    assert turned(saved("a.jsonl", '{"Text": "a b"}\n')) == '{"Text": "b a"}\n'
    assert Source("a.jsonl").field_names() == ["Text"]
    both = '{"Text": "a b", "text": "c d"}\n'
    assert turned(saved("a.jsonl", both)) == both.replace("c d", "d c")
    assert "no field 'TEXT'" in refusal("a.jsonl", "--field", "TEXT")


def test_missing_values_stay_missing():
    rows = "id,text\n1,NA\n2,\\N\n3,\n4,NULL\n"
    assert turned(saved("a.csv", f'{rows}5,"NA"\n6,NA b\n')) == f'{rows}5,"na"\n6,b na\n'
    assert turned(saved("a.jsonl", '{"text": NaN}\n')) == '{"text": NaN}\n'


def test_whole_records_lose_no_column_and_no_digit():
    assert next(Source(CASES / "unnamed-columns.csv").other_fields()) == {
        "id": "007",
        "text": "a b c",
        "3": "x",
        "4": "y",
    }
    made = [json_lines.dumped(record) for record in Source(CASES / "numbers.jsonl").other_fields()]
    assert (
        "\n".join(made).replace(", ", ",").replace(": ", ":") == (CASES / "numbers.jsonl").read_text().strip()
    )


@pytest.mark.parametrize(
    ("path", "flags"),
    [
        ("a.txt", ("--field", 1)),
        ("a.txt", ("--field", "text")),
        ("a.txt", ("--header",)),
        ("a.txt", ("--delimiter", ",", "--from", "text")),
        (CASES / "chat.jsonl", ("--header",)),
        (CASES / "categorical.parquet", ("--delimiter", ";")),
        (CASES / "quoted.tsv", ("--delimiter", ";")),
        (SAMPLE, ("--field", "text")),
        (SAMPLE, ("--model", "en_core_web_trf")),
        (SAMPLE, ("--max-words", 5)),
        (ROOT / "tests/formats/parse-2.conllu", ("--field", "other")),
    ],
)
def test_an_option_without_effect_is_an_error(path, flags):
    saved("a.txt", "We run, they walk.\nYes we do.\n")
    assert f"{flags[0]} has no effect" in refusal(path, *flags)


def test_a_folder_s_own_files_are_no_corpus():
    for name in (
        "a.txt",
        "license.txt",
        "README.md",
        "readme.txt",
        "LICENSE",
        "Thumbs.db",
        "_SUCCESS",
        "a.txt~",
    ):
        saved(f"in/{name}", "a b\n")
    turned("in", "-o", "out")
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == ["a.txt", "license.txt"]
    assert turned("in/README.md") == "b a\n"


def test_an_output_folder_holds_one_language():
    first, second = saved("in/a.txt", "a b\n"), saved("in/b.txt", "c d\n")
    turned(first, "-o", "out/")
    turned(second, "-o", "out/")
    assert "another language" in run("transform", first, *NONE, "-o", "out", fails=True).stderr
    assert [path.read_text() for path in sorted(Path("out").glob("*.txt"))] == ["b a\n", "d c\n"]
    run("transform", "in", *NONE, "-o", "out")
    assert [path.read_text() for path in sorted(Path("out").glob("*.txt"))] == ["a b\n", "c d\n"]
    Path(second).unlink()
    assert "such as b.txt" in refusal("in", "-o", "out")
    Path("out/b.txt").unlink()
    turned("in", "-o", "out")


def test_a_subword_language_writes_ids_unless_text_is_asked_for(small_bert):
    job = (*NONE, "--tokenizer", small_bert)
    ids = run("transform", saved("a.txt", "the dogs\n"), *job, "--to", "ids").stdout
    assert ids.split()[0].isdigit() and run("transform", "a.txt", *job).stdout == ids
    assert run("transform", "a.txt", *job, "--to", "text").stdout == "the dogs\n"
    saved("a.csv", "id,text\n1,the dogs\n")
    assert run("transform", "a.csv", *job).stdout == f"id,text\n1,{ids}"
    run("transform", "a.csv", *job, "--to", "text", "-o", "b.csv")
    assert Path("b.csv").read_text() == "id,text\n1,the dogs\n"


def test_a_table_without_text_needs_no_models():
    result = run("transform", saved("a.csv", "id,text\n1,NA\n"), "--model-dir", "nowhere")
    assert result.stdout == "id,text\n1,NA\n" and "parser:" not in result.stderr
