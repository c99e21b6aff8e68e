"""The 25 variants of a sweep of scrambling by case beside the last of them alone, by `build` on one core."""

import tempfile
from pathlib import Path

from measure import SYNTHLANG, best_of, data_folder, repeated

SOURCE = 'source = "train.conllu"\n'
RULES = '{ rules = [{ rule = "clause-order", order = "random" }, { rule = "case" }] }'
FILES = {
    "one": f"languages.full = {RULES}",
    "sweep": f"""language = {RULES}
[factors]
scrambling = {{ key = "clause-order.rate", levels = [0, 0.25, 0.5, 0.75, 1] }}
marking = {{ key = "case.rate", levels = [0, 0.25, 0.5, 0.75, 1] }}
""",
}
FRESH = 'rm -rf "$2" && "$0" build "$1" -o "$2" -q --workers 1'

with tempfile.TemporaryDirectory() as scratch:
    repeated(data_folder() / "ewt/train.conllu.xz", 1, Path(scratch, "train.conllu"))
    commands = {}
    for name, text in FILES.items():
        file = Path(scratch, f"{name}.toml")
        file.write_text(SOURCE + text)
        commands[name] = ["sh", "-c", FRESH, SYNTHLANG, file, Path(scratch, "out")]
    cost = best_of(3, commands, cores=1)

for name, each in cost.items():
    print(f"{name}: {each.processor_seconds:.1f} s of processor time, {each.megabytes:.0f} MB")
print(f"ratio {cost['sweep'].processor_seconds / cost['one'].processor_seconds:.2f}")
