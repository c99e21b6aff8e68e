"""Training sets, judged by the text that is written. Each sentence of the corpus has a name of its own."""

import json
import re
import warnings
from collections import Counter
from pathlib import Path

import pytest
from support import SAMPLE, run

import synthlang
from synthlang.families.cache import variants
from synthlang.families.manifest import read_manifest

WAS = "global { form=/.* was .*/ }"
DOSES = ["x-0", "x-3", "x-10"]


def sentence(number):
    verb = "was" if number % 5 == 0 else "saw"
    return f"Name{number} {verb}{' so' * (number % 7)} here ."


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lines.txt").write_text("".join(f"{sentence(n)}\n" for n in range(300)))
    Path("lines.fr").write_text("".join(f"phrase {n}\n" for n in range(300)))
    records = ({"id": n, "body": " ".join(map(sentence, range(n, n + 3)))} for n in range(0, 300, 3))
    Path("records.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))


RECORDS = {"path": "records.jsonl", "field": "body"}


def build(training=None, **more):
    family = {
        "source": "lines.txt",
        "held_out": {"valid": 5, "test": 15},
        "languages": ["shuffle-control", "shuffle-fresh"],
        "parser": {"name": "none"},
        "training": training or {"x": {"remove": WAS, "keep": [0, 3, 10]}},
    }
    return synthlang.build(family | more, "out", workers=1)


def text(name, file="train.src", language="shuffle-control", target="mono"):
    return Path(f"out/{language}/seed0/{target}/{name}/{file}").read_text()


def numbers(*place, **more):
    return [int(found) for found in re.findall(r"[Nn]ame(\d+)", text(*place, **more))]


def lengths(some):
    return Counter(len(sentence(number).split()) for number in some)


@pytest.mark.parametrize("source", ["lines.txt", RECORDS], ids=["lines", "records"])
def test_doses_are_nested_and_of_one_size_and_the_control_loses_the_same_lengths(source):
    manifest = build(source=source)
    has = {name: set(numbers(name)) for name in ("full", *DOSES, "x-control")}
    matches = {name: {number for number in own if number % 5 == 0} for name, own in has.items()}
    assert [len(matches[name]) for name in DOSES] == [0, 3, 10]
    assert matches["x-3"] < matches["x-10"] < matches["full"] == matches["x-control"]
    assert has["full"] - has["x-0"] == matches["full"]
    assert lengths(has["full"] - has["x-control"]) == lengths(matches["full"])
    assert has["x-10"] - matches["x-10"] < has["x-3"] - matches["x-3"] < has["x-0"]
    words = {name: len(text(name).split()) for name in has}
    assert words == {name: manifest["words"][f"train-{name}"] for name in has}
    del words["full"]
    assert max(words.values()) - min(words.values()) <= 10
    for name, entry in manifest["training"].items():
        assert entry["matches_left"] == {"x": len(matches[name])}
        assert entry["sentences"] == len(has[name]) == len(numbers(name))
        assert numbers(name, language="shuffle-fresh") == numbers(name)
        assert text(name, "test.src") == text("full", "test.src")
    assert (manifest["training"]["x-3"]["dose"], manifest["training"]["x-3"]["control"]) == (3, "x-control")
    assert not synthlang.verify("out")


def test_a_kept_sentence_has_the_same_bytes_in_every_set_and_with_any_workers():
    build(source=RECORDS, annotations=["trees"])
    trees = {name: text(name, "train.conllu", "shuffle-fresh") for name in ("full", "x-3")}
    whole, some = (re.findall(r"^# text = (.*)$", own, re.MULTILINE) for own in trees.values())
    assert set(some) < set(whole)
    assert " ".join(some).split() == text("x-3", language="shuffle-fresh").split()
    before = read_manifest("out")["outputs"]
    Path("out").rename("first")
    family = {"source": RECORDS, "held_out": {"valid": 5, "test": 15}, "annotations": ["trees"]}
    family |= {"languages": ["shuffle-control", "shuffle-fresh"], "parser": {"name": "none"}}
    family["training"] = {"x": {"remove": WAS, "keep": [0, 3, 10]}}
    assert synthlang.build(family, "out", workers=2)["outputs"] == before


@pytest.mark.parametrize("source", ["lines.txt", RECORDS], ids=["lines", "records"])
def test_the_test_sentences_are_parted_and_the_tokenizers_text_has_no_match(source):
    manifest = build(source=source)
    tested = numbers("full", "test.src")
    assert numbers("x-0", "test-x-matching.src") == [n for n in tested if n % 5 == 0] != []
    assert numbers("x-0", "test-x-rest.src") == [n for n in tested if n % 5]
    assert manifest["words"]["test-x-rest"] == len(text("x-0", "test-x-rest.src").split())
    assert numbers("x-10", "unmatched.src") == numbers("x-0")
    listed = [line.split("\t") for line in Path("out/lines/matches.tsv").read_text().splitlines()]
    width = 1 if source == "lines.txt" else 3
    found = [(int(line) - 1) * width + int(at) - 1 for split, line, at, _ in listed if split == "test"]
    assert found == numbers("x-0", "test-x-matching.src")
    exported = synthlang.export("out", "huggingface") / "shuffle-control/seed0/mono/x-0/test-x-rest.jsonl"
    records = map(json.loads, exported.read_text().splitlines())
    assert [record["text"] for record in records] == text("x-0", "test-x-rest.src").splitlines()


def test_a_pair_goes_whole_and_its_target_stays_aligned():
    Path("more.txt").write_text("Name1001 came .\nName1002 went .\n")
    Path("more.fr").write_text("phrase 1001\nphrase 1002\n")
    inject = {"source": "more.txt", "targets": {"fr": "more.fr"}, "count": 2}
    build({"x": {"remove": WAS}, "y": {"inject": inject}}, targets={"fr": "lines.fr"})
    for name, file in [("x", "train"), ("x-control", "train"), ("y-2", "train"), ("x", "test-x-rest")]:
        ours = numbers(name, f"{file}.src", target="fr")
        assert text(name, f"{file}.tgt", target="fr") == "".join(f"phrase {n}\n" for n in ours)
    assert {1001, 1002} < set(numbers("y-2", target="fr"))
    exported = synthlang.export("out", "fairseq") / "shuffle-control/seed0/fr/x/test-x-rest.tgt"
    assert exported.read_text() == text("x", "test-x-rest.tgt", target="fr")


def test_injected_lines_are_nested_and_spread_and_never_held_out():
    build(source=RECORDS)
    copies = [sentence(n).upper() for n in numbers("full", "test.src") + numbers("full", "valid.src")]
    Path("nonce.txt").write_text("\n".join([*copies, *(f"Name{n} blicks ." for n in range(1000, 1016))]))
    manifest = build({"y": {"inject": {"source": "nonce.txt", "count": [4, 16]}}}, source=RECORDS)
    few, many = ([n for n in numbers(name) if n >= 1000] for name in ("y-4", "y-16"))
    assert len(few) == 4 and few == [n for n in many if n in few] and sorted(many) == list(range(1000, 1016))
    records = list(map(json.loads, text("y-16", "train.records.jsonl").splitlines()))
    assert [record["body"] for record in records] == text("y-16").splitlines()
    quarters = Counter(4 * at // len(records) for at, record in enumerate(records) if record["id"] is None)
    assert len(quarters) == 4 and max(quarters.values()) <= 5
    assert abs(len(text("y-16").split()) - len(text("full").split())) <= 5
    assert manifest["training"]["y-4"]["control"] == "full"
    with pytest.raises(synthlang.InputError, match=r"has only 16 lines to inject\W+.*also held out \(60\)"):
        build({"y": {"inject": {"source": "nonce.txt", "count": 17}}}, source=RECORDS)


def test_reading_back_finds_a_sentence_that_was_written_all_the_same(monkeypatch):
    monkeypatch.setattr(variants, "without", lambda passage, places: passage)
    with pytest.raises(
        synthlang.SynthlangError, match=r"x-0/train.src should have .*'x': 0.*found {'x': \d\d}"
    ):
        build(source=RECORDS)
    assert not Path("out/manifest.json").exists()


def test_a_sentence_with_no_tree_stays_only_in_full():
    Path("broken.conllu").write_text(SAMPLE.read_text() + "1\thidden\t_\tX\t_\t_\t7\tdep\t_\t_\n\n")
    family = {"source": "broken.conllu", "on_error": "keep", "filter": {"unparsed": False}}
    family |= {"languages": ["sov"], "training": {"x": {"remove": "* -[ccomp]-> X"}}}
    manifest = synthlang.build(family, "out", workers=1)
    assert [name for name in manifest["training"] if "hidden" in text(name, language="sov")] == ["full"]
    assert manifest["training"]["x"]["removed"]["unparsed"] == 1


def test_a_control_that_lacks_long_sentences_still_loses_as_many_sentences_and_words():
    with Path("lines.txt").open("a") as file:
        file.write("".join(f"Name{n} was{' very' * 14} long .\n" for n in range(1000, 1005)))
    manifest = build({"x": {"remove": WAS}})
    ours, control = (text(name) for name in ("x", "x-control"))
    assert (ours.count("\n"), len(ours.split())) == (control.count("\n"), len(control.split()))
    assert list(manifest["training"]["x-control"]["removed"]) == ["control"]


def test_shares_and_the_summary():
    Path("f.toml").write_text(
        'source = "lines.txt"\nlanguages = ["shuffle-control"]\nparser.name = "none"\n'
        f'[training.x]\nremove = "{WAS}"\nkeep = [0, 0.25]\n'
    )
    assert re.search(r"x-0.25 .* 15\b", run("build", "f.toml", "-o", "out").stderr)
    assert sum(number % 5 == 0 for number in numbers("x-0.25")) == 15
    with pytest.warns(synthlang.SynthlangWarning, match="`build` reports on the training sets"):
        synthlang.check("f.toml")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"remove": "global { form=/zzz/ }"}, "matches no sentence"),
        ({"remove": WAS, "keep": 999}, r"has 999, but only \d+ training sentences match"),
        ({"remove": WAS, "keep": [0.5, 3]}, "all whole numbers, or all shares"),
        ({"remove": "global { form=/.* saw .*/ }"}, "its control has only"),
        ({"remove": "passive"}, "needs a parse"),
        ({"remove": WAS, "keep": [0.001, 0.5]}, "0.001, which rounds to none"),
        ({"keep": 3}, "needs 'remove' or 'inject'"),
    ],
)
def test_refusals(table, cause):
    with pytest.raises(synthlang.InputError, match=cause):
        build({"x": table})


def test_a_mistyped_relation_is_named():
    family = {"source": SAMPLE, "languages": ["sov"], "training": {"x": {"remove": "* -[ccmp]-> X"}}}
    with pytest.raises(synthlang.InputError, match=r"matches no sentence[\s\S]*'ccmp' never.*'ccomp'"):
        synthlang.build(family, "out", workers=1)


def test_identical_languages_and_sets_get_a_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        same = {"a": "shuffle-control", "b": "shuffle-control", "c": "shuffle-fresh"}
        build(
            {"x": {"remove": WAS, "control": False}, "y": {"remove": WAS, "control": False}}, languages=same
        )
    assert [str(each.message) for each in caught] == [
        "The languages a and b came out identical.",
        "The training sets x and y came out identical.",
    ]
