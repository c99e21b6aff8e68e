import csv
import json
import shlex
import shutil
from pathlib import Path

import pytest
from support import SAMPLE, conllu, run

from synthlang.errors import SynthlangWarning
from synthlang.experiments import grid as shared_grid
from synthlang.experiments import migrations, plots
from synthlang.experiments.cells import Setup
from synthlang.experiments.running import open_experiment
from synthlang.experiments.tables import Display, Name
from synthlang.experiments.transfer.description import Transfer
from synthlang.experiments.translation import TESTED, TranslationGrid
from synthlang.files.digests import file_digest, key_of
from synthlang.reorder import evaluate

pytestmark = pytest.mark.filterwarnings("ignore:The challenge set into")

GRID = """
source = "corpus.conllu"
targets.fr = "corpus.fr"
held_out = { valid = 4, test = 4 }
sizes = [10]
duplicates = "keep"
seeds = [1, 2]
challenge.fr.vocabulary = "words.csv"
languages.sov.order = "SOV"

[models.small]
preset = "tiny"
max_steps = 4
sizes.10.max_steps = 2
"""


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "corpus.conllu").write_text(SAMPLE.read_text() * 3)
    (tmp_path / "corpus.fr").write_text("le hibou aime l' abeille\n" * 36)
    nouns = "noun,owl,owls,hibou,hiboux,m\nnoun,bee,bees,abeille,abeilles,f"
    (tmp_path / "words.csv").write_text(
        f"pos,en_sg,en_pl,fr_sg,fr_pl,gender\n{nouns}\nverb,loves,love,aime,aiment"
    )


def test_a_grid_in_shards_then_again(tmp_path, inputs, monkeypatch):
    (tmp_path / "grid.toml").write_text(GRID)
    job = ("experiment", tmp_path / "grid.toml", "-o", tmp_path / "out")

    with pytest.warns(SynthlangWarning, match="words that the training set"):
        assert "2 of 4 runs" in run(*job, "--shard", "1/2").stdout
    result = run(*job)
    assert result.stderr.count("Training ") == 2
    assert "±" in result.stdout
    assert "`10` of `sov` lacks: `bee`, `bees`, `love`, `owl`, `owls`, `.`, `abeilles`," in result.stdout
    with (tmp_path / "out/results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [(row["pairs"], row["steps"]) for row in rows] == [("10", "2")] * 2 + [("28", "4")] * 2
    assert all(
        sum(float(row[key]) for key in row if key.startswith("roles")) == pytest.approx(100) for row in rows
    )
    assert {path.name for path in (tmp_path / "out").glob("*.png")} == {
        "curves.png",
        "sizes.png",
        "targets.png",
    }

    monkeypatch.setattr(shared_grid, "plots", lambda *_: {})
    assert "Training" not in run(*job).stderr
    logs = {path: path.read_text() for path in tmp_path.glob("out/runs/**/model/metrics.jsonl")}
    (tmp_path / "grid.toml").write_text(GRID.replace("max_steps = 2", "max_steps = 1"))
    assert run(*job).stderr.count("Training ") == 2
    assert sum(path.read_text() != log for path, log in logs.items()) == 2
    # A log has its run's seconds, so the same log shows that the first model came back untrained.
    (tmp_path / "grid.toml").write_text(GRID)
    run(*job)
    assert all(path.read_text() == log for path, log in logs.items())
    assert "no seed '7'" in run(*job, "--only", "seed=7", fails=True).stderr


PAIR = """
source = "corpus.conllu"
targets.fr = "corpus.fr"
held_out = { valid = 4, test = 8 }
challenge.fr.vocabulary = "words.csv"
languages = ["sov", "vso"]
control = "vso"
duplicates = "keep"
models.small = { preset = "tiny", max_steps = 1 }
"""
JOB = ("experiment", "grid.toml", "-o", "out")


@pytest.fixture
def translated(tmp_path, inputs, monkeypatch):
    """Runs a grid whose second model garbles most lines. Gives the list of files translated since."""
    monkeypatch.chdir(tmp_path)
    calls = []

    def translate(self, cell, sources):
        for name, source in sources.items():
            calls.append(name)
            lines = source.with_suffix(".tgt" if name == "test" else ".fr").read_text().splitlines()
            if cell.language == "vso":
                lines = [" ".join(line.split()[:: -1 if at % 4 else 1]) for at, line in enumerate(lines)]
            (self.folder(cell) / f"{name}.hyp").write_text("\n".join(lines) + "\n")
        return {"pairs": 24, "steps": 1, "seconds": 1.0}, [[1, 0.0]]

    monkeypatch.setattr(TranslationGrid, "_translate", translate)
    monkeypatch.setattr(shared_grid, "plots", lambda *_: {})
    Path("grid.toml").write_text(PAIR)
    run(*JOB)
    calls.clear()
    return calls


def significance(folder):
    with Path(folder, "significance.csv").open() as file:
        return list(csv.DictReader(file))


def test_each_difference_is_repeated_by_its_command(translated, monkeypatch):
    monkeypatch.chdir("out")
    rows = significance(".")
    assert [(r["language"], r["control"], r["metric"]) for r in rows] == [("sov", "vso", m) for m in TESTED]
    for row in rows:
        result = json.loads(run(*shlex.split(row["command"])[1:], "--json").stdout)
        metric = TESTED[row["metric"]][1]
        test = result["comparison"][metric]
        assert float(row["difference"]) == pytest.approx(test["difference"], abs=1e-3) and not row["p"]
        assert row["signature"].startswith(result["signatures"].get(metric, ""))
        assert row["command"] in Path("results.md").read_text(encoding="utf-8")
    report = Path("results.md").read_text(encoding="utf-8")
    assert "↑" not in report and report.startswith("**Design.**") and "**Parser.** None was run" in report


def test_three_seeds_are_tested_over_documents_and_over_verbs_with_their_nouns(translated):
    blocks = Path("corpus.conllu").read_text().replace("# newdoc", "# was").strip().split("\n\n")
    marked = (("" if at % 2 else "# newdoc\n") + block for at, block in enumerate(blocks))
    Path("corpus.conllu").write_text("\n\n".join(marked) + "\n\n")
    with Path("words.csv").open("a") as words:
        words.write("\nverb,sees,see,voit,voient\nverb,helps,help,aide,aident\n")
    Path("grid.toml").write_text(PAIR + "seeds = [1, 2, 3]")
    run(*JOB)
    items = {row["metric"]: row["items"] for row in significance("out") if row["p_holm"]}
    assert (items["bleu"], items["roles_right"]) == ("4", "3")
    assert "100.0 ± 0.0↑" in Path("out/results.md").read_text(encoding="utf-8")
    assert "0.0$\\uparrow$" in Path("out/results.tex").read_text(encoding="utf-8")


def test_results_of_the_first_release_are_only_scored_again(translated):
    expected = Path("out/results.md").read_bytes()
    grid = TranslationGrid(Setup(open_experiment("grid.toml", None), Path("out"), {}, "cpu", *[None] * 3))

    def make_old():
        for cell in grid.cells:
            path = grid.folder(cell) / "result.json"
            files = [grid.data(cell) / "test.src", grid.data(cell) / "test.tgt"]
            # The bundled grammar of 0.1.0.
            digests = [*map(file_digest, files), migrations._EARLIER_FILES[0], file_digest("words.csv")]
            saved = json.loads(path.read_text())
            saved = {key: saved[key] for key in ("format", "version", "row", "curve", "scores")}
            saved["row"]["bleu"] = -1
            path.write_text(json.dumps(saved | {"key": key_of(grid.training_key(cell), 5, digests)}))

    make_old()
    run(*JOB, "--only", "language=sov")
    assert translated == [] and Path("out/results.md").read_bytes() == expected
    make_old()
    Path("out/runs/small/sov/seed0/fr/all/challenge/challenge.en").write_text("another source\n")
    run(*JOB)
    assert translated == ["challenge"]
    make_old()
    Path("grid.toml").write_text(PAIR + "beam = 2")
    run(*JOB)
    assert translated[1:] == ["test", "challenge"] * 2


def test_a_truncated_result_is_made_again(translated):
    expected, path = Path("out/results.md").read_bytes(), Path("out/runs/small/sov/seed0/fr/all/result.json")
    path.write_bytes(path.read_bytes()[:100])
    assert "1 of 2 runs" in run(*JOB, "--only", "language=vso").stdout
    run(*JOB)
    assert translated == ["test", "challenge"] and Path("out/results.md").read_bytes() == expected


def test_each_language_is_tested_against_the_control_that_it_names(translated):
    grid = PAIR.replace('control = "vso"', "").replace('"sov", "vso"', '"sov+overt", "sov", "original"')
    Path("grid.toml").write_text(grid)
    run(*JOB)
    found = {(row["language"], row["control"]) for row in significance("out")}
    assert found == {("sov+overt", "sov"), ("sov", "original")}


def test_a_challenge_sentence_is_not_trained_on(translated):
    words = "The/DET/2/det owl/NOUN/3/nsubj loves/VERB/0/root the/DET/5/det bee/NOUN/3/obj ./PUNCT/3/punct"
    Path("corpus.conllu").write_text(SAMPLE.read_text() + conllu(words))
    Path("corpus.fr").write_text("le hibou\n" * 13)
    Path("grid.toml").write_text(PAIR.replace('duplicates = "keep"', "").replace("test = 8", "test = 2"))
    run(*JOB)
    assert Path("out/data/lines/dropped.tsv").read_text() == "train\t13\tduplicate\n"


def test_other_scoring_needs_no_translation(translated):
    Path("grid.toml").write_text(PAIR + 'tokenizer.fr = "char"')
    assert "--tokenizer char" in run(*JOB).stdout and translated == []
    Path("grid.toml").write_text(PAIR + "beam = 2")
    assert "1 of 2 runs" in run(*JOB, "--only", "language=sov").stdout
    assert translated == ["test", "challenge"] and not Path("out/significance.csv").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (".fr", ".de", "into 'fr', but the models translate into 'de'"),
        ('l = "vso"', 'l = "vos"', "'control'"),
    ],
)
def test_a_wrong_target_or_control_is_refused(tmp_path, inputs, old, new, message):
    shutil.copy(tmp_path / "corpus.fr", tmp_path / "corpus.de")
    (tmp_path / "grid.toml").write_text(PAIR.replace(old, new))
    assert message in run("experiment", tmp_path / "grid.toml", "-o", tmp_path / "out", fails=True).stderr


def test_names_are_escaped_in_latex():
    latex = Display("T", [["", "x"], [Name("a_b&%\\"), "1 ± 2"]], 1, "p < 1").latex()
    assert r"\texttt{a\_b\&\%\textbackslash{}} & 1 $\pm$ 2 \\" in latex and "{lr}" in latex


@pytest.mark.parametrize(("name", "runs"), [("toy", 60), ("multi30k", 12), ("europarl", 216)])
def test_bundled_grids(name, runs):
    assert (
        len(TranslationGrid(Setup(open_experiment(name, None), Path(), {}, "cpu", *[None] * 3)).cells) == runs
    )


@pytest.mark.parametrize("name", ["europarl", "europarl-10k"])
def test_bundled_grids_test_case_against_the_same_order_without_it(name):
    controls = TranslationGrid(Setup(open_experiment(name, None), Path(), {}, "cpu", *[None] * 3)).controls
    assert controls["sov"] == controls["random"] == "original"
    assert controls["sov+overt"] == "sov"
    assert {controls[f"random+{case}"] for case in ("overt", "implicit", "declension")} == {"random"}


TRANSFER = """
languages = ["original", "random"]
control = "mixed"
duplicates = "keep"

[treebanks]
train = "ud/en.conllu"
dev = "ud/en.conllu"
test = "ud/en.conllu"
targets = "ud/*.conllu"

[teachers]
order = { preset = "tiny", embeddings = "{lang}.vec" }

[models]
pipeline = { preset = "tiny", model = "reord", teacher = "order" }
mixed = { preset = "tiny", augment = "head-final", embeddings = "{lang}.vec" }
"""


def test_a_transfer_grid(tmp_path, monkeypatch):
    for lang, order in (("en", "SVO"), ("aa", "SOV"), ("bb", "VSO"), ("cc", "OVS")):
        run("transform", SAMPLE, "--order", order, "-o", tmp_path / f"ud/{lang}.conllu")
        (tmp_path / f"{lang}.vec").write_text("the 1 0\ncat 0 1\n")
    (tmp_path / "grid.toml").write_text(TRANSFER)
    job = ("experiment", tmp_path / "grid.toml", "-o", tmp_path / "out", "--max-steps", 10)
    assert "1 of 6 runs" in run(*job, "--only", "model=pipeline", "--only", "language=random").stdout
    table = run(*job).stdout
    assert "`random`: Mean of targets" in table and "r with perplexity" in table and "6 of 6" in table
    report = (tmp_path / "out/results.md").read_text(encoding="utf-8")
    assert (
        report.startswith("**Design.** `language` (`original`, `random`)")
        and "sentences, `check` found" in report
    )
    with (tmp_path / "out/results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 6 * 4
    [row] = [r for r in rows if (r["model"], r["language"], r["treebank"]) == ("mixed", "original", "bb")]
    alone = evaluate(tmp_path / "out/runs/mixed/original/seed1/model", tmp_path / "ud/bb.conllu")
    assert float(row["las"]) == pytest.approx(alone["mean"]["las"], abs=1e-3)
    monkeypatch.chdir(tmp_path / "out")
    *_, test = (row for row in significance(".") if row["table"] == "differences")
    assert {row["factor"] for row in significance(".") if row["table"] == "effects"} == {"language"}
    assert (test["model"], test["control"], test["treebank"]) == ("pipeline", "mixed", "cc")
    [again] = json.loads(run(*shlex.split(test["command"])[1:], "--json").stdout)["files"].values()
    assert float(test["difference"]) == pytest.approx(again["comparison"]["difference"], abs=1e-3)
    assert "Training" not in run(*job).stderr
    (tmp_path / "grid.toml").write_text(TRANSFER.replace("head-final", "head-initial"))
    assert run(*job).stderr.count("Training ") == 2


@pytest.mark.parametrize(
    ("name", "runs"), [("transfer", 17), ("transfer-paper", 11), ("parsing-variants", 5)]
)
def test_bundled_transfer_grids(tmp_path, name, runs):
    (tmp_path / "ud").mkdir()
    (tmp_path / "ud/ja.conllu.xz").touch()
    assert len(Transfer.from_table(open_experiment(name, tmp_path), {}).cells) == runs


def test_a_finished_run_gets_its_loss_curve_and_its_challenge_sets_caution(tmp_path, inputs, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("grid.toml").write_text(GRID.replace('sov.order = "SOV"', 'free.order = "random"'))
    job = ("experiment", "grid.toml", "-o", "out", "--only", "seed=1", "--only", "size=10")
    with pytest.warns(SynthlangWarning, match="challenge set of free into fr"):
        run(*job)
    [path] = Path("out/runs").rglob("result.json")
    saved = json.loads(path.read_text())
    assert all(point.pop("valid_loss") for point in saved["curve"])
    path.write_text(json.dumps(saved))
    drawn = []
    monkeypatch.setattr(shared_grid, "plots", lambda *given: drawn.extend(plots._figures(*given)) or {})
    run(*job)
    assert dict(drawn)["curves.png"].axes[0].get_ylabel() == "Validation loss"
    assert "- The challenge set of `free` into `fr`, seed 1: " in Path("out/results.md").read_text("utf-8")
