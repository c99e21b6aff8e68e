"""`synthlang find` and `synthlang.find`."""

import os
import pty
import subprocess

import pytest
from support import COMMAND, SAMPLE, conllu, run

import synthlang
from synthlang.errors import InputError, SettingError, SynthlangWarning
from synthlang.syntax.patterns import Pattern

BAKER = "The baker who owns the mill sells bread ."
NETS = "global { text=/.*nets.*/ }"
TWO_IN_A_LINE = """\
# sent_id = 1-1
# text = Ada sleeps.
# line = 1
# line_part = 1/2
1\tAda\tAda\tPROPN\t_\t_\t2\tnsubj\t_\t_
2\tsleeps\tsleep\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No
3\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_

# sent_id = 1-2
# text = Bo can't.
# line = 1
# line_part = 2/2
1\tBo\tBo\tPROPN\t_\t_\t2\tnsubj\t2:nsubj\t_
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
2\tca\tcan\tAUX\t_\t_\t0\troot\t0:root\t_
3\tn't\tnot\tPART\t_\t_\t2\tadvmod\t2:advmod\t_
4\t.\t.\tPUNCT\t_\t_\t2\tpunct\t2:punct\t_

"""
UNPARSED = "# unparsed = over 300 words\n" + conllu("nets/X/0/root galore/X/1/dep")


def test_the_matches_and_the_rest_make_up_the_corpus():
    result = run("find", "relative-clause", SAMPLE)
    assert (result.stdout, result.stderr) == (f"{BAKER}\n", "1 of 12 sentences match\n")
    rest = run("find", "relative-clause", SAMPLE, "--invert").stdout.splitlines()
    assert sorted([*rest, BAKER]) == sorted(" ".join(one.forms) for one in synthlang.read(SAMPLE))
    assert run("find", "relative-clause", SAMPLE, "--count").output == "1\n"
    assert run("find", "relative-clause", SAMPLE, SAMPLE, "--count", "--invert").output == "22\n"


def test_a_sentence_leaves_its_line_and_keeps_its_rows(tmp_path):
    assert run("find", "negation", stdin=TWO_IN_A_LINE).stdout == "Bo can't.\n"
    run("find", "negation", "-o", tmp_path / "found.conllu", stdin=TWO_IN_A_LINE)
    second = TWO_IN_A_LINE.partition("\n\n")[2]
    assert (tmp_path / "found.conllu").read_text() == second.replace("# line_part = 2/2\n", "")
    assert len(run("transform", tmp_path / "found.conllu", "--lang", "en").stdout.splitlines()) == 1


def test_a_pattern_of_text_needs_no_parser(tmp_path):
    text = "Ada mends  nets, daily. Bo sleeps.\n\nNo nets!\n"
    assert run("find", NETS, stdin=text).stdout == "Ada mends  nets, daily.\nNo nets!\n"
    assert run("find", NETS, "--invert", stdin=text).stdout == "Bo sleeps.\n"
    assert (
        "Choose another parser" in run("find", "passive", "--parser", "none", stdin=text, fails=True).stderr
    )
    for name in "ab":
        (tmp_path / f"{name}.jsonl").write_text('{"id": 1, "text": "Bo sleeps. Ada mends nets."}\n')
    blocks = run("find", NETS, tmp_path, "--parser", "none", "--to", "conllu").stdout
    assert [row for row in blocks.splitlines() if row.startswith(("# sent_id", "# record"))] == [
        "# sent_id = 1:1-2",
        "# sent_id = 2:1-2",
    ]
    assert "it has no trees" in run("find", "passive", "--invert", stdin=blocks, fails=True).stderr


def test_a_sentence_with_no_tree_is_not_said_to_lack_a_construction():
    with pytest.warns(SynthlangWarning, match=r"left out: 1 \(over 300 words: 1\)"):
        assert run("find", "negation", "--invert", stdin=TWO_IN_A_LINE + UNPARSED).stdout == "Ada sleeps.\n"
    assert run("find", NETS, stdin=TWO_IN_A_LINE + UNPARSED).stdout == "nets galore\n"


def test_a_label_that_never_occurs_is_named(tmp_path):
    result = run("find", "X -[nsbj]-> Y", SAMPLE, "--invert", "-o", tmp_path / "rest.txt", fails=True)
    assert "'nsbj' never occurs" in result.stderr
    assert "'nsubj'" in result.stderr
    assert not list(tmp_path.iterdir())
    with pytest.warns(SynthlangWarning, match="'nsbj' never occurs"):
        assert run("find", "X -[iobj|nsbj]-> Y", SAMPLE, "--count").stdout == "1\n"
    with pytest.raises(InputError, match="'Numbr' never occurs"):
        list(synthlang.find("X [Numbr=Plur]", synthlang.read(SAMPLE)))
    assert run("find", "aann", SAMPLE, "--count").output == "0\n"


def test_workers_change_nothing():
    job = "find", "X -[obj]-> Y", SAMPLE, "--to", "conllu"
    assert run(*job, "--workers", 2, "--chunk-size", 2).output == run(*job, "--workers", 1).output


def test_only_a_terminal_gets_colour_and_it_gets_no_escape_of_the_corpus(tmp_path):
    (path := tmp_path / "in.conllu").write_text(
        conllu("\x1b[2J/NOUN/2/nsubj sleeps/VERB/0/root well/ADV/2/advmod")
    )
    assert run("find", "X -[nsubj]-> Y", path).stdout == "\x1b[2J sleeps well\n"
    reader, terminal = pty.openpty()
    subprocess.run([*COMMAND, "find", "X -[nsubj]-> Y", path, "-q"], stdout=terminal, check=True)
    assert os.read(reader, 1000) == b"\x1b[34m\\x1b[2J\x1b[0m \x1b[31msleeps\x1b[0m well\r\n"
    os.close(reader)
    os.close(terminal)


def test_python_gives_the_words_and_transform_takes_the_result(tmp_path):
    (found,) = synthlang.find("relative-clause", synthlang.read(SAMPLE))
    assert (found.index, found.text) == (5, BAKER)
    assert [{name: word.form for name, word in match.items()} for match in found.matches] == [
        {"X": "owns", "Y": "baker"}
    ]
    (path := tmp_path / "in.conllu").write_text(TWO_IN_A_LINE)
    both = synthlang.find("X -[nsubj]-> Y", synthlang.read(path))
    assert len(list(synthlang.transform(both, synthlang.Language(lang="en")))) == 2


def test_options_that_would_mislead_are_refused(tmp_path):
    assert (
        "only text or conllu" in run("find", "passive", SAMPLE, "-o", tmp_path / "a.jsonl", fails=True).stderr
    )
    assert "no effect" in run("find", "passive", SAMPLE, "--count", "--to", "conllu", fails=True).stderr
    assert "pp-on-subject  " in run("find", "--list").stdout


@pytest.mark.parametrize("size", [1, 2, 100])
def test_a_document_starts_at_its_first_selected_sentence(size):
    hit, miss = (conllu(f"Ada/PROPN/2/nsubj {verb}/VERB/0/root") for verb in ("sleeps", "sings"))
    a, b, c, d = (f"# newdoc id = {name}\n" for name in "abcd")
    corpus = a + miss + miss + hit + hit + b + miss + c + hit + d + miss + hit
    options = "--to", "conllu", "--chunk-size", size, "--workers", 1
    assert run("find", "X [form=sleeps]", *options, stdin=corpus).stdout == a + hit + hit + c + hit + d + hit


def test_the_named_constructions_are_refused_outside_english(tmp_path):
    assert "written for English" in run("find", "negation", SAMPLE, "--lang", "de", fails=True).stderr
    russian = conllu("Мама/NOUN/2/nsubj мыла/VERB/0/root раму/NOUN/2/obj")
    assert "does not look like English" in run("find", "negation", stdin=russian, fails=True).stderr
    assert run("find", "* -[obj]-> X", "--count", stdin=russian).output == "1\n"
    with pytest.raises(SettingError, match="written for English"):
        synthlang.find("passive or aann", [], lang="de")
    with pytest.raises(SettingError, match="written for English"):
        synthlang.Language(rules=[{"rule": "drop", "where": "negation"}], lang="de")
    (family := tmp_path / "family.toml").write_text(
        f"source = '{SAMPLE}'\nlanguages = ['original']\nparser.lang = 'de'\ntraining.n.remove = 'negation'"
    )
    assert "written for English" in run("build", family, "-o", tmp_path / "out", fails=True).stderr


def test_a_pattern_that_matches_nothing_gets_a_hint():
    with pytest.warns(SynthlangWarning, match="must match whole"):
        assert run("find", "global { text=/the/ }", SAMPLE, "--invert", "--count").stdout == "12\n"


def test_forms_are_left_to_the_parser_so_that_find_agrees_with_build():
    assert Pattern("global { form=/.* n't .*/ }").needs_words
    assert not Pattern(NETS).needs_words
