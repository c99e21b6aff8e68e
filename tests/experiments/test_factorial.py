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
