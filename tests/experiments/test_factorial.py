"""Experiments whose languages are made from factors, run from Python."""

import csv
from pathlib import Path

import pytest

import synthlang

pytest.importorskip("torch")

STUDY = {
    "kind": "language-model",
    "source": "lines.txt",
    "held_out": {"valid": 4, "test": 4},
    "parser": {"name": "none"},
    "language": {"rules": ["shuffle"]},
    "factors": {
        "mixing": {"key": "shuffle.rate", "levels": [0, 0.0005, 1]},
        "capitals": {"key": "casing", "levels": ["lower", "keep"]},
    },
    "models": {"m": {"preset": "tiny", "max_steps": 1}},
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lines.txt").write_text("".join(f"Cat {n} saw a dog .\n" for n in range(40)))


@pytest.mark.filterwarnings("ignore:The languages")
def test_rows_have_a_column_for_each_factor():
    [row] = synthlang.experiment(STUDY, "out", only={"mixing": "0.00050", "capitals": ["keep"]})
    assert (row["language"], row["mixing"], row["capitals"]) == (
        "mixing-0.0005+capitals-keep",
        0.0005,
        "keep",
    )
    with open("out/results.csv") as file:
        [saved] = csv.DictReader(file)
    assert list(saved) == list(row) and saved["mixing"] == "0.0005"
    for column in row.keys() - STUDY["factors"].keys():
        with pytest.raises(synthlang.InputError, match="another column"):
            synthlang.build(STUDY | {"factors": {column: STUDY["factors"]["mixing"]}}, "other")


@pytest.mark.filterwarnings("ignore:The languages")
def test_the_report_opens_with_what_was_run_and_what_undermines_it():
    study, only = STUDY | {"sizes": [8, 16], "train_all": False}, {"mixing": 1, "capitals": "keep", "size": 8}
    for _ in ("run", "rerun"):
        synthlang.experiment(study, "out", only=only, settings={"max_steps": 2})
        opening = Path("out/results.md").read_text(encoding="utf-8").partition("## Scores")[0]
        for fact in (
            '`factors.capitals = { key = "casing", levels = ["lower", "keep"] }`',
            '`source = "lines.txt"`',
            "settings: `max_steps = 2`",
            '`{ preset = "tiny", max_steps = 1 }`. Budget: 2 steps.',
            "words): train `8` 8 (48), train `16` 16 (96), valid",
            "`mixing-0+capitals-keep` and `mixing-0.0005+capitals-keep` came out identical",
            "each size learns its own tokenizer",
        ):
            assert fact in opening


@pytest.mark.parametrize(
    ("changes", "only", "cause"),
    [
        ({}, {"mixing": 0.5}, "has no mixing '0.5'"),
        ({}, {"mixin": 1}, "Did you mean 'mixing'"),
        ({"control": "mixing-1+capitals-keep"}, {}, "cannot stand beside 'factors'"),
    ],
)
def test_slips_are_refused_before_anything_is_written(changes, only, cause):
    with pytest.raises(synthlang.SynthlangError, match=cause):
        synthlang.experiment(STUDY | changes, "out", only=only)
    assert not Path("out").exists()
