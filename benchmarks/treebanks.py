"""Every treebank in ud/ through every order, whole: nothing lost, and valid wherever the input is."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import BIN, SYNTHLANG, data_folder, repeated

ORDERS = ["original", "SVO", "SOV", "VSO", "VOS", "OSV", "OVS", "random", "shuffle"]


def is_valid(path: Path) -> bool:
    command = [BIN / "udvalidate", "--quiet", "--lang", "ud", "--level", "2", path]
    return subprocess.run(command, capture_output=True).returncode == 0


def word_ids(path: Path, pattern: str) -> list[list[int]]:
    blocks = path.read_bytes().decode().split("\n\n")[:-1]
    return [sorted(map(int, re.findall(pattern, block, re.MULTILINE))) for block in blocks]


failures = 0
with tempfile.TemporaryDirectory() as scratch:
    output = Path(scratch, "out.conllu")
    for treebank in sorted(data_folder().glob("ud/*.conllu.xz")):
        source = repeated(treebank, 1, Path(scratch, "in.conllu"))
        expected, lang = word_ids(source, r"^(\d+)\t"), treebank.name.partition(".")[0]
        faults = []
        for order in ORDERS:
            options = ["-q", "--lang", lang, "--order", order, "--case", "overt", "-o", output]
            subprocess.run([SYNTHLANG, "transform", source, *options], check=True)
            if word_ids(output, r"SourceId=(\d+)$") != expected:
                faults.append(f"{order} loses words")
            if not is_valid(output):
                faults.append(f"{order} is invalid" + ("" if is_valid(source) else ", as the input is"))
        failures += len(faults)
        print(
            lang, len(expected), "sentences:", "; ".join(faults) or "all orders whole and valid", flush=True
        )
sys.exit(failures > 0)
