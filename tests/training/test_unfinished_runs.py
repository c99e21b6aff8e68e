"""The model of a killed run is not taken for a trained one."""

import pytest
from support import SAMPLE, run

from synthlang import InputError, nmt, reorder

SHORT = {"max_steps": 2, "valid_every": 1}


def stop(entry):
    raise KeyboardInterrupt


def test_a_translation_model(tmp_path):
    for name in ("train.src", "train.tgt", "valid.src", "valid.tgt"):
        (tmp_path / name).write_text("a b c\nb a\n")
    with pytest.raises(KeyboardInterrupt):
        nmt.train(tmp_path, tmp_path / "model", "tiny", settings=SHORT, report=stop)
    job = ("nmt", "translate", tmp_path / "model", tmp_path / "valid.src", "--beam", 1)
    assert "last saved at step 1 of 2" in run(*job, fails=True).stderr
    assert run(*job, "--unfinished").stdout.count("\n") == 2


def test_a_parser_and_a_teacher(tmp_path, small_bert):
    options = {"settings": SHORT | {"bert": small_bert}, "report": stop}
    with pytest.raises(KeyboardInterrupt):
        reorder.train(SAMPLE, SAMPLE, tmp_path / "parser", "tiny", **options)
    with pytest.raises(KeyboardInterrupt):
        reorder.train_teacher(SAMPLE, tmp_path / "teacher", "tiny", **options)
    for name in ("parser", "teacher"):
        with pytest.raises(InputError, match="has not finished"):
            reorder.evaluate(tmp_path / name, SAMPLE)
