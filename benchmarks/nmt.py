"""Training and beam search beside Eole, on Multi30k: nmt.py EOLE_COMMAND [STEPS].

Eole needs an environment of its own. Both get the same model size, pieces, batch budget and threads.
Search is timed on the models that the given number of steps produce, without their loading.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sacrebleu
from measure import SYNTHLANG, data_folder, repeated

from synthlang.files.reading import read_lines
from synthlang.nmt import Translator

EOLE, STEPS = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1000
EOLE_CONFIG = {
    "seed": 1, "save_data": "data", "src_vocab": "vocab", "share_vocab": True, "report_every": 50,
    "transforms": ["sentencepiece"],
    "transforms_configs": {"sentencepiece": {"src_subword_model": "bpe", "tgt_subword_model": "bpe"}},
    "data": {"corpus_1": {"path_src": "train.src", "path_tgt": "train.tgt"}},
    "model": {
        "architecture": "transformer", "layers": 3, "hidden_size": 128, "heads": 4, "transformer_ff": 512,
        "share_embeddings": True, "share_decoder_embeddings": True,
        "embeddings": {"word_vec_size": 128, "position_encoding_type": "SinusoidalInterleaved"},
    },
    "training": {
        "model_path": "eole", "train_steps": STEPS, "save_checkpoint_steps": STEPS, "batch_type": "tokens",
        "batch_size": 2048, "normalization": "tokens", "bucket_size": 32768, "num_workers": 0,
        "optim": "adam", "adam_beta2": 0.998, "decay_method": "noam", "learning_rate": 0.8,
        "warmup_steps": 500, "label_smoothing": 0.1, "dropout": [0.1], "attention_dropout": [0.0],
        "max_grad_norm": 0,
        "param_init_method": "xavier_uniform", "compute_dtype": "fp32", "self_attn_backend": "pytorch",
    },
}  # fmt: skip

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)

    def run(*command: object) -> str:
        done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-2000:]
        return done.stdout + done.stderr

    for ours, theirs in (("train", "train"), ("valid", "val"), ("test", "test")):
        for side, lang in (("src", "en"), ("tgt", "fr")):
            repeated(data_folder() / f"multi30k/{theirs}.{lang}.gz", 1, folder / f"{ours}.{side}")
    run(SYNTHLANG, "nmt", "train", ".", "-o", "ours", "--max-steps", STEPS, "--set", "batch_size=2048")
    shutil.copy(folder / "ours/src.spm", folder / "bpe")
    (folder / "eole.yaml").write_text(json.dumps(EOLE_CONFIG))
    run(EOLE, "build_vocab", "-config", "eole.yaml", "-n_sample", -1)
    log = run(EOLE, "train", "-config", "eole.yaml")

    # The first 50 steps are left out: they include loading.
    entries = map(json.loads, read_lines(folder / "ours/metrics.jsonl"))
    speeds = {
        "ours": [entry["tokens_per_second"] for entry in entries if entry["step"] > 50],
        "Eole": [float(rate) for rate in re.findall(r"/\s*(\d+) tok/s", log)[1:]],
    }
    ours, theirs = (sum(rates) / len(rates) for rates in speeds.values())
    print(
        f"training: {ours:,.0f} target tokens a second, Eole {theirs:,.0f}: ratio {ours / theirs:.2f}",
        flush=True,
    )

    translator, start = Translator(folder / "ours"), time.perf_counter()
    outputs = list(translator.translate(read_lines(folder / "test.src"), beam=5))
    ours, theirs = len(outputs) / (time.perf_counter() - start), 0.0
    search = "predict -model_path eole -src test.src -output hyp -beam_size 5 -self_attn_backend pytorch"
    for batch in (32, 128):
        log = run(EOLE, *search.split(), "-batch_size", batch, "-batch_type", "sents", "-report_time")
        seconds = re.findall(r"(?:Step 0 time|including all) \(s\): ([\d.]+)", log)
        theirs = max(theirs, len(outputs) / sum(map(float, seconds)))
    print(f"beam search: {ours:.1f} sentences a second, Eole {theirs:.1f}: ratio {ours / theirs:.2f}")

    # Search speeds compare only if the two models write about as much.
    references = [list(read_lines(folder / "test.tgt"))]
    for name, lines in (("ours", outputs), ("Eole", list(read_lines(folder / "hyp")))):
        bleu = sacrebleu.corpus_bleu(lines, references, lowercase=True)
        print(f"{name}: {bleu.sys_len:,} words, BLEU {bleu.score:.1f}")
