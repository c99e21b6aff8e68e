import os
import signal
import subprocess
import sys
import textwrap
import time

import psutil
import pytest
from support import COMMAND, SAMPLE, run

LANGUAGES = [("--order", "random", "--case", "declension"), ("--order", "shuffle")]
pytestmark = pytest.mark.xdist_group("workers")


def command(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, check=True, **options).stdout


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("workers") / "corpus.conllu"
    path.write_text(SAMPLE.read_text() * 250)
    return path


@pytest.fixture(scope="module")
def cluster():
    from distributed import Client, LocalCluster

    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as local, Client(local, set_as_default=False) as client:
        yield client


@pytest.mark.parametrize("language", LANGUAGES)
def test_bytes_do_not_depend_on_how_work_is_shared(corpus, cluster, language):
    job = ("transform", corpus, *language, "--to", "conllu")
    expected = command(*job, "--workers", 1)
    assert expected.count(b"\n\n") == 3000
    assert command(*job, "--workers", 2) == expected
    assert command(*job, "--workers", 2, "--chunk-size", 1) == expected
    assert command(*job, "--workers", 3, "--chunk-size", 77) == expected
    assert b"".join(run(*job, "--shard", f"{number}/3").stdout_bytes for number in (1, 2, 3)) == expected
    assert command(*job, "--scheduler", cluster.scheduler.address, "--chunk-size", 300) == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_killed_dask_worker_changes_nothing(corpus, cluster, language):
    cluster.wait_for_workers(2)
    victim = next(iter(cluster.run(os.getpid).values()))
    job = ["transform", str(corpus), *language, "--to", "conllu"]
    sharing = ["--scheduler", cluster.scheduler.address, "--chunk-size", "50"]
    with subprocess.Popen([*COMMAND, *job, *sharing], stdout=subprocess.PIPE) as process:
        # The pipe holds far less than the output, so the run cannot be over yet.
        start = process.stdout.read(100_000)
        os.kill(victim, signal.SIGKILL)
        assert start + process.stdout.read() == command(*job)
    assert process.returncode == 0


def test_raw_text_on_a_cluster_and_in_shards(cluster, toy_models, tmp_path):
    (tmp_path / "raw").write_text(
        "".join(f"The dogs chase {n} cats .\n" * (n % 9 == 1) or "\n" for n in range(1100))
    )
    job = ("parse", tmp_path / "raw", "--model-dir", toy_models)
    expected = run(*job, "--workers", 1).stdout
    cluster.wait_for_workers(2)
    assert run(*job, "--scheduler", cluster.scheduler.address).stdout == expected
    assert run(*job, "--workers", 1, "--chunk-size", 700).stdout == expected
    assert (
        "".join(run(*job, "--shard", f"{number}/4", "--workers", 1).stdout for number in range(1, 5))
        == expected
    )


def test_an_error_in_a_worker_keeps_its_place(tmp_path, cluster):
    (tmp_path / "in").write_text(SAMPLE.read_text() + "1\tbroken\n")
    line = SAMPLE.read_text().count("\n") + 1
    for sharing in (["--workers", "2"], ["--scheduler", cluster.scheduler.address]):
        job = [*COMMAND, "transform", tmp_path / "in", "--chunk-size", "3", *sharing]
        stderr = subprocess.run(job, capture_output=True, text=True).stderr
        assert f"in, line {line}: " in stderr
        assert "Traceback" not in stderr


def started_with_workers(corpus, output):
    job = [*COMMAND, "transform", "--workers", "2", "--chunk-size", "100", "-o", output]
    process = subprocess.Popen(job, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdin.write(corpus.read_bytes())
    while len(workers := psutil.Process(process.pid).children()) < 2:
        time.sleep(0.02)
    return process, workers


@pytest.mark.skipif(sys.platform != "linux", reason="finds forked workers")
def test_a_dead_worker_is_an_error_and_leaves_no_file(corpus, tmp_path):
    process, workers = started_with_workers(corpus, tmp_path / "out")
    workers[0].kill()
    _, stderr = process.communicate(corpus.read_bytes(), timeout=60)
    assert process.returncode == 1
    assert b"A worker died" in stderr
    assert b"signal 9" in stderr
    assert b"memory" in stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="finds forked workers")
def test_workers_do_not_outlive_a_killed_parent(corpus, tmp_path):
    process, _ = started_with_workers(corpus, tmp_path / "out")
    process.kill()
    # The workers hold standard error open, so this returns only once they are gone.
    assert process.communicate(timeout=60)[1] == b""


SCHEDULER = """
import time
from distributed import LocalCluster
local = LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None)
print(local.scheduler_address, flush=True)
time.sleep(120)
"""


def test_a_killed_scheduler_is_one_message(corpus):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}
    with subprocess.Popen([sys.executable, "-c", SCHEDULER], **pipes) as scheduler:
        try:
            address = scheduler.stdout.readline().strip()
            job = [
                *COMMAND,
                "transform",
                corpus,
                "--to",
                "conllu",
                "--chunk-size",
                "50",
                "--scheduler",
                address,
            ]
            process = subprocess.Popen(job, env=environment, **pipes)
            assert process.stdout.read(50_000)
        finally:
            scheduler.kill()
    _, stderr = process.communicate(timeout=60)
    assert process.returncode == 1
    assert stderr.startswith(f"Error: Lost the Dask scheduler at {address}.")
    assert stderr.count("\n") == 2
    stderr = subprocess.run(job, env=environment, timeout=60, **pipes).stderr
    assert stderr.startswith(f"Error: Cannot reach a Dask scheduler at {address}")
    assert stderr.count("\n") == 1


def script(folder, text):
    """What a script prints. With PyTorch imported, workers are spawned and not forked."""
    (folder / "script.py").write_text("import os, synthlang\n" + textwrap.dedent(text))
    result = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True)
    assert result.stderr == ""
    return result.stdout


def test_build_needs_no_main_guard(corpus, tmp_path):
    family = f'version = 1\nsource = "{corpus}"\n[languages]\nsov = {{ order = "SOV" }}\n'
    (tmp_path / "family.toml").write_text(family)
    text = """
        import torch
        print("once")
        synthlang.build("family.toml", "out", workers=2)
    """
    assert script(tmp_path, text) == "once\n"


@pytest.mark.parametrize(
    ("guard", "action", "expected"),
    [
        ("__name__ == '__main__'", "return chunk.first_index", "[0, 6]"),
        ("True", "return chunk.first_index", "[0, 6]"),
        ("__name__ == '__main__'", "os._exit(3)", "exited with code 3"),
        ("__name__ == '__main__'", "os.kill(os.getpid(), 15)", "signal 15"),
    ],
)
def test_a_job_from_the_script_itself(tmp_path, guard, action, expected):
    text = f"""
        from synthlang.corpus.source import Source
        from synthlang.corpus.workers import Workers
        def job(chunk):
            {action}
        if __name__ == "__main__":
            import sys, torch
            sys.excepthook = lambda kind, error, trace: print(error)
        if {guard}:
            print(list(Workers(2).map(job, Source({str(SAMPLE)!r}).chunks(6))))
    """
    printed = script(tmp_path, text)
    assert expected in printed
    assert "memory" not in printed


def test_shards_of_a_pipe_and_bad_shards():
    halves = [run("transform", "--shard", f"{n}/2", stdin=SAMPLE.read_bytes()).stdout for n in (1, 2)]
    assert "".join(halves) == run("transform", SAMPLE).stdout != halves[0]
    assert "I from 1" in run("transform", SAMPLE, "--shard", "0/2", fails=True).stderr
