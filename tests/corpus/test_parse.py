import json
import multiprocessing
import random
import resource
import time

import pytest
from support import assert_valid, run

from synthlang.cli import cli
from synthlang.files.reading import read_text


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    """Mostly blank, so that it has many batches and each is quick."""
    path = tmp_path_factory.mktemp("parse") / "raw.txt"
    path.write_text("".join(f"We know {n} birds .\n" if n % 20 == 1 else "\n" for n in range(15_000)))
    return path


@pytest.fixture(scope="module")
def start(raw, toy_models):
    """Starts `parse` in a process forked from one that has already imported Stanza."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["stanza", "torch._dynamo", "synthlang.cli"])

    def started(output, file_size=None):
        arguments = ["parse", raw, "-o", output, "--model-dir", toy_models, "--workers", 1, "-q"]
        process = context.Process(target=parse, args=(list(map(str, arguments)), file_size))
        process.start()
        return process

    return started


def parse(arguments, file_size):
    if file_size:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))
    cli(arguments)


def finished(process):
    process.join(120)
    return process.exitcode


@pytest.fixture(scope="module")
def undisturbed(start, tmp_path_factory):
    output = tmp_path_factory.mktemp("undisturbed") / "out.conllu.gz"
    assert finished(start(output)) == 0
    return output


def lines_done(output):
    try:
        return json.loads(
            output.with_name(f"{output.name}.unfinished").joinpath("checkpoint.json").read_text()
        )["lines"]
    except FileNotFoundError:
        return 0


@pytest.mark.xdist_group("parse")
def test_ten_kills_change_nothing(start, undisturbed, tmp_path):
    output, rng = tmp_path / "out.conllu.gz", random.Random(1)
    for _ in range(10):
        before, process = lines_done(output), start(output)
        while lines_done(output) == before and process.is_alive():
            time.sleep(0.002)
        time.sleep(rng.uniform(0, 0.04))
        process.kill()
        assert finished(process) == -9
        assert not output.exists()
    assert lines_done(output) >= 5000
    assert finished(start(output)) == 0
    assert output.read_bytes() == undisturbed.read_bytes()
    assert [path.name for path in tmp_path.iterdir()] == [output.name]


@pytest.mark.xdist_group("parse")
def test_a_full_disk_resumes_but_not_with_other_settings(start, undisturbed, raw, toy_models, tmp_path):
    output = tmp_path / "out.conllu.gz"
    assert finished(start(output, file_size=600_000)) == 1
    assert 0 < lines_done(output) < 15_000
    options = ("-o", output, "--model-dir", toy_models, "--workers", 1)
    assert "the max_words changed" in run("parse", raw, *options, "--max-words", 9, fails=True).stderr
    assert "the input changed" in run("parse", *options, stdin="Other text\n", fails=True).stderr
    assert "resumed after line" in run("parse", raw, *options).stderr
    assert output.read_bytes() == undisturbed.read_bytes()


def test_blank_and_long_lines_keep_their_place(toy_models, tmp_path):
    text = "\nWe know .\n" + "Very " * 9 + "long\n\n"
    options = ("--model-dir", toy_models, "--max-words", 8)
    stderr = run("parse", *options, "-o", tmp_path / "out.conllu", stdin=text).stderr
    assert "4 lines, 3 unparsed (blank line: 2; over 8 words: 1)" in stderr
    assert_valid(tmp_path / "out.conllu")
    assert read_text(tmp_path / "out.conllu").startswith("# global.synthlang = 3\n")
    output = run("transform", tmp_path / "out.conllu", "--on-error", "keep").stdout
    assert output == run("transform", *options, "--on-error", "keep", stdin=text).stdout
    assert output.count("\n") == 4
