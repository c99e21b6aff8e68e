"""Run in a new environment that has only the wheel. The argument is the checkout."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import synthlang

checkout, installed = Path(sys.argv[1]), Path(synthlang.__file__).parent
assert checkout not in installed.parents, "the checkout was imported, not the wheel"
assert find_spec("torch") is None, "the base install pulled in torch"

for folder, place in ((checkout / "synthlang", installed), (checkout / "grammars", installed / "grammars")):
    for file in folder.rglob("*"):
        if file.is_file() and "__pycache__" not in file.parts:
            assert (place / file.relative_to(folder)).exists(), f"the wheel lacks {file}"


def run(command):
    return subprocess.run(command.split(), check=True, stdout=subprocess.PIPE, text=True).stdout


output = run("synthlang transform sample.conllu --order SOV --case overt")
assert output.startswith("the woman.nsubj.sg her sister.nsubj.pl she.dobj.sg often"), output
assert "the old baker the fair at two pies sold have ." in run("synthlang languages")
assert run("synthlang find relative-clause sample.conllu") == "The baker who owns the mill sells bread .\n"
run("synthlang describe sample.conllu --language agglutinating --items 3 -o exam")
assert len(Path("exam/items.jsonl").read_text().splitlines()) == 3
run("synthlang challenge --language head-final -o set")
assert "100.00" in run("synthlang score set/challenge.fr set/challenge.fr")
print("The installed wheel works.")
