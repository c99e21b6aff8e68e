"""`transform` beside Udapi merely reading the same file; its memory; and start-up."""

import tempfile
from pathlib import Path

from measure import BIN, SYNTHLANG, data_folder, measure, repeated, together

with tempfile.TemporaryDirectory() as scratch:
    train = data_folder() / "ewt/train.conllu.xz"
    corpus = repeated(train, 4, Path(scratch, "x4.conllu"))
    job = [SYNTHLANG, "transform", "-q", "--order", "SOV", "--case", "overt", "-o", Path(scratch, "out.txt")]
    commands = {
        "ours": [*job, corpus],
        "udapi": [BIN / "udapy", "-q", "read.Conllu", f"files={corpus}"],
        "help": [SYNTHLANG, "--help"],
    }
    cost = dict(zip(commands, together(*commands.values())))
    small, large = (measure(*job, repeated(train, n, Path(scratch, "xn.conllu")), cores=1) for n in (1, 10))

ours, udapi, start = (cost[name].processor_seconds for name in commands)
print(f"transform {ours:.2f} s, Udapi {udapi:.2f} s: ratio {ours / udapi:.2f}")
print(f"memory {small.megabytes:.0f} MB, and {large.megabytes:.0f} MB at ten times the size")
print(f"--help {start:.3f} s")
