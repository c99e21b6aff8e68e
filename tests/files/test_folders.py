import csv
import io
import json
import os
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from support import COMMAND, ROOT, SAMPLE, lines, run

import synthlang
from synthlang.display.escaping import code
from synthlang.experiments.tables import as_csv
from synthlang.files.folders import OutputFolder

FORMATS = ROOT / "tests" / "formats"
PETS = FORMATS / "folders-1" / "pets.scfg"
FAMILY = (
    'source = "en.conllu"\ntargets.fr = "fr.txt"\nheld_out = { valid = 2, test = 2 }\nlanguages = ["sov"]\n'
)
TINY = ("--preset", "tiny", "--max-steps", 1)
VECTORS = ("--embeddings", "words.vec")
JOBS = {
    "build": ("build", "family.toml"),
    "generate": ("generate", PETS, "--all", "--split", "50/25/25"),
    "toy": ("toy", "--variant", "mixed"),
    "challenge": ("challenge", "--grammar", PETS),
    **{to: ("export", "built", "--to", to) for to in ("eole", "fairseq", "huggingface")},
    "nmt": ("nmt", "train", "built/sov/seed0/fr/all", *TINY, "--restart"),
    "teacher": ("reorder", "teacher", "en.conllu", *TINY, *VECTORS, "--restart"),
    "parser": (
        "reorder",
        "train",
        "--train",
        "en.conllu",
        "--dev",
        "en.conllu",
        *TINY,
        *VECTORS,
        "--restart",
    ),
    "translation grid": ("experiment", "translation.toml", "--max-steps", 1),
    "transfer grid": ("experiment", "transfer.toml", "--max-steps", 1),
}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, "en.conllu")
    Path("fr.txt").write_text("".join(f"phrase {n}\n" for n in range(12)))
    Path("family.toml").write_text(FAMILY)
    Path("words.vec").write_text("the 1 0\ncat 0 1\n")
    Path("translation.toml").write_text(FAMILY + 'models.m.preset = "tiny"\n')
    splits = "".join(f'treebanks.{split} = "en.conllu"\n' for split in ("train", "dev", "test"))
    model = 'models.m = { preset = "tiny", embeddings = "words.vec" }\n'
    Path("transfer.toml").write_text(f'languages = ["sov"]\nduplicates = "keep"\n{splits}{model}')
    synthlang.build("family.toml", "built")


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("[!.]*") if p.is_file()}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_no_command_touches_foreign_files_of_the_same_names(job):
    run(*job, "-o", "own")
    names = list(contents("own"))
    for number, present in enumerate([names, names[:1], names[-1:]]):
        folder = Path(f"foreign{number}")
        for name in present:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text("mine\n")
        assert str(folder) in run(*job, "-o", folder, fails=True).stderr
        assert {(folder / name).read_text() for name in present} == {"mine\n"}
        assert not list(folder.rglob("*.part"))

    for record in Path("own").rglob(".synthlang-*"):
        record.unlink()
    bystanders = [Path("own", name) for name in ("notes.txt", ".notes.part", ".lock")]
    drafts = [Path("own", name).with_name(f".{name.name}.0123abcd.part") for name in names]
    for path in (*bystanders, *drafts):
        path.write_text("mine\n")
    run(*job, "-o", "own")
    assert {path.read_text() for path in bystanders} == {"mine\n"}
    # A finished cell of a grid is not opened again.
    assert [path for path in drafts if path.exists() and "runs" not in path.parts] == []


def test_a_build_beside_its_input_spares_the_rest_of_cache():
    run("transform", SAMPLE, "-o", "cache/en.conllu.zst")
    Path("cache/lock").write_text("mine")
    Path("family.toml").write_text(FAMILY.replace("en.conllu", "cache/en.conllu.zst"))
    before = contents("cache")
    synthlang.build("family.toml", ".")
    assert before.items() <= contents("cache").items()


def test_an_earlier_output_that_is_now_an_input_stays():
    Path("family.toml").write_text(FAMILY.replace("held_out", "#").replace("sov", "vso"))
    run("build", "family.toml", "-o", "built")
    Path("family.toml").write_text(FAMILY.replace("fr.txt", "built/vso/seed0/fr/all/train.tgt"))
    assert "also an input" in run("build", "family.toml", "-o", "built", fails=True).stderr
    assert len(lines(Path("built/vso/seed0/fr/all/train.tgt"))) == 12


def test_a_symbolic_link_is_not_written_through():
    run(*JOBS["generate"], "-o", "out")
    Path("out/train.en").unlink()
    Path("out/train.en").symlink_to("../fr.txt")
    assert "train.en exists" in run(*JOBS["generate"], "-o", "out", fails=True).stderr
    assert lines(Path("fr.txt"))[0] == "phrase 0"


@pytest.mark.parametrize("recorded", [True, False])
def test_a_dropped_split_goes(recorded):
    if recorded:
        run(*JOBS["generate"], "-o", "out")
        run(*JOBS["challenge"], "-o", "out")
    else:
        shutil.copytree(FORMATS / "folders-1/generate", "out")
        shutil.copytree(FORMATS / "folders-1/challenge", "out", dirs_exist_ok=True)
    run("generate", PETS, "--all", "--split", "75/25", "--seed", 1, "-o", "out")
    assert {name.stem for name in contents("out")} == {"train", "test", "challenge"}
    run(*JOBS["challenge"], "--order", "SOV", "-o", "out")
    assert lines(Path("out/challenge.en"))[1] != "cat sees dog"


@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize("to", ["huggingface", "fairseq"])
def test_an_export_drops_what_the_build_dropped(to, recorded):
    if recorded:
        synthlang.export("built", to, "out")
    else:
        shutil.copytree(FORMATS / "folders-1" / to, "out")
    Path("family.toml").write_text(FAMILY.replace("valid = 2, ", ""))
    synthlang.build("family.toml", "built")
    assert contents(synthlang.export("built", to, "out")) == contents(synthlang.export("built", to, "fresh"))


def test_a_killed_build_without_a_record_is_finished():
    # The release that kept no record wrote no word counts either.
    for name in ("manifest.json", ".synthlang-build.json", "lines/train-all.words"):
        Path("built", name).unlink()
    Path("family.toml").write_text(FAMILY.replace("test = 2", "test = 3"))
    assert synthlang.build("family.toml", "built")["counts"]["test"] == 3


@pytest.mark.parametrize("kept", [0, 3, -2])
@pytest.mark.parametrize("pattern", ["*.text.zst", "*.flags.zst", "*.facts.zst"])
def test_a_truncated_cache_file_is_made_again(pattern, kept):
    whole = contents("built")
    [path] = Path("built/cache").glob(pattern)
    path.write_bytes(path.read_bytes()[:kept])
    shutil.rmtree("built/sov")
    synthlang.build("family.toml", "built")
    assert contents("built") == whole


def test_a_truncated_parse_is_made_again(toy_models):
    Path("en.conllu").write_text("".join(f"We know {n} .\n" for n in range(12)))
    first = synthlang.build("family.toml", "raw", model_dir=toy_models)
    for path in Path("raw/cache").iterdir():
        path.write_bytes(path.read_bytes()[:20])
    assert synthlang.build("family.toml", "raw", model_dir=toy_models) == first


def test_a_parse_spares_other_files_in_its_checkpoint_folder(toy_models):
    Path("out.conllu.unfinished").mkdir()
    Path("out.conllu.unfinished/notes.txt").write_text("mine")
    run("parse", "fr.txt", "-o", "out.conllu", "--model-dir", toy_models)
    assert contents("out.conllu.unfinished") == {Path("notes.txt"): b"mine"}


@pytest.mark.parametrize(
    ("slow", "quick"),
    [
        (("generate", "recursive", "-n", "9999999", "--split", "90/10"), ("generate", "toy")),
        (("transform", "-"), ("transform", "en.conllu")),
    ],
)
def test_drafts_of_a_killed_run_are_cleared_but_not_those_of_a_living_one(slow, quick):
    with subprocess.Popen([*COMMAND, *slow, "-o", "out"], stdin=subprocess.PIPE) as process:
        try:
            if "-" in slow:
                process.stdin.write(SAMPLE.read_bytes() * 100)
                process.stdin.flush()
            while not (drafts := list(Path().rglob(".[ot]*.part"))):
                assert process.poll() is None
                time.sleep(0.05)
            time.sleep(0.1)
            run(*quick, "-o", "out", fails="generate" in quick)
            assert all(map(Path.exists, drafts))
        finally:
            process.kill()
    run(*quick, "-o", "out")
    assert not list(Path().rglob("*.part"))


def test_record_version_1():
    shutil.copytree(FORMATS / "folder-record-1", "out")
    with OutputFolder("out", "generate") as folder:
        assert folder.own == {"corpus.src"}


@pytest.mark.parametrize("name", ["../fr.txt", "..\\fr.txt", "/fr.txt", 3])
def test_a_record_cannot_point_outside(name):
    record = shutil.copytree(FORMATS / "folder-record-1", Path("out")) / ".synthlang-generate.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"files": [name]}))
    assert "inside the folder" in run("generate", "toy", "-o", "out", fails=True).stderr


@pytest.mark.parametrize(
    "name", ["...toml", "..toml", ".toml", "SOV.toml", "cache.toml", "=a.toml", "a`b.toml"]
)
def test_a_language_file_must_have_a_name_fit_for_a_folder(name):
    Path(name).write_text('order = "VSO"')
    stderr = run("build", "family.toml", "--language", f"./{name}", "-o", "out", fails=True).stderr
    assert "cannot name a folder" in stderr
    assert not Path("out").exists()


def test_names_stay_text_in_tables():
    names = ["=1+1", "@a", "-2", "a;=b", "a\n=b", "en"]
    table = as_csv([{"treebank": name, "las": -1.5} for name in names])
    assert list(csv.reader(io.StringIO(table)))[1:] == [
        [name, "-1.5"] for name in ("'=1+1", "'@a", "'-2", "a;'=b", "a =b", "en")
    ]
    assert [code(name) for name in ("en", "a`b", "``\n#")] == ["`en`", "`` a`b ``", "``` `` # ```"]


def test_a_folders_name_never_becomes_a_file():
    assert "names a folder" in run("fit", "en.conllu", "-o", "new/", fails=True).stderr
    assert not Path("new").exists()
    for job in (("transform", "en.conllu"), ("parse", "fr.txt", "--parser", "none")):
        run(*job, "-o", f"{job[0]}/")
        assert Path(job[0]).is_dir()


@pytest.mark.parametrize("job", [JOBS["build"], JOBS["challenge"], JOBS["eole"], ("transform", "en.conllu")])
def test_a_read_only_folder_is_named_as_the_cause(job, tmp_path, monkeypatch):
    run(*job, "-o", "imports-are-done")
    with tempfile.TemporaryDirectory() as name:
        job = [shutil.copy(part, tmp_path).rpartition(os.sep)[2] if part == PETS else part for part in job]
        monkeypatch.chdir(shutil.copytree(tmp_path, name, dirs_exist_ok=True))
        Path("family.toml").write_text(FAMILY.replace('["sov"]', '{ sov = { order = "SOV" } }'))
        Path(name).chmod(0o555)
        # Permissions do not hold for root.
        user = os.geteuid()
        os.seteuid(user or 65534)
        try:
            stderr = run(*job, "-o", "out", fails=True).stderr
        finally:
            os.seteuid(user)
    assert stderr == "Error: out: cannot write it (Permission denied).\n"


def test_many_variants_need_few_open_files():
    Path("family.toml").write_text(
        f'source = "en.conllu"\nlanguages = ["random"]\nseeds = {list(range(150))}'
    )
    subprocess.run(
        [*COMMAND, "build", "family.toml", "-o", "out", "-q"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128)),
        check=True,
    )
    expected = run("transform", SAMPLE, "--order", "random", "--seed", 149).stdout
    assert Path("out/random/seed149/mono/all/train.src").read_text() == expected


def test_an_oversized_challenge_set_gets_its_own_advice():
    stderr = run("challenge", "--grammar", "recursive", "-o", "out", fails=True).stderr
    assert "infinitely many sentences, and a challenge set has at most 2,000,000" in stderr
    assert "Sample" not in stderr


def test_look_alikes_without_a_record_are_not_taken_for_ours():
    run(*JOBS["generate"], "-o", "source")
    for ending in ("conllu", "en", "align"):
        run("transform", "source/train.conllu", "--order", "SOV", "-o", f"out/train.{ending}")
    shutil.copy("source/train.fr", "out")
    before = contents("out")
    run("generate", PETS, "-o", "out")
    assert before.items() <= contents("out").items()

    corpus = shutil.copytree(FORMATS / "folders-1/fairseq", Path("exported")) / "sov/seed1/fr/all"
    (corpus / "test.src").write_text("mine")
    synthlang.export("built", "fairseq", "exported")
    assert contents(corpus) == {Path("test.src"): b"mine"}


def test_splits_that_an_unrecorded_export_left_behind_go_too():
    corpus = shutil.copytree(FORMATS / "folders-1/huggingface", Path("out")) / "sov/seed1/fr/all"
    shutil.copy(corpus / "valid.jsonl", corpus / "test.jsonl")
    synthlang.export("built", "huggingface", "out")
    assert not corpus.exists()


def test_an_unrecorded_toy_corpus_gives_way_to_another():
    synthlang.toy("mixed", "out")
    Path("out/.synthlang-toy.json").unlink()
    with OutputFolder("out", "toy") as folder:
        assert len(folder.own) == 6
