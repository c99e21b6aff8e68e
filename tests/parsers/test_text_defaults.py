"""Raw text with no flags: sentences, wrapping, apostrophes and markup. The cases are model-written."""

import json
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import COMMAND, ROOT, SAMPLE, assert_valid, lines, run

import synthlang
from synthlang.corpus import chunks
from synthlang.corpus.saved_parses import _Checkpoint
from synthlang.files import patterns
from synthlang.files.reading import read_lines

CASES = ROOT / "tests" / "cases" / "text"
NONE = ("--parser", "none", "-q")
REVERSED = (*NONE, "--language", "reverse-full")
SOV = ("--parser", "spacy", "--language", "sov", "-q")
WRAPPED = (CASES / "hard-wrap.txt").read_text()
pytestmark = pytest.mark.filterwarnings("error::synthlang.SynthlangWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def transformed(text, *flags):
    return run("transform", *flags, stdin=text).stdout


def backwards(text, *flags):
    return transformed(text, *REVERSED, *flags).replace("R ", "").replace(" R", "")


def test_sentences_are_split_unless_asked_not_to():
    assert backwards("One two. Three four!\n") == ". two one ! four three\n"
    assert backwards("One two. Three four!\n", "--no-split-sentences") == "! four three . two one\n"
    assert backwards("One two.--Three four\n") == "-- . two one four three\n"
    assert backwards("one two . three four .\n") == ". two one . four three\n"


def test_spacy_splits_at_every_plain_stop_and_only_at_a_mark(spacy_model):
    texts = {
        "He had a dog. Dog and cat. Had he? No. Mr. Lee saw it.": 5,
        'Is it he?--She is here.--"So am I." We know;--go.': 4,
        '"A long time, indeed!" interposed Mrs. Jennings.': 1,
        "A man in a blue shirt is standing on a ladder a woman is cleaning a window": 1,
    }
    assert {text: len(list(synthlang.parse([text], parser="spacy"))) for text in texts} == texts


def test_python_splits_too(spacy_model):
    sov = synthlang.Language("SOV")
    two, one = sov(["We saw the dog. The dog saw a cat.", "We saw it."], parser="spacy")
    assert (two.text, len(two.sentences)) == ("we the dog saw . the dog a cat saw .", 2)
    assert (one.text, one.drawn_order) == ("we it saw .", "SOV")


def test_transform_gives_one_result_for_each_line():
    texts, language = ["A b. C d.", "E f", "", "B:\tG"], synthlang.Language(agreement="keep")
    outs = list(synthlang.transform(synthlang.parse(texts, parser="none"), language))
    assert [out.text for out in outs] == ["a b . c d .", "e f", "", "B:\tg"]
    assert [len(passage.sentences) for passage in synthlang.join(outs)] == [2, 1, 1, 1]


def test_no_parser_runs_past_a_plain_stop(data):
    text = "The dog chased the cat. The cat bit Tom. He saw Mr. Lee at Acme Corp. Headquarters."
    found = synthlang.parse([text], model_dir=data / "stanza")
    assert [sentence.forms[0] for sentence in found][:3] == ["The", "The", "He"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She saw him.[1] He saw her.[2]", "she he saw . [1] he she saw . [2]"),
        ("She saw him.² He saw her.<ref>x</ref>", "she he saw . ² he she saw . <ref>x</ref>"),
        ("She _likes_ <b>him</b>.", "she <b>he</b> _like_ ."),
        ("__label__0 We saw the dog.", "__label__0 we the dog saw ."),
        ("She DOESN'T like it.", "she it do not like ."),
        ("we can 't see it .", "we it can not see ."),
    ],
)
def test_marks_beside_a_word_do_not_hide_it(spacy_model, text, expected):
    assert transformed(f"{text}\n", *SOV) == f"{expected}\n"


def test_parallel_text_is_refused_by_name():
    assert "|||" in run("transform", *NONE, stdin="we run ||| nous courons\n", fails=True).stderr


def test_a_long_sentence_is_cut_at_its_strongest_marks(spacy_model):
    text = "The dog saw the cat, the cat saw the rat; the man saw nothing.\n"
    blocks = run("parse", *SOV[:2], "--max-words", 12, stdin=text).stdout
    assert [line for line in blocks.splitlines() if line.startswith("# text = ")] == [
        "# text = The dog saw the cat, the cat saw the rat;",
        "# text = the man saw nothing.",
    ]
    expected = "the dog the cat saw , the cat the rat saw ; the man nothing saw .\n"
    assert transformed(text, *SOV, "--max-words", 7) == expected


def test_a_sentence_with_no_tree_stops_the_run(spacy_model):
    Path("a.txt").write_text("We ran.\nThe big dog saw the small cat\n")
    short = ("--parser", "spacy", "--max-words", 4)
    run("parse", "a.txt", *short, "-o", "a.conllu")
    assert "a.txt, line 2" in run("transform", "a.txt", *short, "-o", "out", fails=True).stderr
    assert "--on-error keep" in run("transform", "a.conllu", "-o", "out", fails=True).stderr
    assert not Path("out").exists()
    for source in (("a.txt", *short), ("a.conllu",)):
        assert run("transform", *source, "--on-error", "keep").stdout.endswith(
            "The big dog saw the small cat\n"
        )
    sov, text = synthlang.Language("SOV"), "The big dog saw it"
    with pytest.raises(synthlang.InputError, match="no tree"):
        sov(text, parser="spacy", max_words=4)
    with pytest.raises(synthlang.InputError, match="no tree"):
        list(synthlang.transform(synthlang.read("a.conllu"), sov))
    assert sov(text, parser="spacy", max_words=4, on_error="keep").text == text
    assert len(list(synthlang.transform(synthlang.read("a.conllu"), sov, on_error="keep"))) == 2


def test_parse_refuses_foreign_text_unless_its_language_is_named(spacy_model):
    text = "Собака видит кошку во дворе.\n"
    assert "--lang" in run("parse", *SOV[:2], stdin=text, fails=True).stderr
    with pytest.raises(synthlang.InputError, match="not look like English"):
        list(synthlang.parse([text], parser="spacy"))
    for flags in (NONE, (*SOV[:2], "--lang", "en")):
        assert "кошку" in run("parse", *flags, stdin=text).stdout


@pytest.mark.parametrize("version", [1, 2])
def test_a_checkpoint_of_the_last_release_resumes_with_its_markup(tmp_path, version):
    folder = shutil.copytree(ROOT / f"tests/formats/checkpoint-{version}", tmp_path / "checkpoint")
    record = json.loads((folder / "checkpoint.json").read_text())
    settings = record["settings"] | {"markup": "new"}
    with (folder / "blocks.conllu").open("a+b") as blocks:
        assert _Checkpoint(folder, record["settings"], blocks).tally.sentences == 3
        with pytest.raises(
            synthlang.SynthlangError, match="--markup none" if version == 1 else "markup changed"
        ):
            _Checkpoint(folder, settings, blocks)
        if version == 1:
            record["settings"]["markup"] = "old"
            (folder / "checkpoint.json").write_text(json.dumps(record))
            assert _Checkpoint(folder, settings, blocks).tally.sentences == 3


def test_a_wrapped_file_is_refused_or_unwrapped():
    assert "--unwrap" in run("transform", CASES / "hard-wrap.txt", *NONE, fails=True).stderr
    with (CASES / "hard-wrap.txt").open() as file, pytest.raises(synthlang.InputError, match="wrapped"):
        list(synthlang.parse(file, parser="none"))
    paragraphs = "".join(" ".join(paragraph.split()) + "\n" for paragraph in WRAPPED.split("\n\n"))
    for text in (WRAPPED, WRAPPED.replace("\n\n", "\n"), WRAPPED.replace("\n", "\r\n")):
        assert transformed(text, *REVERSED, "--unwrap") == transformed(paragraphs, *REVERSED)
    assert transformed(WRAPPED, *NONE, "--no-unwrap").count("\n") == WRAPPED.count("\n")


@pytest.mark.parametrize(
    "line",
    [
        "A man in a blue shirt stands on a tall ladder",
        "the man in the blue shirt stands on the ladder",
        "the man in the blue shirt stands on the ladder .",
    ],
)
def test_captions_and_lower_case_lines_are_not_wrapped(line):
    assert transformed(f"{line}\n" * 20, *NONE).count("\n") == 20


def test_in_a_record_only_the_breaks_of_wrapping_become_spaces():
    made = json.loads(backwards(json.dumps({"text": f"The miller\n{WRAPPED}"})))["text"].split("\n")
    assert [line[:11] for line in made] == ["miller the", ". him with ", "", ". fire a li", ""]


@pytest.mark.parametrize("mark", ["’", "ʼ", "&#39;"])
def test_typographic_apostrophes_are_parsed_as_plain_ones(spacy_model, mark):
    plain, flags = (CASES / "apostrophes.txt").read_text().replace("’", "'"), (*SOV[:3], "sov+overt", "-q")
    text = plain.replace("'", mark)
    made = transformed(text, *flags)
    assert made.startswith("they.nsubj.pl it.dobj.sg do not like.dobj.sg.nsubj.pl .\n")
    assert f"neighbour {mark}s" in made
    assert made.replace(mark, "'") == transformed(plain, *flags)


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (
            "end-token.txt",
            "the goat the hat ate .\n<|endoftext|>\na girl a shell found . <|endoftext|> the boy his kite "
            "lost .\nthe frog a fly saw . <|endoftext|>\n",
        ),
        (
            "speakers.train",
            "A:\twe the old truck sold .\nB:\tmy brother a boat want .\nA:\tyou a trailer need .\n"
            "B:\the engines repair .\n",
        ),
    ],
)
def test_markup_needs_no_flag(spacy_model, case, expected):
    assert run("transform", CASES / case, *SOV).stdout == expected


def test_a_separator_is_one_id(small_bert):
    language = synthlang.Language(tokenizer=small_bert, agreement="keep")
    the, dogs, end = *language.subwords.encode("the dogs"), language.subwords.end
    made = language(["The dogs[SEP]the dogs [SEP]", "[SEP]"], parser="none")
    assert [passage.ids for passage in made] == [[the, dogs, end] * 2, [end]]


def test_chat_codes_stay_whole_and_final_ones_last(spacy_model):
    made = run("transform", CASES / "codes.cha", *SOV).stdout.splitlines()
    assert made[0] == "*CHI:\ti (th)at spoon want ."
    assert made[1] == "*MOT:\t<you hold> [/] you the cup hold ."
    assert made[2].endswith(" +...")
    assert made[3:] == ["*CHI:\tfly . [+ IMIT]", "*MOT:\tyou the sock found . \x151200_2950\x15"]


@pytest.mark.parametrize("flags", [(), ("--markup", "childes")])
def test_a_protected_span_is_one_word(flags):
    assert (
        backwards((CASES / "spaced-note.cha").read_text().replace("[+ IMIT]", ""), *flags).split("\n")[0]
        == "*MOT:\t. now [=! raises her voice] down it put"
    )
    assert run("transform", CASES / "spaced-note.cha", *REVERSED, *flags).stdout.endswith(" [+ IMIT]\n")


def test_continued_tiers_stay_chat(spacy_model):
    source = lines(CASES / "wrapped-tiers.cha")
    run("transform", CASES / "wrapped-tiers.cha", *SOV, "-o", "a.cha", "--alignments", "a.align")
    utterance = ["*MOT:\tthe rabbit the carrot that you put in", "\tthe red bucket want ."]
    assert lines(Path("a.cha")) == [*source[:4], *utterance, *source[6:]]
    assert [bool(line) for line in lines(Path("a.align"))] == [at == 4 for at in range(len(source))]
    run("parse", CASES / "wrapped-tiers.cha", *SOV[:2], "-o", "a.conllu")
    assert_valid("a.conllu")
    assert run("transform", "a.conllu", *SOV[2:]).stdout == Path("a.cha").read_text()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The <unk> cost 3 @.@ 5 un@@ its", "un@@ its 3 @.@ 5 cost <unk> the"),
        ("I <i>like</i> it<br />we go", "it <i>like</i> i <br /> go we"),
        ("caf&eacute; &amp; bar&nbsp;now", "now bar &amp; caf&eacute;"),
        ("## A Title", "## A Title"),
        ("# 8 runs.", ". runs 8 #"),
        ("a < b > c [d e]", "] e d [ c > b < a"),
    ],
)
def test_what_is_markup_and_what_is_prose(text, expected):
    assert backwards(f"{text}\n") == f"{expected}\n"


def test_markup_can_be_turned_off():
    assert backwards("B:\tWe go <unk>\n", "--markup", "none") == "<unk> go we : b\n"


def test_subtitles_are_refused_by_name():
    cue = "1\n00:00:01,000 --> 00:00:03,000\n<i>We sold the truck.</i>\n\n"
    assert "subtitles" in run("transform", *NONE, stdin=cue, fails=True).stderr


@pytest.mark.parametrize(
    "flag", [("--markup", "moses"), ("--protect", "a"), ("--unwrap",), ("--model", "a"), ("--max-words", "9")]
)
def test_an_option_for_raw_text_is_an_error_on_a_parse(flag):
    for command in (["transform"], ["transform", "-o", "folder/"], ["show"], ["pairs"]):
        assert f"{flag[0]} has no effect" in run(*command, SAMPLE, *flag, fails=True).stderr
    assert "has no effect" in run("transform", *flag, stdin=SAMPLE.read_bytes(), fails=True).stderr


def test_an_option_that_asks_for_no_other_parse_is_accepted():
    flags = "--parser spacy --model-dir nowhere --pretokenized --no-split-sentences --no-unwrap --markup none"
    assert run("transform", SAMPLE, *flags.split()).stdout == run("transform", SAMPLE).stdout


def test_one_raw_input_is_enough_for_an_option_for_raw_text():
    Path("a.txt").write_text("(DE) We run.\n")
    run("transform", SAMPLE, "a.txt", *NONE, "--markup", "europarl", "-o", "out")
    assert Path("out/a.txt").read_text() == "(DE) we run .\n"


def test_a_family_s_markup_needs_some_raw_split():
    Path("a.txt").write_text("(DE) We run.\n")
    start = '[parser]\nname = "none"\nmarkup = "europarl"\n[languages]\nplain = "original"\n[splits]\n'
    Path("mixed.toml").write_text(f"{start}train.source = 'a.txt'\ntest.source = '{SAMPLE}'\n")
    Path("parsed.toml").write_text(f"{start}train.source = '{SAMPLE}'\n")
    run("build", "mixed.toml", "-o", "out")
    assert [path.read_text() for path in Path("out").rglob("train.src")] == ["(DE) we run .\n"]
    assert "--markup has no effect" in run("build", "parsed.toml", "-o", "other", fails=True).stderr


def test_with_no_parser_marks_are_words_unless_pretokenized():
    text = 'Mr. Li (who\'s 3.5) paid 3,000—"well-known"... see a.org/b, then.\n'
    words = 'mr. li ( who\'s 3.5 ) paid 3,000 — " well-known " ... see a.org/b , then .\n'
    assert transformed(text, *NONE) == words
    assert transformed(text, *NONE, "--pretokenized") == text.lower()
    assert transformed(text, *NONE, "--spacing", "natural", "--casing", "keep") == text


PIECES = (
    "Ab cd. ’s “ &quot; &nbsp; &eacute; @-@ <unk> e@@ <i> </i> <br> (a)b [+ x] *A:\t \t \n \xa0 — 。".split(
        " "
    )
)


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, *" " * 6])).map("".join))
def test_no_mixture_of_markup_loses_text_or_its_tree(text):
    def letters(text):
        return sorted("".join(text.replace("&nbsp;", "").split()))

    made = synthlang.Language("shuffle", casing="keep")(text, parser="none").text
    assert letters(made) == letters(text)


def test_a_slow_pattern_is_refused_by_name(monkeypatch):
    markup = ("--markup", CASES / "slow-pattern.toml")
    stderr = run("transform", CASES / "slow-pattern.txt", *markup, *NONE, fails=True).stderr
    assert "slow-pattern.toml, line 1" in stderr and r"'(\w+ ?)+: ' is too slow" in stderr
    monkeypatch.setattr(patterns, "_SECONDS", 0.05)
    slow, word = "(a|a|aa)+[bc]", "a" * 60
    assert slow in run("transform", "--protect", slow, *NONE, stdin=f"{word}\n", fails=True).stderr
    Path("g.scfg").write_text(f"%sides en fr\n%spell fr le -> l before {slow}\nS -> 'x' <=> 'le' '{word}'\n")
    with pytest.raises(synthlang.SynthlangError, match="too slow"):
        [derivation.text("fr") for derivation in synthlang.Grammar.load("g.scfg").enumerate()]


def test_columns_and_missing_values_keep_their_places():
    import datasets
    import pandas

    texts, language = ["A b. C d.", None, "E f"], synthlang.Language(rules=["even-odd"])
    table = datasets.Dataset.from_dict({"text": texts})
    series = pandas.Series(texts, index=[7, 3, 5])
    for column in (texts, series, series.astype("string"), table["text"], table.data["text"]):
        assert [out.text for out in language(column, parser="none")] == ["a . b c . d", "", "e f"]
    assert series.map(lambda text: language(text, parser="none").text).tolist() == ["a . b c . d", "", "e f"]
    for column in (texts, series, table["text"]):
        assert [len(sentence) for sentence in synthlang.parse(column, parser="none")] == [3, 3, 0, 2]
    for whole in (table, series.to_frame()):
        with pytest.raises(TypeError, match="one column"):
            language(whole, parser="none")
        with pytest.raises(TypeError, match="one column"):
            synthlang.parse(whole, parser="none")


def test_a_long_line_gives_the_same_bytes_in_sections(monkeypatch):
    text = "One two three. <unk> four, five! <|endoftext|>Six seven.\n\n = Eight = \n" * 700
    Path("a.jsonl").write_text(
        "".join(json.dumps({"a": own, "b": "x y."}) + "\n" for own in ("A b.", text, ""))
    )
    source = ("a.jsonl", "--field", "a", "--field", "b", *NONE, "--workers", 1)

    def outputs():
        run("parse", *source, "-o", "a.conllu")
        jobs = (source, (*source, "--spacing", "natural"), (*source, "--to", "conllu"), ("a.conllu", *NONE))
        return [run("transform", *job, "--order", "shuffle").stdout for job in jobs]

    whole = outputs()
    monkeypatch.setattr(chunks, "_LONG_LINE_BYTES", 30_000)
    monkeypatch.setattr(chunks, "BATCH_BYTES", 30_000)
    monkeypatch.setattr(chunks, "_LONG_LINE_SENTENCES", 100)
    assert [made == expected for made, expected in zip(outputs(), whole)] == [True] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
def test_a_record_of_ten_megabytes_fits_in_700():
    sentence = "The miller gave a tired pedlar some bread, and asked nothing about the road or the pack. "
    times = 10_000_000 // len(sentence) + 1
    Path("a.jsonl").write_text(json.dumps({"text": sentence * times}))
    capped = ["sh", "-c", 'ulimit -v 700000 && exec "$@"', "sh", *COMMAND]
    subprocess.run([*capped, "transform", "a.jsonl", *NONE, "-o", "b.jsonl"], check=True)
    expected = sentence.lower().replace(",", " ,").replace(".", " .")
    assert json.loads(Path("b.jsonl").read_text())["text"] + " " == expected * times


def test_a_treebank_keeps_its_limit_on_a_line():
    for start in ("", "# sent_id = 1\n"):
        text = f"{start}# text = {'x' * (2 << 20)}\n1\tx\tx\tX\t_\t_\t0\troot\t_\t_\n"
        assert "limit of 1 MB" in run("transform", "--from", "conllu", stdin=text, fails=True).stderr


def test_ordinary_files_are_neither_wrapped_nor_markup(data):
    for name in ("multi30k/test.en.gz", "europarl/en.txt.xz", "released/challenge/random-overt.txt.xz"):
        text = "".join(f"{line}\n" for line in list(read_lines(data / name))[:1000])
        assert " 0 passed through" in run("transform", "--parser", "none", stdin=text).stderr
    story = json.loads(next(read_lines(data / "stories/stories.jsonl.xz")))["text"]
    wrapped = "\n".join(textwrap.fill(line, 70, break_on_hyphens=False) for line in story.split("\n"))
    assert "--unwrap" in run("transform", *NONE, stdin=wrapped, fails=True).stderr
