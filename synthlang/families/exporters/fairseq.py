"""Text and a training script for fairseq."""

from pathlib import Path

from synthlang import registry
from synthlang.families.exporters import Contents, Corpora, parallel_text

_FAIRSEQ = """#!/bin/sh
# Binarises this folder and trains a Transformer on it. Further arguments go to fairseq-train.
set -e
cd "$(dirname "$0")"
checksum=$(cat {texts} | cksum)
# fairseq-preprocess refuses a folder that has a dictionary, so it runs once, and a later run resumes.
if [ ! -d data-bin ]; then
    rm -rf data-bin.part
    fairseq-preprocess --source-lang src --target-lang tgt {prefixes} --destdir data-bin.part
    echo "$checksum" > data-bin.part/checksum
    mv data-bin.part data-bin
elif [ "$checksum" != "$(cat data-bin/checksum 2> /dev/null)" ]; then
    echo "data-bin may be of other text. Remove it, and any model that was trained on other text." >&2
    exit 1
fi
fairseq-train data-bin --arch transformer --optimizer adam --adam-betas '(0.9, 0.98)' --lr 5e-4 \\
    --lr-scheduler inverse_sqrt --warmup-updates 4000 --max-tokens 4096 --max-update 100000 \\
    --criterion label_smoothed_cross_entropy --label-smoothing 0.1 --save-dir model{options} "$@"
"""


@registry.exporters.register("fairseq")
def fairseq(corpora: Corpora, home: Path) -> Contents:
    yield from parallel_text(corpora)
    for name, files in corpora.items():
        prefixes = " ".join(f"--{split}pref {split}" for split in files)
        texts = " ".join(f"{split}.{side}" for split in files for side in files[split])
        options = "" if "valid" in files else " --disable-validation"
        yield (
            f"{name}/train.sh",
            _FAIRSEQ.format(texts=texts, prefixes=prefixes, options=options).splitlines(),
        )
