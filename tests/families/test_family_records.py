"""Families from records, documents and folders, and what is written beside their text."""

import datetime
import json

import pytest
from support import SAMPLE, assert_valid, conllu, lines, run

import synthlang
from synthlang.errors import SynthlangWarning


def mirror(out, draws):
    out.order = out.order[::-1]


mirror.needs_tree = False
REVERSE = {
    "languages": {"back": synthlang.Language(rules=[mirror], casing="keep")},
    "parser": {"name": "none"},
}
SOV = {"languages": {"sov": {"order": "SOV"}}}
RECORDS = [
    {"id": n, "book": f"b{n % 6}", "text": f"a{n} b c\nd e{' f' * (n % 3)}", "more": {"fr": f"un\n{n}"}}
    for n in range(1, 25)
]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "in.jsonl", *map(json.dumps, RECORDS))
    return tmp_path


def write(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{row}\n" for row in rows))


def numbers(here, name):
    return list(map(int, lines(here / f"out/lines/{name}.txt")))


def rows(path):
    return list(map(json.loads, lines(path)))


def backwards(text):
    return "\n".join(" ".join(line.split()[::-1]) for line in text.split("\n"))


def test_records_keep_their_fields_and_newlines_in_the_export(here):
    from datasets import load_dataset

    manifest = synthlang.build(
        {"source": "in.jsonl", "held_out": {"test": 4}, "duplicates": "keep"} | REVERSE, "out"
    )
    expected = [RECORDS[n - 1] | {"text": backwards(RECORDS[n - 1]["text"])} for n in numbers(here, "test")]
    assert lines(here / "out/back/seed0/mono/all/test.src") == [
        r["text"].replace("\n", " ") for r in expected
    ]
    (here / "in.jsonl").unlink()
    folder = synthlang.export("out", "huggingface")
    assert load_dataset(str(folder), cache_dir=here / "cache")["test"].to_list() == expected
    signature = manifest["corpora"]["back/seed0/mono/all"]["signature"]
    assert signature.endswith("|parser:none")
    assert f"`back_seed0_mono_all`: `{signature}`" in (folder / "README.md").read_text()


@pytest.mark.parametrize(("side", "ours", "theirs"), [("source", "src", "tgt"), ("target", "tgt", "src")])
def test_a_target_from_the_same_records_on_either_side(here, side, ours, theirs):
    family = {"source": "in.jsonl", "targets": {"fr": {"path": "in.jsonl", "field": "more.fr"}}} | REVERSE
    synthlang.build(family, "out")
    synthlang.build(family | {"synthetic_side": side}, "out")
    corpus = here / "out/back/seed0/fr/all"
    assert (lines(corpus / f"train.{ours}")[2], lines(corpus / f"train.{theirs}")[2]) == (
        "c b a3 e d",
        "un 3",
    )
    pair = {ours: "c b a3\ne d", theirs: "un\n3"}
    exported = rows(synthlang.export("out", "huggingface") / "back/seed0/fr/all/train.jsonl")
    assert exported[2] == {"id": 3, "book": "b3", "more": {}, "translation": pair}


def test_another_field_of_the_same_file_is_parsed_anew(here):
    write(here / "in.tsv", "a b\tc d", "e f\tg h")
    for source, target, expected in (
        (1, 2, ["b a", "f e", "c d", "g h"]),
        (2, 1, ["d c", "h g", "a b", "e f"]),
    ):
        sides = {
            "source": {"path": "in.tsv", "field": source},
            "targets": {"x": {"path": "in.tsv", "field": target}},
        }
        synthlang.build(sides | REVERSE, "out")
        corpus = here / "out/back/seed0/x/all"
        assert lines(corpus / "train.src") + lines(corpus / "train.tgt") == expected


def test_parquet_values_that_json_lacks(here):
    import pyarrow.parquet

    record = {"body": "a b", "day": datetime.date(2020, 1, 2), "raw": b"\xff"}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([record]), here / "in.parquet")
    synthlang.build({"source": {"path": "in.parquet", "field": "body"}} | REVERSE, "out")
    found = rows(here / "out/back/seed0/mono/all/train.records.jsonl")
    assert found == [{"body": "b a", "day": "2020-01-02", "raw": "/w=="}]


def test_a_record_of_over_a_megabyte(here):
    text = "\n".join([f"{'a' * 5000} b"] * 250)
    write(here / "in.jsonl", json.dumps({"text": text}))
    synthlang.build({"source": "in.jsonl", "annotations": ["trees"]} | REVERSE, "out")
    exported = synthlang.export("out", "huggingface") / "back/seed0/mono/all/train.jsonl"
    assert rows(exported) == [{"text": backwards(text)}]


def test_each_file_of_a_folder_gives_what_it_gives_alone(here):
    for name in "abc":
        write(here / f"en/{name}.conllu", SAMPLE.read_text())
        write(here / f"fr/{name}.txt", *(f"{name} {n}" for n in range(12)))
    family = {"source": "en", "targets": {"fr": "fr"}, "languages": {"any": {"order": "random"}}}
    manifest = synthlang.build(family, "out")
    alone = run("transform", SAMPLE, "--order", "random").stdout.splitlines()
    assert lines(here / "out/any/seed0/fr/all/train.src") == alone * 3
    assert lines(here / "out/any/seed0/fr/all/train.tgt")[12] == "b 0"
    assert manifest["sources"]["train"]["lines"] == {f"../en/{name}.conllu": 12 for name in "abc"}

    synthlang.build(family | {"held_out": {"test": 1, "whole": "files"}, "duplicates": "keep"}, "out")
    assert len({line[0] for line in lines(here / "out/any/seed0/fr/all/test.tgt")}) == 1
    assert len(numbers(here, "test")) == 12

    write(here / "family.toml", 'source = "en"', 'languages = ["svo", "sov"]')
    assert "36" in run("check", "family.toml").stdout
    with pytest.raises(synthlang.SynthlangError, match="would read it as input"):
        synthlang.build(family, "en/out")
    (here / "fr/c.txt").rename(here / "fr/d.txt")
    with pytest.raises(synthlang.SynthlangError, match="their names differ"):
        synthlang.build(family, "out")
    write(here / "en/notes.txt", "Some notes.")
    with pytest.raises(synthlang.SynthlangError, match="its format is"):
        synthlang.build({"source": "en"} | SOV, "out")


def test_documents_stay_whole_unless_lines_are_asked_for(here):
    blocks = [f"{block}\n" for block in SAMPLE.read_text().strip().split("\n\n") * 5]
    write(here / "in.conllu", *("# newdoc\n" * (n % 5 == 0) + block for n, block in enumerate(blocks)))
    family = {"source": "in.conllu", "sizes": [7], "duplicates": "keep"} | SOV
    synthlang.build(family | {"held_out": {"valid": 3, "test": 6, "whole": "lines"}}, "out")
    # As release 0.1.0 dealt them.
    assert numbers(here, "valid") == [31, 32, 58]
    manifest = synthlang.build(family | {"held_out": {"valid": 3, "test": 6}}, "out")
    assert manifest["whole"] == "documents"
    assert manifest["counts"] == {"valid": 5, "test": 10, "train-7": 7, "train-all": 45}
    documents = [{(n - 1) // 5 for n in numbers(here, name)} for name in ("valid", "test", "train-all")]
    assert list(map(len, documents)) == [1, 2, 9]


def test_records_that_share_a_field_are_one_document(here):
    synthlang.build(
        {"source": "in.jsonl", "held_out": {"test": 5, "whole": {"field": "book"}}} | REVERSE, "out"
    )
    test, train = ({RECORDS[n - 1]["book"] for n in numbers(here, name)} for name in ("test", "train-all"))
    assert (len(test), len(train), test & train) == (2, 4, set())


def test_sizes_in_words(here):
    manifest = synthlang.build({"source": "in.jsonl", "sizes": {"words": [100, 30]}} | REVERSE, "out")
    for size in (30, 100):
        words = (here / f"out/back/seed0/mono/{size}-words/train.src").read_text().split()
        assert size - 7 < len(words) == manifest["words"][f"train-{size}-words"] <= size
    assert set(numbers(here, "train-30-words")) < set(numbers(here, "train-100-words"))


def test_trees_and_alignments_are_those_of_transform(here):
    family = {"source": SAMPLE, "held_out": {"test": 3}} | SOV
    synthlang.build(family | {"annotations": ["trees", "alignments"]}, "out")
    outs = list(synthlang.transform(synthlang.read(SAMPLE), synthlang.Language("SOV")))
    chosen, corpus = [outs[n - 1] for n in numbers(here, "test")], here / "out/sov/seed0/mono/all"
    assert (corpus / "test.conllu").read_text() == "".join(out.to_conllu() for out in chosen)
    assert lines(corpus / "test.align") == [out.to_pharaoh() for out in chosen]
    assert_valid(corpus / "train.conllu")
    synthlang.build(family, "out")
    assert sorted(path.name for path in corpus.iterdir()) == ["test.src", "train.src"]


def linked(here, links, language, **keys):
    """Three tokens of the text are five words of its tree."""
    tree = conllu("Ann/PROPN/2/nsubj saw/VERB/0/root Tom/PROPN/2/obj 's/PART/3/case ./PUNCT/2/punct")
    write(here / "in.conllu", f"# text = Ann saw Tom's.\n{tree}")
    write(here / "fr.txt", "Ann voit celui-là")
    write(here / "links.txt", links)
    side = keys.pop("synthetic_side", "source")
    targets = {"fr": {"path": "fr.txt", "links": "links.txt", **keys}}
    family = {"source": "in.conllu", "targets": targets, "synthetic_side": side, "languages": {"x": language}}
    synthlang.build(family, "out")
    return lines(here / "out/x/seed0/fr/all/train.links")[0]


def test_links_follow_the_words_of_their_tokens(here):
    sov = {"order": "SOV"}
    assert linked(here, "0-0 1-1 2-2", sov) == "0-0 1-2 2-2 3-1 4-2"
    assert lines(here / "out/x/seed0/fr/all/train.src") == ["ann tom 's saw ."]
    assert linked(here, "0-0 1-1 2-2", sov, synthetic_side="target") == "0-0 1-3 2-1 2-2 2-4"
    assert linked(here, "0-0 1-1 2-2", sov, links_count="words") == "0-0 1-2 3-1"
    assert linked(here, "0-0 1-1", sov | {"spacing": "natural"}) == "0-0 2-1"
    assert lines(here / "out/x/seed0/fr/all/train.src") == ["ann tom's saw."]


def test_links_of_a_token_that_is_spelt_unlike_its_words(here):
    tree = conllu("Il/PRON/2/nsubj parle/VERB/0/root de/ADP/5/case le/DET/5/det chat/NOUN/2/obj")
    contracted = tree.replace("3\tde", "3-4\tdu" + "\t_" * 8 + "\n3\tde")
    write(here / "in.conllu", f"# text = Il parle du chat\n{contracted}")
    write(here / "en.txt", "He talks about the cat")
    write(here / "links.txt", "1-1 2-2 3-4")
    targets = {"en": {"path": "en.txt", "links": "links.txt"}}
    languages = {spacing: {"order": "SOV", "spacing": spacing} for spacing in ("words", "natural")}
    family = {"source": "in.conllu", "targets": targets, "languages": languages, "parser": {"lang": "fr"}}
    synthlang.build(family, "out")
    found = [
        lines(here / f"out/{name}/seed0/en/all/train.{end}") for name in languages for end in ("src", "links")
    ]
    assert found == [["il de le chat parle"], ["1-2 2-2 3-4 4-1"], ["il du chat parle"], ["1-2 2-4 3-1"]]


@pytest.mark.parametrize(
    ("links", "message"),
    [("3-0", "past the end of the source"), ("0-3", "past the end of the target"), ("0?1", "is not a link")],
)
def test_bad_links(here, links, message):
    with pytest.raises(synthlang.SynthlangError, match=f"links.txt, line 1: .*{message}"):
        linked(here, links, {})


def test_links_pass_markup_and_are_never_guessed(here):
    write(here / "en.txt", "*CHI:\ta b", "@Begin", "a\u00a0b c")
    write(here / "fr.txt", *["x y z"] * 3)
    write(here / "links.txt", "0-0 1-1 2-2", "0-0", "1-1")
    family = REVERSE | {"source": "en.txt", "targets": {"fr": {"path": "fr.txt", "links": "links.txt"}}}
    with pytest.warns(SynthlangWarning, match="1 lines have no links"):
        manifest = synthlang.build(family | {"parser": {"name": "none", "markup": "childes"}}, "out")
    assert manifest["dropped"] == {"train": {"unparsed: markup": 1}}
    assert lines(here / "out/back/seed0/fr/all/train.links") == ["0-0 1-2 2-1", ""]


def test_a_parse_is_reused_on_another_device(here, toy_models):
    write(here / "in.txt", "We know it .")
    write(here / "family.toml", 'source = "in.txt"', 'languages = ["sov"]')
    build = ("build", "family.toml", "--model-dir", toy_models, "-o")
    assert "Parsing" in run(*build, "out").stderr
    assert "Making" not in run(*build, "out", "--device", "cpu").stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"source": {"path": "in.jsonl", "field": "body"}}, "no field 'body'"),
        ({"source": ["in.jsonl", "./in.jsonl"]}, "has a file twice"),
        ({"targets": {"fr": ["a", "b"]}}, "has 2 files"),
        ({"synthetic_side": "target"}, "needs 'targets'"),
        ({"sizes": {"words": [1000]}}, "asks for 1,000 words"),
        ({"sizes": {"words": [2]}}, "would be empty"),
        ({"held_out": {"whole": "files"}}, "needs a number"),
        ({"held_out": {"test": 1, "whole": "files"}}, "only 0 lines are left"),
        (
            {"held_out": {"test": 400}},
            r"held_out asks for 400 lines or records .* has \d+\.\n.* held_out, or",
        ),
        ({"held_out": {"test": 1, "whole": {"field": "author"}}}, "has no 'author'"),
        ({"source": SAMPLE, "held_out": {"test": 1, "whole": "documents"}}, "marks no documents"),
        (SOV, "parser"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(synthlang.SynthlangError, match=message):
        synthlang.build({"source": "in.jsonl"} | REVERSE | changes, "out")
