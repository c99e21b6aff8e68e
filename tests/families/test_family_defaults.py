"""What a family file gives when it says nothing: no leak between splits, and no needless loss."""

import json
import lzma
import re
import shutil
from itertools import combinations
from pathlib import Path

import pytest
from support import ROOT, SAMPLE, run

import synthlang
from synthlang.families.description import Family

TABLES = ROOT / "tests/cases/tables"
BLOCKS = [f"{block}\n\n" for block in SAMPLE.read_text().strip().split("\n\n")]
RAW = {"languages": ["shuffle-control"], "parser": {"name": "none"}}
SPLITS = ("train-all", "valid", "test")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def lines(name):
    return Path(name).read_text().splitlines()


def numbers(name):
    return list(map(int, lines(f"out/lines/{name}.txt")))


def assert_apart(values):
    """`values` has one for each line of the source."""
    found = [{values[number - 1] for number in numbers(name)} for name in SPLITS]
    assert all(found)
    assert not any(one & other for one, other in combinations(found, 2))


def test_ewt_shares_no_document_and_no_line_between_splits(data):
    source = data / "ewt/train.conllu.xz"
    family = {"source": source, "held_out": {"valid": 1000, "test": 1000}, "languages": ["original"]}
    manifest = synthlang.build(family, "out", workers=1)
    with lzma.open(source, "rt", encoding="utf-8") as file:
        comments = re.findall(r"^# (newdoc|text) (.*)$", file.read(), re.MULTILINE)
    documents, texts, document = [], [], None
    for key, value in comments:
        if key == "newdoc":
            document = value
        else:
            documents.append(document)
            texts.append(value)
    assert len(texts) == manifest["read"]["train"]
    assert_apart(documents)
    assert_apart(texts)
    assert min(manifest["counts"]["valid"], manifest["counts"]["test"]) >= 1000
    assert 0 < manifest["dropped"]["train"]["duplicate"] < 400


@pytest.mark.parametrize("seed", range(3))
def test_no_held_out_line_is_in_another_split(here, seed):
    texts = [f"line {n % 40 if n % 2 else n}" for n in range(200)]
    (here / "in.txt").write_text("".join(f"{t.upper() if n > 99 else t}\n" for n, t in enumerate(texts)))
    family = {"source": "in.txt", "held_out": {"valid": 20, "test": 20}, "split_seed": seed} | RAW
    manifest = synthlang.build(family, "out")
    assert_apart(texts)
    lost = manifest["dropped"]["train"]["duplicate"]
    assert manifest["counts"] == {"valid": 20, "test": 20, "train-all": 160 - lost}
    assert synthlang.build(family | {"duplicates": "keep"}, "out")["counts"]["train-all"] == 160


def test_a_corpus_of_nothing_but_repeats(spacy_model):
    with pytest.raises(synthlang.SynthlangError, match=r'duplicate \(\d+\). duplicates = "keep"'):
        synthlang.build(TABLES / "repeats.toml", "out")


def test_a_document_stays_held_out_when_its_repeat_goes(here):
    documents = [BLOCKS[0] + BLOCKS[n] + BLOCKS[n + 1] for n in (1, 3, 5, 7)]
    (here / "in.conllu").write_text("".join(f"# newdoc\n{document}" for document in documents))
    synthlang.build({"source": "in.conllu", "held_out": {"test": 2}, "languages": ["sov"]}, "out")
    first, second = numbers("test")
    assert (first % 3, second) == (2, first + 1)
    assert lines("out/lines/dropped.tsv") == [f"train\t{first - 1}\tduplicate"]
    assert len(numbers("train-all")) == 9


@pytest.mark.parametrize(
    "layout",
    [
        "a {0}\nb {0}\nc {0} <|endoftext|>\n",
        "a {0}\nb {0}\nc {0}\n<|endoftext|>\n",
        " = T = \na {0}\n = = U = = \nb {0}\nc {0}\n",
    ],
)
def test_the_documents_of_raw_text_stay_whole(here, layout):
    (here / "in.txt").write_text("".join(map(layout.format, range(9))))
    synthlang.build({"source": "in.txt", "held_out": {"valid": 2, "test": 4}} | RAW, "out")
    assert_apart([line // layout.count("\n") for line in range(45)])
    assert [len(numbers(name)) for name in SPLITS] == [18, 3, 6]


def test_a_stray_mark_does_not_hold_out_half_the_corpus(here):
    (here / "in.txt").write_text("".join(f"line {n}\n" + "<|endoftext|>\n" * (n == 30) for n in range(60)))
    with pytest.raises(synthlang.SynthlangError, match=r"'test' would have \d+ lines, not 2"):
        synthlang.build({"source": "in.txt", "held_out": {"test": 2}} | RAW, "out")


def test_one_newdoc_at_the_top_marks_no_documents(here):
    (here / "in.conllu").write_text("# newdoc\n" + "".join(BLOCKS))
    manifest = synthlang.build({"source": "in.conllu", "held_out": {"test": 2}, "languages": ["sov"]}, "out")
    assert manifest["counts"] == {"test": 2, "train-all": 10}


def test_given_splits_lose_their_training_copies(here):
    for name, text in {"train": "a\nB\nc\nd\nd\n", "valid": "b\na\ne\n", "test": "a\na\nf\n"}.items():
        (here / name).write_text(text)
    family = {"splits": {name: {"source": name} for name in ("train", "valid", "test")}} | RAW
    manifest = synthlang.build(family, "out")
    assert list(map(numbers, SPLITS)) == [[3, 4, 5], [1, 3], [1, 2, 3]]
    assert manifest["dropped"] == {"train": {"duplicate": 2}, "valid": {"duplicate": 1}, "test": {}}
    (here / "valid").write_text("f\n")
    with pytest.raises(synthlang.SynthlangError, match="no line of 'valid' is left"):
        synthlang.build(family, "out")


def test_a_sentence_that_records_share_stays_in_one_split(here):
    def sentences(split):
        records = lines(f"out/shuffle-control/seed0/mono/all/{split}.records.jsonl")
        return [sentence for record in records for sentence in json.loads(record)["text"].split("\n")]

    def write(name, *texts):
        (here / name).write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))

    write("in.jsonl", *(f"story {n}\nthe end\nmoral {n}" for n in range(6)))
    manifest = synthlang.build({"source": "in.jsonl", "held_out": {"valid": 1, "test": 2}} | RAW, "out")
    assert [sentences(split).count("the end") for split in ("train", "valid", "test")] == [3, 0, 0]
    assert manifest["dropped_sentences"] == {"train": {"duplicate": 3}}
    assert manifest["words"] == {"valid": 4, "test": 8, "train-all": 18}

    (here / "family.toml").write_text('source = "in.jsonl"\nlanguages = ["unchanged"]\nparser.name = "none"')
    assert "train-all: 6 records" in run("build", "family.toml", "-o", "other").stderr

    write("test.jsonl", "the end\nstory 0\nmoral 0\nstory 1")
    splits = {"train": {"source": "in.jsonl"}, "test": {"source": "test.jsonl"}}
    assert synthlang.build({"splits": splits} | RAW, "out")["counts"] == {"train-all": 5, "test": 1}
    assert (sentences("train")[:2], len(sentences("test"))) == (["moral 1", "story 2"], 4)


def test_the_files_of_a_folder_are_documents(here):
    (here / "books").mkdir()
    for book in range(5):
        (here / f"books/{book}.txt").write_text("".join(f"book {book} line {n}\n" for n in range(4)))
    synthlang.build({"source": "books", "held_out": {"valid": 2, "test": 2}} | RAW, "out")
    assert_apart([line // 4 for line in range(20)])


def test_an_export_goes_when_its_family_changes(here):
    family = {"source": SAMPLE, "held_out": {"test": 2}, "languages": ["sov"]}
    synthlang.build(family, "out")
    home = synthlang.export("out", "huggingface")
    (home / "notes.txt").write_text("mine")
    synthlang.build(family, "out")
    assert (home / "README.md").exists()
    synthlang.build(family | {"split_seed": 1}, "out")
    assert [path.name for path in home.iterdir()] == ["notes.txt"]


def test_only_the_flagged_sentence_goes_and_from_every_variant(here):
    texts = ["a b c\nd\n\ne f g", "h\ni j k\nl", "m\nn", "o p q"]
    for name, own in (("1.jsonl", texts), ("2.jsonl", texts[::-1])):
        (here / name).write_text("".join(json.dumps({"text": text}) + "\n" for text in own))
    languages = {"long": {"rules": [{"rule": "length", "least": 2}]}, "mixed": {"order": "shuffle"}}
    family = RAW | {"source": ["1.jsonl", "2.jsonl"], "languages": languages, "annotations": ["trees"]}
    manifest = synthlang.build(family, "out")

    def found(name):
        return [json.loads(line)["text"] for line in lines(f"out/{name}/seed0/mono/all/train.records.jsonl")]

    expected = ["a b c\n\ne f g", "i j k", "o p q"]
    assert found("long") == expected + expected[::-1]
    whole = run("transform", "1.jsonl", "--parser", "none", "--order", "shuffle").stdout.splitlines()
    assert found("mixed")[0] == json.loads(whole[0])["text"].replace("\nd", "")
    assert manifest["words"] == {"train-all": 24}
    assert manifest["dropped"] == {"train": {"flagged: too short": 2}}
    assert manifest["dropped_sentences"] == {"train": {"flagged: too short": 6}}
    assert lines("out/lines/dropped-sentences.tsv")[0] == "train\t1\t2\tflagged: too short"
    again = run("transform", "out/long/seed0/mono/all/train.conllu", "--language", "unchanged").stdout
    assert [json.loads(line)["text"] for line in again.splitlines()] == found("long")

    # A translation would still hold the sentence.
    (here / "fr.txt").write_text("w\nx\ny\nz\n")
    synthlang.build(family | {"source": "1.jsonl", "targets": {"fr": "fr.txt"}}, "out")
    assert numbers("train-all") == [4]


@pytest.mark.parametrize("ending", ["text.zst", "conllu.gz"])
def test_cache_files_that_swap_names_are_found_and_made_again(here, ending):
    (here / "train").write_text("a b\nc d\n")
    (here / "test").write_text("e f\ng h\n")
    family = RAW | {"splits": {name: {"source": name} for name in ("train", "test")}}
    synthlang.build(family, "out")
    one, other = (here / "out/cache").glob(f"*.{ending}")
    one.rename("spare")
    other.rename(one)
    (here / "spare").rename(other)
    assert len(synthlang.verify("out")) == 2
    (here / "out/shuffle-control/seed0/mono/all/train.src").unlink()
    synthlang.build(family | {"seeds": [0, 1]}, "out")
    for seed in (0, 1):
        assert lines(f"out/shuffle-control/seed{seed}/mono/all/train.src") == ["a b", "c d"]
    assert synthlang.verify("out") == []


def test_cache_digests_version_1(here):
    shutil.copytree(ROOT / "tests/formats/family-1/built", "out")
    (here / "out/cache").mkdir()
    shutil.copy(ROOT / "tests/formats/cache-digests-1.json", "out/cache/digests.json")
    assert synthlang.verify("out") == []
    (here / "out/cache/4a1c13dee4b52ce1c284.conllu.gz").touch()
    assert len(synthlang.verify("out")) == 1


def mirror(out, draws):
    out.order = out.order[::-1]


mirror.needs_tree = False


def test_other_fields_stay_as_they_were(here):
    def records(source, **keys):
        synthlang.build(RAW | {"source": source, "languages": {"x": {"rules": [mirror]}}, **keys}, "out")
        return lines(*(here / "out/x/seed0").glob("*/all/train.records.jsonl"))

    found = list(map(json.loads, records(TABLES / "unnamed-columns.csv")))
    assert found[0] == {"id": "007", "text": "c b a", "3": "x", "4": "y"}
    (here / "fr.txt").write_text("un\ndeux\n")
    numbers = '"f": 1.10, "big": 1e400, "p": 0.12345678901234567890123, "i": 123456789012345678901234567890'
    assert records(TABLES / "numbers.jsonl") == [
        f'{{"text": "c b a", {numbers}}}',
        '{"text": "f e d", "f": 1E5}',
    ]
    assert numbers in records(TABLES / "numbers.jsonl", targets={"fr": "fr.txt"})[0]

    (here / "in.csv").write_text("Text|Fr\na b|un\nNA|deux\n")
    by_number = {"path": "in.csv", "field": 1, "header": True, "delimiter": "|"}
    assert records(by_number, filter={"blank": False}) == [
        '{"Text": "b a", "Fr": "un"}',
        '{"Text": "NA", "Fr": "deux"}',
    ]
    assert records(by_number, targets={"fr": by_number | {"field": 2}}) == [
        '{"translation": {"src": "b a", "tgt": "un"}}'
    ]


def test_the_export_of_a_subword_language_has_its_ids(here):
    (here / "train.src").write_text("a b\n")
    (here / "train.ids").write_text("7 8 9\n")
    exported = lines(synthlang.export(".", "huggingface") / "train.jsonl")
    assert list(map(json.loads, exported)) == [{"text": "a b", "input_ids": [7, 8, 9]}]


def controlled(more=(), **keys):
    family = Family.load({"source": SAMPLE, **keys}, more)
    return [language.is_controlled for language in family.variants.values()]


def test_languages_differ_in_being_controlled_only_where_the_file_says_so():
    assert controlled(languages=["sov", "random"]) == [True, True]
    assert controlled(["vso"], languages=["sov", "unchanged"], controlled=False) == [False] * 3
    each = {"a": {"language": "sov", "controlled": True}, "b": {"controlled": False}}
    assert controlled(languages=each) == [True, False]
    assert controlled(languages=each | {"a": "sov"}, controlled=True) == [True, False]
    for languages, more in ((["sov", "unchanged"], []), (each | {"a": "sov"}, []), (["sov"], ["unchanged"])):
        with pytest.raises(synthlang.SynthlangError, match=r"is controlled, and \w+ is not"):
            controlled(more, languages=languages)
    with pytest.raises(synthlang.SynthlangError, match="cannot change"):
        controlled(languages={"a": synthlang.Language()}, controlled=False)


def test_a_seed_that_would_not_be_used_is_refused():
    with pytest.raises(synthlang.SynthlangError, match="whose seed is 7"):
        controlled(languages={"a": synthlang.Language("random", seed=7)})


def test_a_refusal_leaves_nothing_by_which_the_next_build_would_pass():
    family = {"source": SAMPLE, "languages": {"a": {"order": "SOV", "keep_together": ["NER"]}}}
    for _ in range(2):
        with pytest.raises(synthlang.SynthlangError, match="no word has a BIO tag"):
            synthlang.build(family, "out")
