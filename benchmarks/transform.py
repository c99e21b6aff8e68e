"""`transform` beside Udapi merely reading the same file; its memory; and start-up."""

import tempfile
from pathlib import Path

from measure import BIN, SYNTHLANG, best_of, data_folder, measure, repeated

with tempfile.TemporaryDirectory() as scratch:
    train = data_folder() / "ewt/train.conllu.xz"
    corpus = repeated(train, 4, Path(scratch, "x4.conllu"))
    job = [SYNTHLANG, "transform", "-q", "--order", "SOV", "--case", "overt", "-o", Path(scratch, "out.txt")]
    commands = {
        "ours": [*job, corpus],
        "udapi": [BIN / "udapy", "-q", "read.Conllu", f"files={corpus}"],
        "help": [SYNTHLANG, "--help"],
    }
    cost = best_of(5, commands, cores=1)
    larger = measure(*job, repeated(train, 40, Path(scratch, "x40.conllu")), cores=1)

ours, udapi = cost["ours"], cost["udapi"]
print(
    f"transform {ours.seconds:.2f} s, Udapi {udapi.seconds:.2f} s: ratio {ours.seconds / udapi.seconds:.2f}"
)
print(f"memory {ours.megabytes:.0f} MB, and {larger.megabytes:.0f} MB at ten times the size")
print(f"--help {cost['help'].seconds:.3f} s")
