"""Each bundled language beside SOV with overt case, on one core."""

import tempfile
from pathlib import Path

from measure import SYNTHLANG, best_of, data_folder, repeated

from synthlang.files.bundled import LANGUAGES

with tempfile.TemporaryDirectory() as scratch:
    corpus = repeated(data_folder() / "ewt/train.conllu.xz", 2, Path(scratch, "x2.conllu"))
    names = [name for name in LANGUAGES.names() if not name.startswith("kallini-")]
    cost = best_of(
        2, {name: [SYNTHLANG, "transform", corpus, "-q", "--language", name] for name in names}, cores=1
    )

for name in sorted(names, key=cost.__getitem__):
    print(f"{name}: {cost[name].seconds:.2f} s, ratio {cost[name].seconds / cost['sov+overt'].seconds:.2f}")
