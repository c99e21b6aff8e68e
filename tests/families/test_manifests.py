import json
import shutil

import pytest
from support import ROOT

import synthlang
from synthlang.families.manifest import Manifest, read_manifest

BUILT = ROOT / "tests/formats/family-1/built"


@pytest.mark.parametrize("folder", [BUILT, ROOT / "tests/formats/manifest-1"], ids=["0.1.0", "0.2.0"])
def test_a_manifest_of_an_earlier_release_has_all_of_todays_keys(folder):
    manifest, stored = read_manifest(folder), json.loads((folder / "manifest.json").read_text())
    assert manifest.keys() == Manifest.__required_keys__
    assert stored.items() <= manifest.items()
    assert (manifest["whole"], manifest["duplicates"], manifest["dropped_sentences"]) == ("lines", "keep", {})


@pytest.mark.parametrize("damage", [{"outputs": []}, {"outputs": {"a": 3}}, {"corpora": {"a": {}}}])
def test_a_damaged_manifest_is_named(tmp_path, damage):
    path = shutil.copytree(BUILT, tmp_path / "built") / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(synthlang.InputError, match=rf"manifest.json: it is damaged .*{next(iter(damage))}"):
        synthlang.verify(path.parent)
