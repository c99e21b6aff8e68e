"""Text and a training script for fairseq."""

from pathlib import Path

from synthlang import registry
from synthlang.corpus.exporters import Contents, Corpora, parallel_text

_FAIRSEQ = """#!/bin/sh
# Binarises this folder and trains a Transformer on it. Further arguments go to fairseq-train.
set -e
cd "$(dirname "$0")"
fairseq-preprocess --source-lang src --target-lang tgt {prefixes} --destdir data-bin
fairseq-train data-bin --arch transformer --optimizer adam --adam-betas '(0.9, 0.98)' --lr 5e-4 \\
    --lr-scheduler inverse_sqrt --warmup-updates 4000 --max-tokens 4096 --max-update 100000 \\
    --criterion label_smoothed_cross_entropy --label-smoothing 0.1 --save-dir model "$@"
"""


@registry.exporters.register("fairseq")
def fairseq(corpora: Corpora, home: Path) -> Contents:
    yield from parallel_text(corpora)
    for name, files in corpora.items():
        prefixes = " ".join(f"--{split}pref {split}" for split in files)
        yield f"{name}/train.sh", _FAIRSEQ.format(prefixes=prefixes).splitlines()
