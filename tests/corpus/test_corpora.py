"""Documents, records, markup and several files. The small cases are model-written."""

import csv
import io
import json
import lzma
import shutil
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import COMMAND, ROOT, assert_valid, lines, run, save_backwards_plugin

import synthlang
from synthlang.corpus import chunks
from synthlang.machine.memory import free_megabytes

CASES = ROOT / "tests" / "cases" / "input"
NONE = ("--parser", "none", "-q")
BACKWARDS = (*NONE, "--language", "backwards.toml", "--plugin", "backwards.py")
SAME = ("--casing", "keep", "--agreement", "keep", "--spacing", "natural")
STORY = "One two three. Four five six!\n\nSeven eight."
TURNED = ". three two one ! six five four\n\n. eight seven"
pytestmark = pytest.mark.filterwarnings("ignore::synthlang.SynthlangWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_backwards_plugin()


def saved(name, text):
    Path(name).write_bytes(text.encode())
    return name


@pytest.mark.filterwarnings("error::synthlang.SynthlangWarning")
@pytest.mark.parametrize(
    ("case", "flags", "expected"),
    [
        (
            "three-sentences.txt",
            [],
            "= = The Red Fox = =\n. cat the chases dog the . night every book long a reads mary . teacher "
            "old the like children the\n*CHI:\t. ball red the want i\n*MOT:\t. dog the likes she\n\n",
        ),
        (
            "markup.txt",
            ["--markup", "europarl"],
            '<SPEAKER ID=12 LANGUAGE="DE" NAME="Chair">\n. &quot; bread need we &quot; said she\n',
        ),
    ],
)
def test_markup_stays_and_no_word_crosses(case, flags, expected):
    assert run("transform", CASES / case, *flags, *BACKWARDS).stdout == expected


def test_the_parser_sees_what_markup_stands_for(spacy_model):
    flags = ("--no-controlled", "--parser", "spacy", "--order", "SOV", "--case", "overt", "-q")
    first, second, third = run("transform", CASES / "escaped.txt", *flags).stdout.splitlines()
    assert first.startswith("a man &apos;s dog.nsubj.sg the cat.dobj.sg do n&apos;t chase")
    assert second.count("&quot; ") == 2 and " &amp; " in second
    assert "well @-@ known book.dobj.sg" in third


def test_what_is_protected_keeps_its_letters_and_its_pieces():
    saved("a.txt", "Ask @Nora_Q now\n[[A B]] is here\nQ: Go home\n")
    patterns = ("--protect", r"@\w+", "--protect", r"\[\[.*?\]\]", "--protect", "^Q: ")
    assert (
        run("transform", "a.txt", *patterns, *NONE).stdout == "ask @Nora_Q now\n[[A B]] is here\nQ: go home\n"
    )
    assert "not a regular expression" in run("transform", "a.txt", "--protect", "(", *NONE, fails=True).stderr


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("pairs.jsonl", "'translation.en', 'translation.cs'"),
        ("pairs.tsv", "a column's number, from 1 to 2"),
        ("pairs.tmx", "TMX"),
        ("columns.conll", "Malt-TAB"),
    ],
)
@pytest.mark.parametrize("piped", [False, True])
def test_other_shapes_are_never_parsed_as_prose(case, message, piped):
    given, stdin = ((), (CASES / case).read_bytes()) if piped else ((CASES / case,), None)
    assert message in run("transform", *given, *NONE, stdin=stdin, fails=True).stderr
    assert run("transform", *given, "--from", "text", *NONE, stdin=stdin).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-DOCSTART- -X- O O\n\nNora NNP B-NP B-PER\nslept VBD B-VP O\n", "CoNLL-2003"),
        ("#begin document (a); part 000\na 0 0 Nora NNP (TOP* - - -\n", "CoNLL-2012"),
        ('[\n {"text": "a"}\n]\n', "not JSON Lines"),
    ],
)
def test_more_formats_are_refused_by_name(text, message):
    assert message in run("transform", *NONE, stdin=text, fails=True).stderr


@pytest.mark.parametrize(("case", "field"), [("pairs.jsonl", "translation.en"), ("pairs.tsv", "1")])
def test_only_the_field_changes(case, field):
    given, made = lines(CASES / case), run("transform", CASES / case, "--field", field, *BACKWARDS).stdout
    assert made.splitlines()[2] == given[2].replace(
        "Two women are holding a baby.", ". baby a holding are women two"
    )
    assert len(made.splitlines()) == 3


def test_json_keeps_its_spelling_its_nulls_and_its_blank_lines():
    given = '{"n":1.50, "text" : "\\u00c9 b","m":{"text":"x y"}}\n\n{"text": null}\n'
    assert run("transform", *BACKWARDS, stdin=given).stdout == given.replace("\\u00c9 b", "b \\u00e9")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": "b"\n', "line 2: invalid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"txt": "b"}\n', "line 2: there is no field 'text'"),
        ("a.jsonl", '{"text": ["a"]}\n', "--field 'text.*'"),
        ("a.csv", "id,text\n1,a\n2,b,c\n", "line 3: the row has 3 columns"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: a quotation mark"),
    ],
)
def test_a_broken_record_names_its_line(name, text, message):
    assert message in run("transform", saved(name, text), "-o", f"out-{name}", *NONE, fails=True).stderr
    assert not Path(f"out-{name}").exists()


CELLS = st.text('ab ,;"\n\té', max_size=8)


@settings(max_examples=60)
@given(st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=4), st.sampled_from(",;"), st.sampled_from([0, 1]))
def test_any_table_comes_back_as_it_was(rows, delimiter, quoting):
    table = io.StringIO()
    writer = csv.writer(table, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerows([("id", "text", "note"), *rows])
    made = run("transform", saved("a.csv", table.getvalue()), *SAME[:2], *SAME[4:], *NONE).stdout
    # Within a sentence, a tab becomes a space.
    assert made.replace("\t", "").replace(" ", "") == table.getvalue().replace("\t", "").replace(" ", "")
    assert [(a, c) for a, _, c in csv.reader(io.StringIO(made), delimiter=delimiter)][1:] == [
        (a, c) for a, _, c in rows
    ]


def test_parquet_keeps_its_schema_and_other_fields():
    rows = [
        {"id": 1, "doc": {"en": STORY, "cs": "a b"}},
        {"id": 2, "doc": None},
        {"id": None, "doc": {"en": None, "cs": "c"}},
    ]
    pq.write_table(pa.Table.from_pylist(rows).replace_schema_metadata({"a": "b"}), "a.parquet")
    flags = ("--field", "doc.en")
    run("transform", "a.parquet", *flags, *BACKWARDS, "-o", "b.parquet")
    rows[0]["doc"]["en"] = TURNED
    assert pq.read_table("b.parquet").to_pylist() == rows
    assert pq.read_schema("b.parquet").equals(pq.read_schema("a.parquet"), check_metadata=True)
    run("parse", "a.parquet", *flags, *NONE, "-o", "a.conllu")
    assert "--records" in run("transform", "a.conllu", *BACKWARDS, "-o", "c.parquet", fails=True).stderr
    run("transform", "a.conllu", "--records", "a.parquet", *BACKWARDS, "-o", "c.parquet")
    assert Path("c.parquet").read_bytes() == Path("b.parquet").read_bytes()
    wrong = run("transform", "a.conllu", "--records", "b.parquet", *BACKWARDS, "-o", "d.parquet", fails=True)
    assert "not those that were parsed" in wrong.stderr
    assert "'doc.en', 'doc.cs'" in run("transform", "a.parquet", *NONE, fails=True).stderr


def test_bytes_do_not_depend_on_workers_shards_or_a_saved_parse(monkeypatch):
    records = ({"id": number, "text": f"{STORY} Nine {number} ten. " * 30} for number in range(150))
    saved("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    job = ("--order", "shuffle", *NONE)
    whole = run("transform", "a.jsonl", *job, "--workers", 1).stdout
    assert len(set(json.loads(whole.splitlines()[0])["text"].split("\n\n"))) > 10
    assert (
        subprocess.check_output([*COMMAND, "transform", "a.jsonl", *job, "--workers", "2"], text=True)
        == whole
    )
    shards = [
        run("transform", "a.jsonl", *job, "--workers", 1, "--shard", f"{n}/3").stdout for n in (1, 2, 3)
    ]
    assert all(shards) and "".join(shards) == whole
    run("parse", "a.jsonl", *NONE, "--workers", 1, "-o", "a.conllu")
    again = [run("transform", "a.conllu", *job, "--workers", 1, "--shard", f"{n}/2").stdout for n in (1, 2)]
    assert "".join(again) == whole


def test_stanza_splits_documents_and_its_saved_parse_is_valid(toy_models):
    saved("a.txt", "  The dogs chase the fox.  We know.\n\nThey want to paint the roof.\n")
    flags = ("--model-dir", toy_models, "--pretokenized", "-q")
    run("parse", "a.txt", *flags, "-o", "a.conllu")
    assert [sentence.forms[:1] for sentence in synthlang.read("a.conllu")] == [["The"], ["We"], [], ["They"]]
    for source in ("a.txt", "a.conllu"):
        assert run("transform", source, *flags, *SAME).stdout == Path("a.txt").read_text()


def test_a_parse_with_a_sentence_missing_is_refused():
    blocks = run("parse", *NONE, stdin="A b. C d. E f.\n").stdout.split("\n\n")
    assert_valid(saved("whole.conllu", "\n\n".join(blocks)))
    for lost, message in ((1, "sentence 2 is due"), (2, "ends before")):
        assert (
            message
            in run("transform", stdin="\n\n".join(blocks[:lost] + blocks[lost + 1 :]), fails=True).stderr
        )


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(
            [
                "Ab",
                "cd.",
                "&quot;",
                "@-@",
                "<unk>",
                "e@@",
                "doesn",
                "&apos;t",
                " ",
                " ",
                " ",
                "\n",
                "\xa0",
                "= ",
            ]
        )
    )
)
def test_offsets_lead_back_to_the_input(pieces):
    text = "".join(pieces)
    language = synthlang.Language("shuffle", casing="keep")
    passage = language(text, parser="none", split_sentences=True, markup=["moses", "wikitext", "bpe"])
    assert ["".join(text[start:end].split()) for start, end in passage.offsets] == [
        word.replace(" ", "") for word in passage.words
    ]
    assert sorted("".join(passage.text.split())) == sorted("".join(text.split()))
    assert passage.text.count("\n") == text.count("\n")


def test_json_lines_output_has_ids_and_offsets():
    plain, split = (
        json.loads(
            run(
                "transform", "--to", "jsonl", *more, "--pretokenized", *BACKWARDS, stdin=" A  b. C d\n"
            ).stdout
        )
        for more in (("--no-split-sentences",), ())
    )
    assert (plain["sent_id"], plain["offsets"]) == ("1", [[9, 10], [7, 8], [4, 6], [1, 2]])
    assert (split["source_ids"], split["offsets"]) == ([2, 1, 4, 3], [[4, 6], [1, 2], [9, 10], [7, 8]])
    assert [(one["sent_id"], one["length"]) for one in split["sentences"]] == [("1-1", 2), ("1-2", 2)]


def test_each_of_several_files_gives_what_it_gives_alone():
    Path("in/deep").mkdir(parents=True)
    names = {"a.txt": "a b c d e\n", "deep/b.jsonl": '{"text": "f g h i j"}\n', ".hidden": "x\n"}
    for name, text in names.items():
        saved(f"in/{name}", text)
    job = ("--order", "shuffle", *NONE)
    run("transform", "in", *job, "-o", "out", "--alignments", "links")
    run("parse", "in", *NONE, "-o", "parsed")
    for name, parse in (("a.txt", "a.conllu"), ("deep/b.jsonl", "deep/b.conllu")):
        alone = run("transform", f"in/{name}", *job).stdout
        assert Path("out", name).read_text() == alone == run("transform", f"parsed/{parse}", *job).stdout
        assert len(Path("links", name).read_text().split()) == 5
    assert not Path("out/.hidden").exists()
    assert "inside the input" in run("transform", "in", *job, "-o", "in/out", fails=True).stderr
    assert "also an input" in run("transform", "in/a.txt", *job, "-o", "in", fails=True).stderr
    assert "-o DIR" in run("transform", "in", *job, fails=True).stderr


def test_a_parse_of_several_files_resumes(monkeypatch):
    monkeypatch.setattr(chunks, "BATCH_BYTES", 10)
    saved("a.txt", "One two. Three.\n" * 3)
    Path("b.txt").write_bytes(b"Four five. Six.\n\xff\n")
    job = ("parse", "a.txt", "b.txt", "--parser", "none", "--workers", 1, "-o", "out")
    assert "b.txt, line 2" in run(*job, fails=True).stderr
    assert "resumed after line 4" in run(*job, "--on-error", "keep").stderr
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == ["a.conllu", "b.conllu"]


@pytest.mark.parametrize("flags", [("--order", "SOV"), ("--case", "overt"), ("--agreement", "remove")])
def test_no_parser_serves_only_languages_that_need_no_tree(flags):
    assert "gives no tags or trees" in run("transform", *flags, *NONE, stdin="a b\n", fails=True).stderr


def test_the_signature_of_a_run_on_raw_text_names_the_parser():
    signature = synthlang.transform_file(
        saved("a.txt", "a b\n"), "b.txt", "shuffle", parser="none", split_sentences=False
    )
    assert signature.startswith("order:shuffle|") and signature.endswith(
        "|parser:none(split_sentences=false)"
    )


def test_join_gives_the_lines_of_the_command():
    sentences = synthlang.parse(
        [STORY.replace("\n\n", " "), "", "A b c d."], parser="none", split_sentences=True
    )
    language = synthlang.Language("shuffle", agreement="keep")
    made = [passage.text for passage in synthlang.join(synthlang.transform(sentences, language))]
    stdin = STORY.replace("\n\n", " ") + "\n\nA b c d.\n"
    assert made == run("transform", "--order", "shuffle", *NONE, stdin=stdin).stdout.splitlines()


def test_a_record_of_over_a_megabyte_works():
    long = "e" * 180
    text = f"One two thr{long} four. " * 6_000
    assert len(text) > 1 << 20
    made = run("transform", saved("a.jsonl", json.dumps({"text": text})), *BACKWARDS)
    assert json.loads(made.stdout)["text"] == (f". four thr{long} two one " * 6_000).strip()


def test_a_job_s_memory_limit_counts(tmp_path):
    for name, text in {
        "proc/self/cgroup": "0::/jobs/ours\n",
        "proc/meminfo": "MemAvailable:  900000 kB\n",
        "sys/fs/cgroup/jobs/memory.max": f"{300 << 20}\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert free_megabytes(tmp_path) == 300
    shutil.rmtree(tmp_path / "sys")
    assert free_megabytes(tmp_path) == 878


def test_wikitext_keeps_its_markup(data):
    text = lzma.decompress((data / "wikitext/valid.txt.xz").read_bytes()).decode()
    flags = ("--markup", "wikitext", "--order", "shuffle", "--workers", 1)
    made = run("transform", *flags, *NONE, stdin=text).stdout

    def markup(text):
        headings = [(at, line) for at, line in enumerate(text.split("\n")) if line.startswith(" = ")]
        return headings, [text.count(sign) for sign in ("@-@", "@,@", "@.@", "<unk>", "\n")]

    assert markup(made) == markup(text)


def test_a_protected_word_is_parsed_as_a_noun(spacy_model):
    flags = ("--protect", r"Mary|@\w+", "--parser", "spacy", "--order", "OVS", "--case", "overt", "-q")
    made = run(
        "transform", *flags, "--verb-marking", "none", stdin="The man likes Mary.\n@Ivo likes the man.\n"
    )
    assert made.stdout == "Mary.dobj.sg like the man.nsubj.sg .\nthe man.dobj.sg like @Ivo.nsubj.sg .\n"


@pytest.mark.parametrize("rows", ["", "1,a\n2,b\n"])
def test_shards_of_a_table_have_one_header(rows):
    saved("a.csv", f"id,text\n{rows}")
    assert (
        "".join(run("transform", "a.csv", *NONE, "--shard", f"{n}/3").stdout for n in (1, 2, 3))
        == f"id,text\n{rows}"
    )


def test_quoting_in_tsv():
    saved("a.tsv", '"id"\t"text"\n1\t"a b\nc d"\n')
    assert run("transform", "a.tsv", *BACKWARDS).stdout == '"id"\t"text"\n1\t"b a\nd c"\n'
    assert run("transform", saved("b.tsv", 'text\n"a b\nc d"\n'), *BACKWARDS).stdout == 'text\n"b a\nd c"\n'
