"""Workers, parsing and size. Name the parts to run, or run all: workers parse size."""

import sys
import tempfile
from itertools import islice
from pathlib import Path

from measure import SYNTHLANG, best_of, data_folder, measure, repeated

from synthlang.files.reading import read_lines

STANZA = """
import stanza, sys
pipeline = stanza.Pipeline("en", sys.argv[1], download_method=None, tokenize_no_ssplit=True, verbose=False)
lines = open(sys.argv[2]).read().splitlines()
documents = pipeline.bulk_process(lines) if sys.argv[3] == "bulk" else map(pipeline, lines)
for document in documents:
    print(f"{document:C}")
"""
TRAIN = data_folder() / "ewt/train.conllu.xz"
TRANSFORM = [SYNTHLANG, "transform", "-q", "--order", "random", "--case", "declension"]


def workers(scratch: Path) -> None:
    corpus = repeated(TRAIN, 12, scratch / "corpus.conllu")
    cost = best_of(3, {count: [*TRANSFORM, corpus, "--workers", count] for count in "12"})
    one, two = cost["1"].seconds, cost["2"].seconds
    print(f"one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f} times as fast")


def parse(scratch: Path) -> None:
    text, models = scratch / "raw.txt", data_folder() / "stanza"
    text.write_text(
        "".join(f"{line}\n" for line in islice(read_lines(data_folder() / "multi30k/train.en.gz"), 4000))
    )
    ours = measure(
        SYNTHLANG, "parse", text, "-q", "--model-dir", models, "-o", scratch / "out.conllu"
    ).seconds
    for mode in ("bulk", "loop"):
        theirs = measure(sys.executable, "-c", STANZA, models, text, mode).seconds
        print(f"parse {ours:.1f} s, {mode} {theirs:.1f} s: {theirs / ours:.2f} times as fast", flush=True)


def size(scratch: Path) -> None:
    for times in (15, 150):
        corpus = repeated(TRAIN, times, scratch / "corpus.conllu")
        cost, count = measure(*TRANSFORM, corpus, "-o", scratch / "out.txt"), times * 12_544
        print(f"{count:,} sentences: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


for part in (workers, parse, size):
    if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))
        sys.stdout.flush()
