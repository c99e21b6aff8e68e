"""Repeated raw text, memory, and Stanza. Name the parts to run, or run all: twice memory stanza."""

import filecmp
import sys
import tempfile
from pathlib import Path

from measure import SYNTHLANG, data_folder, distinct, measure, repeated, together

from synthlang.files.reading import read_lines

BULK = """
import stanza, sys
pipeline = stanza.Pipeline("en", sys.argv[1], download_method=None, verbose=False)
pipeline.bulk_process(open(sys.argv[2], encoding="utf-8").read().splitlines())
"""
SOV = [SYNTHLANG, "transform", "-q", "--order", "SOV", "--case", "overt"]
SPACY = [*SOV, "--parser", "spacy"]


def distinct_lines(words: int, scratch: Path) -> Path:
    lines = distinct(read_lines(data_folder() / "europarl/en.txt.xz"), words)
    path = scratch / f"{words}.txt"
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def twice(scratch: Path) -> None:
    once = distinct_lines(100_000, scratch)
    double, first, second = repeated(once, 2, scratch / "double.txt"), scratch / "1.txt", scratch / "2.txt"
    for workers in (1, 2):
        job = [*SPACY, "--workers", workers, "-o"]
        one, two = (cost.processor_seconds for cost in together([*job, first, once], [*job, second, double]))
        assert filecmp.cmp(repeated(first, 2, scratch / "expected.txt"), second, shallow=False)
        print(f"--workers {workers}: once {one:.1f} s, twice over {two:.1f} s: ratio {two / one:.2f}")


def memory(scratch: Path) -> None:
    for words in (60_000, 600_000):
        cost = measure(*SPACY, distinct_lines(words, scratch), "--workers", 1)
        print(f"{words:,} words: {cost.megabytes:.0f} MB, {cost.processor_seconds:.1f} s")


def stanza(scratch: Path) -> None:
    text, models = distinct_lines(20_000, scratch), data_folder() / "stanza"
    jobs = [*SOV, text, "--model-dir", models, "--workers", 1], [sys.executable, "-c", BULK, models, text]
    ours, bulk = (cost.processor_seconds for cost in together(*jobs))
    print(f"with Stanza {ours:.1f} s, its bulk_process alone {bulk:.1f} s: ratio {ours / bulk:.2f}")


for part in (twice, memory, stanza):
    if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))
        sys.stdout.flush()
