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
from synthlang.files.compression import zstd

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
    output = transform(RICH, "--order", "SOV", "--to", "conllu").stdout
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
    assert transform(odd, "--order", "SOV").stdout == f"we {shown} saw\n"
    assert len(transform(odd, "--to", "jsonl").stdout.splitlines()) == 1


def test_other_schemes_are_warned_of_even_when_quiet():
    stderr = transform(GOOD.replace("nsubj", "SBJ").replace("\tobj", "\tOA"), "-q").stderr
    assert "another scheme" in stderr
    assert "No clause was recognised" in stderr


def test_foreign_text_is_warned_of():
    assert (
        "--lang" in transform(conllu("wir/PRP/2/nsubj lesen/VBP/0/root es/PRP/2/obj x/NN/2/obl") * 300).stderr
    )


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
    assert "limit of 1 MB" in transform(b"x" * (3 << 20), fails=True).stderr
    rows = "".join(f"{word}\tw\t_\tX\t_\t_\t0\troot\t_\t_\n" for word in range(1, 100_002))
    assert "limit of 100,000 words" in transform(rows, fails=True).stderr


def test_empty_input_gives_empty_output():
    assert transform("").stdout == ""
