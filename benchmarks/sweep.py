"""The 25 variants of a sweep of scrambling by case beside the last of them alone, by `build` on one core."""

import tempfile
from itertools import product
from pathlib import Path

from measure import SYNTHLANG, best_of, data_folder, repeated

RATES = (0, 0.25, 0.5, 0.75, 1)
RULES = '[{{ rule = "clause-order", order = "random", rate = {} }}, {{ rule = "case", rate = {} }}]'
FRESH = 'rm -rf "$2" && "$0" build "$1" -o "$2" -q --workers 1'

with tempfile.TemporaryDirectory() as scratch:
    repeated(data_folder() / "ewt/train.conllu.xz", 1, Path(scratch, "train.conllu"))
    rows = [f"v{n}.rules = {RULES.format(*rates)}" for n, rates in enumerate(product(RATES, RATES))]
    commands = {}
    for name, languages in (("one", rows[-1:]), ("all", rows)):
        file = Path(scratch, f"{name}.toml")
        file.write_text("\n".join(['source = "train.conllu"', "[languages]", *languages]))
        commands[name] = ["sh", "-c", FRESH, SYNTHLANG, file, Path(scratch, "out")]
    cost = best_of(3, commands, cores=1)

for name, each in cost.items():
    print(f"{name}: {each.processor_seconds:.1f} s of processor time, {each.megabytes:.0f} MB")
print(f"ratio {cost['all'].processor_seconds / cost['one'].processor_seconds:.2f}")
