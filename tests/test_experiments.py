import csv

import pytest
from support import SAMPLE, run

from synthlang.experiments.running import open_experiment
from synthlang.experiments.transfer.description import Transfer
from synthlang.experiments.translation.description import Experiment
from synthlang.reorder import evaluate

GRID = """
source = "corpus.conllu"
targets.fr = "corpus.fr"
held_out = { valid = 4, test = 4 }
sizes = [10]
seeds = [1, 2]
challenge.fr.vocabulary = "words.csv"
languages.sov.order = "SOV"

[models.small]
preset = "tiny"
max_steps = 4
sizes.10.max_steps = 2
"""


def test_a_grid_in_shards_then_again(tmp_path):
    (tmp_path / "corpus.conllu").write_text(SAMPLE.read_text() * 3)
    (tmp_path / "corpus.fr").write_text("le hibou aime l' abeille\n" * 36)
    nouns = "noun,owl,owls,hibou,hiboux,m\nnoun,bee,bees,abeille,abeilles,f"
    (tmp_path / "words.csv").write_text(
        f"pos,en_sg,en_pl,fr_sg,fr_pl,gender\n{nouns}\nverb,loves,love,aime,aiment"
    )
    (tmp_path / "grid.toml").write_text(GRID)
    job = ("experiment", tmp_path / "grid.toml", "-o", tmp_path / "out")

    assert "2 of 4 runs" in run(*job, "--shard", "1/2").stdout
    result = run(*job)
    assert result.stderr.count("Training ") == 2
    assert "±" in result.stdout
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

    assert "Training" not in run(*job).stderr
    (tmp_path / "grid.toml").write_text(GRID.replace("max_steps = 2", "max_steps = 1"))
    assert run(*job).stderr.count("Training ") == 2
    assert "no seed '7'" in run(*job, "--only", "seed=7", fails=True).stderr


@pytest.mark.parametrize(("name", "runs"), [("toy", 60), ("multi30k", 15), ("europarl", 216)])
def test_bundled_grids(name, runs):
    assert len(Experiment.from_table(open_experiment(name, None), {}).cells) == runs


TRANSFER = """
languages = ["original", "random"]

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


def test_a_transfer_grid(tmp_path):
    for lang, order in (("en", "SVO"), ("aa", "SOV"), ("bb", "VSO"), ("cc", "OVS")):
        run("transform", SAMPLE, "--order", order, "-o", tmp_path / f"ud/{lang}.conllu")
        (tmp_path / f"{lang}.vec").write_text("the 1 0\ncat 0 1\n")
    (tmp_path / "grid.toml").write_text(TRANSFER)
    job = ("experiment", tmp_path / "grid.toml", "-o", tmp_path / "out", "--max-steps", 10)
    assert "1 of 6 runs" in run(*job, "--only", "model=pipeline", "--only", "language=random").stdout
    table = run(*job).stdout
    assert "`random`: Mean of targets" in table and "r with perplexity" in table and "6 of 6" in table
    with (tmp_path / "out/results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 6 * 4
    [row] = [r for r in rows if (r["model"], r["language"], r["treebank"]) == ("mixed", "original", "bb")]
    alone = evaluate(tmp_path / "out/runs/mixed/original/seed1/model", tmp_path / "ud/bb.conllu")
    assert float(row["las"]) == pytest.approx(alone["mean"]["las"], abs=1e-3)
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
