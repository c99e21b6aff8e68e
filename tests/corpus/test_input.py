import bz2
import gzip
import io
import lzma
import re
import zipfile

import conllu as conllu_library
import pytest
from support import SAMPLE, assert_valid, conllu, run

import synthlang
from synthlang.corpus.source import Source
from synthlang.errors import InputError
from synthlang.files.compression import zstd
from synthlang.files.reading import count_lines, read_lines
from synthlang.files.tables import read_table
from synthlang.trees.blocks import conllu_records

CLEAN = SAMPLE.read_text()
GOOD = conllu("we/PRP/2/nsubj saw/VBD/0/root it/PRP/2/obj")
OPTIONS = ("--order", "SOV", "--case", "overt")


def transform(content, *options, fails=False):
    stdin = content.encode() if isinstance(content, str) else content
    return run("transform", *(options or OPTIONS), stdin=stdin, fails=fails)


def zipped(data, names=("corpus",)):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name in names:
            writer.writestr(name, data)
    return archive.getvalue()


def with_rows(change):
    return "\n".join("\t".join(change(row.split("\t"))) if "\t" in row else row for row in CLEAN.split("\n"))


PACKERS = [gzip.compress, lzma.compress, bz2.compress, zstd.compress, zipped]
SAME_AS_CLEAN = {
    "bom": "\ufeff" + CLEAN.replace("\n\n", "\n\n\ufeff"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "no final newline": CLEAN.rstrip(),
    "many blank lines": "\n\n\n" + CLEAN.replace("\n\n", "\n\n\n\n\n"),
    "space-only lines": CLEAN.replace("\n\n", "\n \t\n  \n"),
    "lone comment": "# a licence\n\n" + CLEAN + "# the end\n",
    "spaces for tabs": CLEAN.replace("\t", "  "),
    "trailing tabs": with_rows(lambda c: [*c, ""]),
    "no xpos": with_rows(lambda c: [*c[:4], "_", *c[5:]]),
    "no feats": with_rows(lambda c: [*c[:5], "_", *c[6:]]),
    "penn in upos": with_rows(lambda c: [*c[:3], c[4], "_", "_", *c[6:]]),
    "v1": CLEAN.replace("\tobj", "\tdobj")
    .replace("\troot", "\tROOT")
    .replace("Neg\t5\tadvmod", "Neg\t5\tneg"),
    "plus": "# global.columns = ID HEAD DEPREL FORM LEMMA UPOS FEATS MY:COL\n"
    + with_rows(lambda c: [c[0], c[6], c[7], c[1], c[2], c[3], c[5], "x"]),
    **{f"packed {number}": pack(CLEAN.encode()) for number, pack in enumerate(PACKERS)},
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_same_as_the_clean_file(name):
    assert transform(SAME_AS_CLEAN[name]).stdout == transform(CLEAN).stdout != ""


def test_no_lemmas_tags_or_features():
    bare = with_rows(lambda c: [c[0], c[1], "_", c[3], "_", "_", *c[6:]])
    assert transform(bare, "--order", "SOV").stdout.split("\n")[6] == "which song she do like ?"


def test_reader_agrees_with_the_conllu_library():
    ours = [[(w.form, w.lemma, dict(w.feats), w.deprel) for w in s] for s in synthlang.read(SAMPLE)]
    theirs = [
        [(t["form"], t["lemma"], t["feats"] or {}, t["deprel"]) for t in s]
        for s in conllu_library.parse(CLEAN)
    ]
    assert ours == theirs


@pytest.mark.parametrize("pack", PACKERS)
def test_truncated_archive_is_an_error(pack):
    assert "truncated or damaged" in transform(pack(CLEAN.encode())[:-9], fails=True).stderr


def test_zip_of_two_files_is_refused():
    assert "holds 2 files" in transform(zipped(CLEAN, "ab"), fails=True).stderr


RICH = """# sent_id = a
# text = I don't see it
0.1\t_\t_\t_\t_\t_\t_\t_\t4:dep\t_
1\tI\tI\tPRON\t_\t_\t4\tnsubj\t4:nsubj\tEntity=(1)|Gloss=me
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdo\tdo\tAUX\t_\t_\t4\taux\t4:aux\t_
3\tn't\tnot\tPART\t_\t_\t4\tadvmod\t4:advmod\t_
4\tsee\tsee\tVERB\t_\t_\t0\troot\t0:root\t_
4.1\tsee\t_\t_\t_\t_\t_\t_\t4:conj\tCopyOf=4
5\tit\tit\tPRON\t_\t_\t4\tobj\t4:obj\tSpaceAfter=No

"""


def test_ranges_empty_nodes_and_stale_annotation(tmp_path):
    output = transform(RICH, "--order", "SOV", "--no-controlled", "--to", "conllu").stdout
    assert "# text = i it don't see\n" in output
    assert "\n3-4\tdon't\t" in output
    assert "\t_\tGloss=me|SourceId=1\n" in output
    assert not re.search(r"Entity|CopyOf|SpaceAfter|\d\.1|\d:", output)
    (tmp_path / "out.conllu").write_text(output)
    assert_valid(tmp_path / "out.conllu")


def test_range_goes_once_a_word_changes():
    changed = RICH.replace("do\tdo", "does\tdo")
    assert "-" not in transform(changed, "--to", "conllu").stdout


@pytest.mark.parametrize(
    ("form", "shown"),
    [("_", "_"), ("#", "#"), ("1 000", "1_000"), ("a\u2028b", "a_b"), ("a\x85b", "a_b"), (" ", "_")],
)
def test_odd_words_stay_one_word(form, shown):
    odd = GOOD.replace("\tit\t", f"\t{form}\t", 1)
    assert transform(odd, "--order", "SOV", "--no-controlled").stdout == f"we {shown} saw\n"
    assert len(transform(odd, "--to", "jsonl").stdout.splitlines()) == 1


def test_several_roots_keep_every_word():
    result = transform(conllu("we/PRP/2/nsubj saw/VBD/0/root it/PRP/2/obj ok/UH/0/root"), "--order", "SOV")
    assert result.stdout == "we it saw ok\n"
    assert "1 with several roots" in result.stderr


BROKEN = [
    (GOOD.replace("0\troot", "3\troot"), 6, "cycle"),
    (GOOD.replace("2\tobj", "3\tobj"), 7, "cycle"),
    (GOOD.replace("2\tobj", "19\tobj"), 7, "word 3 has HEAD 19, but the sentence has 3 words"),
    (GOOD.replace("2\tobj", "_\tobj"), 7, "HEAD _"),
    (GOOD.replace("2\tobj", "-1\tobj"), 7, "HEAD -1"),
    (GOOD.replace("root\t_", "root"), 6, "9 tab-separated columns"),
    (GOOD.replace("3\tit", "4\tit"), 7, "expected word id 3"),
    (GOOD.replace("\t", " ").replace("saw saw", "saw"), 6, "spaces for tabs"),
]


@pytest.mark.parametrize(("block", "line", "cause"), BROKEN)
def test_broken_sentence_is_placed_or_kept(tmp_path, block, line, cause):
    path = tmp_path / "in.conllu"
    path.write_text(GOOD + block + GOOD)
    stderr = run("transform", path, fails=True).stderr
    assert f"in.conllu, line {line}: " in stderr
    assert cause in stderr
    kept = run("transform", path, "--order", "SOV", "--on-error", "keep")
    assert kept.stdout == "we it saw\nwe saw it\nwe it saw\n"
    assert "1 passed through" in kept.stderr
    assert block in run("transform", path, "--on-error", "keep", "--to", "conllu").stdout


def test_sentences_with_no_separator_keep_a_line_each():
    joined = GOOD[:-1] + "# sent_id = 2\n" + GOOD + GOOD
    assert "line 5: word ids restart" in transform(joined, fails=True).stderr
    assert (
        transform(joined, "--order", "SOV", "--on-error", "keep").stdout
        == "we saw it\nwe saw it\nwe it saw\n"
    )


def test_invalid_utf8():
    content = GOOD.encode() + GOOD.replace("it", "é").encode("latin-1")
    assert "line 7: invalid UTF-8" in transform(content, fails=True).stderr
    assert transform(content, "--on-error", "keep").stdout == "we saw it\nwe saw \ufffd\n"


def test_line_numbers_hold_far_into_a_file():
    content = (GOOD + "\n \n") * 20_000 + BROKEN[2][0]
    assert "line 120003:" in transform(content, fails=True).stderr


@pytest.mark.parametrize("head_of", [lambda word: word - 1, lambda word: min(word - 1, 1)])
def test_deep_and_wide_sentences(head_of):
    words = " ".join(f"w{word}/VB/{head_of(word)}/ccomp" for word in range(1, 10_001))
    output = transform(conllu(words)).stdout.split()
    assert len(set(output)) == 10_000
    assert output[-1] == "w1"


def test_limits_are_named():
    whole_lines = ("--parser", "none", "--no-split-sentences", "--markup", "none")
    assert "limit of 1 MB" in transform(b"x" * (3 << 20), *whole_lines, fails=True).stderr
    rows = "".join(f"{word}\tw\t_\tX\t_\t_\t0\troot\t_\t_\n" for word in range(1, 100_002))
    assert "limit of 100,000 words" in transform(rows, fails=True).stderr


def test_empty_input_gives_empty_output():
    assert transform("").stdout == ""


ID, TEXT = "# sent_id = a\n", "# text = we saw it\n"
RANGE = "1-2\twesaw" + "\t_" * 8 + "\n"
PLUS = "# global.columns = FORM ID HEAD DEPREL\n"
PLUS_ROWS = "we\t1\t2\tnsubj\nsaw\t2\t0\troot\nit\t3\t2\tobj\n\n"
GAPS = {
    "after comments": ID + TEXT + "\n" + GOOD,
    "between comments": ID + "\n" + TEXT + " \n\n\n" + GOOD,
    "between rows": GOOD.replace("\n", "\n\n"),
    "after a range": RANGE + "\n" + GOOD,
    "in a range": RANGE + GOOD.replace("\n2", "\n\n2"),
    "before an empty node": GOOD + "3.1\tx" + "\t_" * 8 + "\n\n",
    "spaces for tabs": GOOD.replace("\t", " ").replace("\n3", "\n\n3"),
}
NEWLINES = {
    "as a token": GOOD.replace("\n3", "\n3\t\n\t\n\tSPACE\t_SP\t_\t2\tdep\t_\t_\n4"),
    "as the first token": "1\t\n\t\n\tSPACE\t_SP\t_\t2\tdep\t_\t_\n" + GOOD[GOOD.index("2\tsaw") :],
    "in the last token": GOOD.replace("3\tit\t", "3\tit\n\nx\n\ny\t"),
    "in a range": RANGE.replace("wesaw", "we\n\nsaw") + GOOD,
    "in misc": GOOD.replace("_\n3", "Note=a\n\nb\n3"),
    "at the start of misc": GOOD.replace("_\n3", "\n\n_\n3"),
    "after an id": GOOD.replace("3\tit", "3\n\n\tit"),
    "in the text": ID + "# text = we\n\nsaw\n\n1 of them\n" + GOOD,
}


@pytest.mark.parametrize("on_error", ["stop", "keep"])
@pytest.mark.parametrize("name", GAPS)
def test_blank_line_inside_a_sentence_adds_no_line(name, on_error):
    result = transform(GOOD + GAPS[name] + GOOD, "--order", "SOV", "--on-error", on_error)
    assert result.stdout == "we it saw\n" * 3


@pytest.mark.parametrize("name", NEWLINES)
def test_newline_in_a_cell_is_an_error_or_one_line(tmp_path, name):
    path = tmp_path / "in.conllu"
    path.write_text(GOOD + NEWLINES[name] + GOOD)
    assert "columns" in run("transform", path, fails=True).stderr
    options = ("--order", "SOV", "--on-error", "keep")
    first, kept, last = run("transform", path, *options).stdout.splitlines()
    assert first == last == "we it saw"
    assert kept == ("saw it" if name == "as the first token" else "we saw it")
    assert Source(path, on_error="keep").count() == 3
    written = run("transform", path, *options, "--to", "conllu").stdout
    assert written.count("\n\n") == transform(written, *options).stdout.count("\n") == 3


def test_sentences_are_told_apart_by_named_columns():
    gapped = PLUS + ID + "\n" + PLUS_ROWS.replace("\n", "\n\n") + PLUS_ROWS
    assert transform(gapped, "--order", "SOV", "--no-controlled").stdout == "we it saw\n" * 2
    joined = PLUS + PLUS_ROWS[:-1] + PLUS_ROWS
    assert transform(joined, "--on-error", "keep").stdout == "we saw it\n" * 2


@pytest.mark.parametrize("block", [*GAPS.values(), *NEWLINES.values()])
def test_records_do_not_depend_on_where_pieces_end(block):
    data = (GOOD + block + GOOD).encode()
    whole = list(conllu_records([data], "x"))
    assert list(conllu_records(data.splitlines(keepends=True), "x")) == whole
    assert [line for line, _, _ in whole] == [1, 5, 5 + block.count("\n")]


@pytest.mark.parametrize("empty", [ID + "\n" + ID, ID + TEXT + "\n# newpar\n\n" + TEXT, "# text =\n\n"])
def test_empty_sentence_keeps_its_line(empty):
    assert transform(GOOD + empty + GOOD, "--order", "SOV").stdout == "we it saw\n\nwe it saw\n"


def test_error_after_a_blank_line_names_its_own_line():
    assert "line 7:" in transform(ID + "\n\n\n" + BROKEN[2][0], fails=True).stderr


def test_sentence_that_lacks_its_first_word_keeps_its_line():
    content = conllu("go/VB/0/root on/RP/1/advmod") + GOOD + "3\tit\t_\tX\t_\t_\t2\tobj\t_\t_\n\n"
    assert transform(content, "--on-error", "keep").stdout == "go on\nwe saw it\nit\n"


@pytest.mark.parametrize(
    "content", [GOOD + "4\tgo\t_\tX\t_\t_\t0\troot\t_\t_\n", GOOD.replace("_\n\n", "Note=a\n\nb\n")]
)
def test_unclear_blank_line_is_refused_even_when_keeping(content):
    assert "line 5: it is unclear" in transform(content, "--on-error", "keep", fails=True).stderr


@pytest.mark.parametrize("data", [b"a\rb", b"a\rb\r", b"a b\r" * 400_000, b"a\nb\rc\r"], ids=len)
def test_cr_line_ends_are_refused(tmp_path, data):
    (path := tmp_path / "in.txt").write_bytes(data)
    for read in (count_lines, lambda path: list(read_lines(path)), lambda path: Source(path).count()):
        with pytest.raises(InputError, match="carriage return alone"):
            read(path)


def test_stray_cr_is_no_line_end_but_tables_may_use_it(tmp_path):
    (path := tmp_path / "in.txt").write_bytes(b"a\rb\nc\rd")
    assert list(read_lines(path)) == ["a\rb", "c\rd"]
    path.write_bytes(b"a,1\rb,2\r")
    assert read_table(path) == [(1, ["a", "1"]), (2, ["b", "2"])]


def test_columns_declared_in_a_broken_sentence_do_not_reach_the_output():
    written = transform(GOOD + "x\n" + PLUS + GOOD + GOOD, "--on-error", "keep", "--to", "conllu").stdout
    assert (
        transform(written, "--order", "SOV", "--on-error", "keep").stdout
        == "we it saw\nwe saw it\nwe it saw\n"
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["1 a 0", "x b 9", "1 c 0", "1 d 0"], ["a", "b", "c", "d"]),
        (["1 a 0", "3 b 1", "1 c 0"], ["a b", "c"]),
    ],
)
def test_bad_ids_beside_a_blank_line_move_no_line(rows, expected):
    text = "".join("{}\t{}\t_\tX\t_\t_\t{}\tdep\t_\t_\n\n".format(*row.split()) for row in rows)
    assert run("transform", "--on-error", "keep", stdin=text).stdout.splitlines() == expected
