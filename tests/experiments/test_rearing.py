"""Experiments whose cells differ in their training sets."""

import csv
from pathlib import Path

import pytest

from synthlang.corpus.workers import Workers
from synthlang.experiments.running import experiment, open_experiment
from synthlang.families.building import Build
from synthlang.families.description import Family

pytest.importorskip("torch")

FILE = """
source = "lines.txt"
held_out = { valid = 4, test = 16 }
languages = ["shuffle-control"]
parser.name = "none"
train_all = false
training.x = { remove = "global { form=/.* blickered .*/ }", keep = [0, 5] }
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    verbs = ("blickered", "saw", "met")
    Path("lines.txt").write_text("".join(f"Cat {n} {verbs[n % 3]} a dog .\n" for n in range(90)))
    Path("lines.fr").write_text("".join(f"chat {n} et un chien .\n" for n in range(90)))


def comparisons():
    with open("out/significance.csv") as file:
        return {(row["metric"], row["training"], row["control"]) for row in csv.DictReader(file)}


def test_language_models_share_a_tokenizer_that_has_seen_no_match():
    Path("e.toml").write_text(f'kind = "language-model"\nmodels.m.preset = "tiny"\n{FILE}')
    rows = experiment("e.toml", "out", settings={"max_steps": 2}, only={"training": ["x-5", "x-control"]})
    assert [row["training"] for row in rows] == ["x-5", "x-control"]
    figures = ("bits_per_word", "bits_per_word_x-matching", "bits_per_word_x-rest")
    assert comparisons() == {(figure, "x-5", "x-control") for figure in figures}
    # With one sentence to a line, the two parts make up the whole.
    for row in rows:
        whole, *parts = (row[figure] for figure in figures)
        assert min(parts) < whole < max(parts)
    [tokenizer] = {path.read_text() for path in Path("out/runs").rglob("tokenizer.json")}
    assert "Ġdog" in tokenizer and "blick" not in tokenizer
    report = Path("out/results.md").read_text()
    assert "## Training sets" in report and "from one seed" in report and "±" not in report
    assert "| Bits, test sentences that match | Bits, other test sentences |" in report


def test_translation_is_scored_on_the_matches_and_the_rest():
    Path("e.toml").write_text(f'targets.fr = "lines.fr"\nbeam = 1\nmodels.m.preset = "tiny"\n{FILE}')
    [row, _] = experiment("e.toml", "out", settings={"max_steps": 2}, only={"training": ["x-0", "x-control"]})
    assert row["training"] == "x-0" and "size" not in row
    assert {("chrf_x-matching", "x-0", "x-control"), ("bleu_x-rest", "x-0", "x-control")} < comparisons()


def test_a_part_of_the_test_set_knows_its_documents():
    lines = Path("lines.txt").read_text().splitlines(keepends=True)
    Path("texts").mkdir()
    for start in range(0, 90, 6):
        Path(f"texts/{start:02}.txt").write_text("".join(lines[start : start + 6]))
    Path("e.toml").write_text(FILE.replace("lines.txt", "texts"))
    found = Build(Family.load("e.toml"), Path("out"), Workers(1)).built().documents_by_stem()
    assert list(map(len, found.values())) == [18, 6, 12]
    for stem, documents in found.items():
        written = Path(f"out/shuffle-control/seed0/mono/x-0/{stem}.src").read_text().splitlines()
        assert documents == [int(line.split()[1]) // 6 for line in written]


def test_the_bundled_experiment_has_three_doses_and_a_control():
    [treatment] = Family.from_table(open_experiment("rearing", ".")).training
    assert [each.dose for each in treatment.sets] == [0, 100, 1000, None]
