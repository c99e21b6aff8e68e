"""Folders that release 0.2.0 wrote. The samples have only the runs' results, and no models."""

import json
import shutil

import pytest
from support import ROOT, run


@pytest.mark.filterwarnings("ignore:The model `small` is trained as in")
@pytest.mark.parametrize(
    ("kind", "figure"), [("translation", "steps"), ("language-model", "bits"), ("transfer", "las")]
)
def test_a_finished_run_is_reported_and_not_trained_again(tmp_path, kind, figure):
    folder = shutil.copytree(ROOT / "tests/formats/experiment-folders-1", tmp_path / "copy")
    [saved] = (json.loads(path.read_text()) for path in (folder / kind).rglob("result.json"))
    result = run("experiment", folder / f"{kind}.toml", "-o", folder / kind)
    assert "1 of 1 runs" in result.stdout and not list(folder.rglob("model"))
    row = dict(zip(*(line.split(",") for line in (folder / kind / "results.csv").read_text().splitlines())))
    assert float(row[figure]) == pytest.approx((saved.get("row") or saved["scores"]["en"])[figure], abs=1e-3)
    assert ("trained as in 0.2.0" in (folder / kind / "results.md").read_text()) == (kind != "transfer")
