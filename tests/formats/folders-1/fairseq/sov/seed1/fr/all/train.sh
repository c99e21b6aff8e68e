#!/bin/sh
# Binarises this folder and trains a Transformer on it. Further arguments go to fairseq-train.
set -e
cd "$(dirname "$0")"
fairseq-preprocess --source-lang src --target-lang tgt --trainpref train --validpref valid --destdir data-bin
fairseq-train data-bin --arch transformer --optimizer adam --adam-betas '(0.9, 0.98)' --lr 5e-4 \
    --lr-scheduler inverse_sqrt --warmup-updates 4000 --max-tokens 4096 --max-update 100000 \
    --criterion label_smoothed_cross_entropy --label-smoothing 0.1 --save-dir model "$@"
