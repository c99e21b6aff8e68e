"""Workers and size. Name the parts to run, or run all: workers size."""

import sys
import tempfile
from pathlib import Path

from measure import SYNTHLANG, best_of, data_folder, measure, repeated

TRAIN = data_folder() / "ewt/train.conllu.xz"
TRANSFORM = [SYNTHLANG, "transform", "-q", "--order", "random", "--case", "declension"]


def workers(scratch: Path) -> None:
    corpus = repeated(TRAIN, 12, scratch / "corpus.conllu")
    cost = best_of(3, {count: [*TRANSFORM, corpus, "--workers", count] for count in "12"})
    one, two = cost["1"].seconds, cost["2"].seconds
    print(f"one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f} times as fast")


def size(scratch: Path) -> None:
    for times in (15, 150):
        corpus = repeated(TRAIN, times, scratch / "corpus.conllu")
        cost, count = measure(*TRANSFORM, corpus, "-o", scratch / "out.txt"), times * 12_544
        print(f"{count:,} sentences: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")


for part in (workers, size):
    if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))
        sys.stdout.flush()
