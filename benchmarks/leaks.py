"""How much word order reaches a bag-of-words parser: leaks.py NOP_MODEL_DIR."""

import sys
import tempfile
from itertools import islice
from pathlib import Path

from measure import data_folder

import synthlang
from synthlang.reorder import evaluate, train


def written(split: str, count: int | None = None, order: str = "original", casing: str = "keep") -> Path:
    sentences = islice(synthlang.read(data_folder() / f"ewt/{split}.conllu.xz"), count)
    outs = synthlang.transform(sentences, synthlang.Language(order, agreement="keep", casing=casing))
    path = Path(scratch, f"{split}-{count}-{order}-{casing}.conllu")
    path.write_text("".join(out.to_conllu() for out in outs), encoding="utf-8")
    return path


with tempfile.TemporaryDirectory() as scratch:
    for order, casing in (("original", "keep"), ("shuffle", "keep"), ("shuffle", "true")):
        las = evaluate(sys.argv[1], written("test", None, order, casing))["mean"]["las"]
        print(f"order {order}, casing {casing}: {las:.1f}", flush=True)
    for embeddings, order in (("mbert-static", "original"), ("mbert", "original"), ("mbert", "shuffle")):
        folder = Path(scratch, f"{embeddings}-{order}")
        files = written("train", 1500, order), written("dev", 100, order)
        train(*files, folder, model="nop", embeddings=embeddings, settings={"max_steps": 600, "warmup": 60})
        las = evaluate(folder, written("test", 500, order))["mean"]["las"]
        print(f"{embeddings}, order {order}: {las:.1f}", flush=True)
