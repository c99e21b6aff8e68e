"""A language of ten rules of morphology beside SOV with overt case, on one core."""

import tempfile
from pathlib import Path

from measure import SYNTHLANG, best_of, data_folder, repeated

with tempfile.TemporaryDirectory() as scratch:
    corpus = repeated(data_folder() / "ewt/train.conllu.xz", 1, Path(scratch, "train.conllu"))
    languages = {"ten": Path(__file__).with_name("ten-rules.toml"), "sov": "sov+overt"}
    job = [SYNTHLANG, "transform", corpus, "-q", "--language"]
    cost = best_of(3, {name: [*job, language] for name, language in languages.items()}, cores=1)

ten, sov = cost["ten"].seconds, cost["sov"].seconds
print(f"ten rules {ten:.2f} s, SOV with overt case {sov:.2f} s: ratio {ten / sov:.2f}")
