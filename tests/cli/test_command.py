import json
import os
import pty
import subprocess
import sys
import termios

import pytest
from support import COMMAND, SAMPLE, assert_valid, lines, run

from synthlang.files.reading import read_text


def test_formats_follow_the_extension(tmp_path):
    run(
        "transform",
        SAMPLE,
        "--order",
        "sov",
        "-o",
        tmp_path / "a.jsonl",
        "--alignments",
        tmp_path / "a.align",
    )
    assert json.loads(lines(tmp_path / "a.jsonl")[3]) == {
        "text": "lisbon a hilly city is .",
        "words": ["lisbon", "a", "hilly", "city", "is", "."],
        "source_ids": [1, 3, 4, 5, 2, 6],
        "order": "SOV",
        "sent_id": "sample-4",
        "offsets": [[0, 6], [10, 11], [12, 17], [18, 22], [7, 9], [23, 24]],
    }
    assert lines(tmp_path / "a.align")[3] == "0-0 1-4 2-1 3-2 4-3 5-5"
    run("transform", SAMPLE, "--order", "shuffle", "-o", tmp_path / "a.conllu")
    assert_valid(tmp_path / "a.conllu")
    assert (tmp_path / "a.conllu").read_text().count("# sent_id") == 12


@pytest.mark.parametrize("suffix", ["gz", "xz", "bz2", "zst"])
def test_compressed_output_is_reproducible(tmp_path, suffix):
    first, second = tmp_path / f"a.conllu.{suffix}", tmp_path / f"b.conllu.{suffix}"
    for path in (first, second):
        run("transform", SAMPLE, "-o", path)
    assert first.read_bytes() == second.read_bytes()
    assert b"SourceId=1\n2" not in first.read_bytes()
    assert read_text(first) == run("transform", SAMPLE, "--to", "conllu").stdout


def test_failed_run_leaves_the_old_output(tmp_path):
    (tmp_path / "in").write_text(SAMPLE.read_text() * 300 + "1\tbroken\n")
    (tmp_path / "out").write_text("old")
    run("transform", tmp_path / "in", "-o", tmp_path / "out", "--alignments", tmp_path / "align", fails=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert (tmp_path / "out").read_text() == "old"


def test_input_is_never_the_output(tmp_path):
    path = tmp_path / "in"
    path.write_text(SAMPLE.read_text())
    (tmp_path / "link").symlink_to(path)
    assert "also an input" in run("transform", path, "-o", tmp_path / "link", fails=True).stderr
    with path.open() as stdin:
        assert subprocess.run([*COMMAND, "transform", "-o", path], stdin=stdin).returncode == 1
    assert path.read_text() == SAMPLE.read_text()


def test_missing_input_and_full_disk_are_plain_errors():
    assert "nowhere: cannot read it" in run("transform", "nowhere", fails=True).stderr
    if os.path.exists("/dev/full"):
        assert "No space left" in run("transform", SAMPLE, "-o", "/dev/full", fails=True).stderr


def test_summary_and_quiet():
    assert "12 sentences" in run("transform", SAMPLE).stderr
    assert "seed:7|version:" in run("transform", SAMPLE, "--seed", 7).stderr
    assert run("transform", SAMPLE, "--quiet").stderr == ""


def test_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "in").write_text(SAMPLE.read_text() * 1000)
    command = [*COMMAND, "transform", tmp_path / "in"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_terminal_gets_an_example_and_a_progress_bar():
    main, terminal = pty.openpty()
    result = subprocess.run(
        [*COMMAND, "transform"], stdin=terminal, capture_output=True, text=True, timeout=20
    )
    assert result.returncode != 0
    assert "For example" in result.stderr
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run([*COMMAND, "transform", SAMPLE, "-o", os.devnull], stderr=terminal, check=True)
    assert b"lines/s" in os.read(main, 4096)


def test_importing_loads_nothing_heavy():
    code = "import sys, synthlang.cli; from synthlang import *; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "stanza", "nltk", "numpy"} & set(loaded.split())
