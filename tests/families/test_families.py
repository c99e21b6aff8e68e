import json
import shutil

import pytest
from support import ROOT, SAMPLE, lines, run

import synthlang
from synthlang.families.description import Family

FAMILY = """
source = "corpus.conllu"
targets = { fr = "corpus.fr", cs = "corpus.cs" }
held_out = { valid = 5, test = 5 }
sizes = [10, 30]
seeds = [1, 2]
duplicates = "keep"

[filter]
max_words = 9

[languages]
sov = { order = "SOV" }
"random+declension" = { order = "random", case = "declension" }
"""


@pytest.fixture
def family(tmp_path):
    (tmp_path / "corpus.conllu").write_text(SAMPLE.read_text() * 10)
    (tmp_path / "corpus.fr").write_bytes("".join(f"fr\r{n}\u2028é\n" for n in range(1, 121)).encode())
    (tmp_path / "corpus.cs").write_text("".join(" \n" if n == 4 else f"cs {n}\n" for n in range(1, 121)))
    (tmp_path / "family.toml").write_text(FAMILY)
    return tmp_path / "family.toml"


def snapshot(folder):
    files = [path for path in folder.rglob("*") if path.suffix in (".src", ".tgt")]
    return {str(path.relative_to(folder)): (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


def test_every_line_of_every_corpus_is_its_own(family, tmp_path):
    out = tmp_path / "out"
    manifest = synthlang.build(family, out)
    assert manifest["dropped"] == {"train": {"blank target cs": 1, "long source": 30}}
    assert manifest["counts"] == {"valid": 5, "test": 5, "train-10": 10, "train-30": 30, "train-all": 79}
    numbers = {name: list(map(int, lines(out / f"lines/{name}.txt"))) for name in manifest["counts"]}
    assert set(numbers["train-10"]) < set(numbers["train-30"]) < set(numbers["train-all"])
    dropped = [int(line.split("\t")[1]) for line in lines(out / "lines/dropped.tsv")]
    assert sorted(numbers["valid"] + numbers["test"] + numbers["train-all"] + dropped) == list(range(1, 121))

    assert len(manifest["corpora"]) == 2 * 2 * 2 * 3
    for folder, corpus in manifest["corpora"].items():
        options = (
            ("--order", "SOV")
            if corpus["language"] == "sov"
            else ("--order", "random", "--case", "declension")
        )
        source = run(
            "transform", tmp_path / "corpus.conllu", *options, "--seed", corpus["seed"]
        ).stdout.split("\n")
        target = lines(tmp_path / f"corpus.{corpus['target']}")
        for split, name in (("train", f"train-{corpus['size']}"), ("valid", "valid"), ("test", "test")):
            assert lines(out / folder / f"{split}.src") == [source[n - 1] for n in numbers[name]]
            assert lines(out / folder / f"{split}.tgt") == [target[n - 1] for n in numbers[name]]


def test_workers_do_not_change_the_manifest(family, tmp_path):
    run("build", family, "-o", tmp_path / "one", "--workers", 1)
    run("build", family, "-o", tmp_path / "two", "--workers", 2, "--chunk-size", 7)
    assert (tmp_path / "one/manifest.json").read_bytes() == (tmp_path / "two/manifest.json").read_bytes()


def test_a_second_run_redoes_only_what_changed(family, tmp_path):
    out = tmp_path / "out"
    run("build", family, "-o", out)
    first = snapshot(out)
    assert "Making" not in run("build", family, "-o", out).stderr
    assert snapshot(out) == first

    family.write_text(FAMILY.replace('sov = { order = "SOV" }', 'vos = { order = "VOS" }'))
    assert "Making 2 variants" in run("build", family, "-o", out).stderr
    assert not (out / "sov").exists()
    assert {name: state for name, state in snapshot(out).items() if name in first}.items() <= first.items()

    (tmp_path / "corpus.cs").write_text("".join(f"new {n}\n" for n in range(120)))
    assert synthlang.build(family, out)["outputs"] == synthlang.build(family, tmp_path / "fresh")["outputs"]
    assert synthlang.verify(out) == []


def test_verify_finds_damage_and_build_mends_it(family, tmp_path):
    out = tmp_path / "out"
    run("build", family, "-o", out)
    assert "match the manifest" in run("verify", out).stdout
    (out / "sov/seed1/fr/10/train.src").write_text("edited\n")
    (out / "sov/seed2/cs/all/test.tgt").unlink()
    stderr = run("verify", out, fails=True).stderr
    assert "sov/seed1/fr/10/train.src: changed" in stderr
    assert "sov/seed2/cs/all/test.tgt: missing" in stderr
    assert "manifest" in run("export", out, "--to", "eole", fails=True).stderr
    run("build", family, "-o", out)
    assert synthlang.verify(out) == []
    (tmp_path / "corpus.fr").write_text("other\n")
    assert synthlang.verify(out) == ["../corpus.fr: this input changed after the build"]


def test_unequal_counts_are_refused_before_parsing(family, tmp_path):
    (tmp_path / "corpus.conllu").write_text("Raw text .\n" * 119)
    stderr = run("build", family, "-o", tmp_path / "out", "--model-dir", tmp_path / "none", fails=True).stderr
    assert "120 lines" in stderr
    assert "119 sentences" in stderr
    assert not (tmp_path / "out").exists()


def test_raw_text_is_parsed_once(family, tmp_path, toy_models):
    (tmp_path / "corpus.conllu").write_text("\n" + "We know it .\n" * 119)
    options = ("-o", tmp_path / "out", "--model-dir", toy_models)
    assert "blank source: 1" in run("build", family, *options).stderr
    family.write_text(FAMILY + 'vos = { order = "VOS" }')
    assert "Parsing" not in run("build", family, *options).stderr
    assert json.loads((tmp_path / "out/manifest.json").read_text())["parser"]["stanza"][0].isdigit()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_words", "max_word", "line 10: 'filter.max_word' is not a known key.\nDid you mean 'max_words'"),
        ('"SOV"', '"SOW"', "line 13: Unknown order 'SOW'"),
        ("[1, 2]", '["1"]', "line 6: 'seeds' must be a whole number"),
        ("[10, 30]", "[500]", "sizes ask for 510 lines or records, but the source has 120, of which 89"),
        ("sov =", '"../up" =', "cannot name a folder"),
        ("sizes =", "version = 2\nsizes =", "this release reads version 1"),
        ("sizes =", "sizes", "line 5: invalid TOML"),
    ],
)
def test_bad_family_files(family, tmp_path, old, new, message):
    family.write_text(FAMILY.replace(old, new))
    assert message in run("build", family, "-o", tmp_path / "out", fails=True).stderr


@pytest.mark.parametrize("name", ["europarl", "multi30k"])
def test_examples_describe_the_papers_twelve_languages(name):
    assert len({language for language, _ in Family.load(ROOT / f"examples/{name}.toml").variants}) == 12


def test_exports(family, tmp_path):
    import yaml
    from datasets import load_dataset

    out = tmp_path / 'out: "odd" #name'
    synthlang.build(family, out)
    corpus = "random+declension/seed2/fr/10"
    config = yaml.safe_load((synthlang.export(out, "eole") / corpus / "config.yaml").read_text())
    with open(config["data"]["corpus_1"]["path_tgt"]) as file:
        targets = file.read().splitlines()
    assert targets == [f"fr {n} é" for n in lines(out / "lines/train-10.txt")]
    assert lines(synthlang.export(out, "fairseq") / corpus / "train.tgt") == targets

    folder = synthlang.export(out, "huggingface", tmp_path / "hub")
    dataset = load_dataset(str(folder), corpus.replace("/", "_"), cache_dir=tmp_path / "cache")
    assert {name: len(split) for name, split in dataset.items()} == {"train": 10, "validation": 5, "test": 5}
    assert dataset["train"][0]["translation"] == {
        "src": lines(out / corpus / "train.src")[0],
        "tgt": targets[0],
    }

    single = shutil.copytree(out / corpus, tmp_path / "single")
    (single / "valid.tgt").write_text("one\n")
    assert "1 lines" in run("export", single, "--to", "fairseq", fails=True).stderr


def test_text_exports_hold_no_empty_word(tmp_path):
    for side in ("src", "tgt"):
        (tmp_path / f"train.{side}").write_bytes(" un  chat \r\u2028noir\t. \n\nfin\n".encode())
    folder = synthlang.export(tmp_path, "eole")
    assert lines(folder / "train.src") == lines(folder / "train.tgt") == ["un chat noir .", "", "fin"]


@pytest.mark.parametrize("name", ["n" * 300, "~no.such.user"])
def test_a_language_that_no_file_can_hold(family, tmp_path, name):
    family.write_text(f'{FAMILY}other = "{name}"')
    with pytest.raises(synthlang.SynthlangError, match="neither a file nor a bundled name"):
        synthlang.build(family, tmp_path / "out")
