"""A new record format or output format takes one file."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import synthlang

RECORD_FORMAT = """
from synthlang.corpus.records import FORMATS, RecordFile


@FORMATS.register("labelled")
class Labelled(RecordFile):
    title = "labelled text"
    suffixes = (".lab",)

    @staticmethod
    def likelihood(lines, has_field):
        return all(line.startswith(b"__label__") for line in lines)

    def rows(self):
        for number, line in self.lines:
            start = line.index(" ") + 1
            yield self.row(number, line, [(line[start:], "plain", start, len(line))])

    def records(self, keep_broken):
        for _, line in self.lines:
            yield dict(zip(("label", "text"), line.split(" ", 1)))
"""
OUTPUT_FORMAT = """
from synthlang import registry


@registry.formats.register("length")
def length(line):
    return str(len(line.words))
"""
RUNS = """
from synthlang.cli import cli

command = "transform --parser none -q".split()
for given in (["a.lab"], ["a.dat"], ["a.csv", "--from", "labelled"], ["a.lab", "--to", "length"]):
    cli(command + given, standalone_mode=False)
"""


def test_one_file_adds_a_format(tmp_path):
    package = shutil.copytree(Path(synthlang.__file__).parent, tmp_path / "synthlang")
    (package / "corpus/records/labelled.py").write_text(RECORD_FORMAT)
    (package / "corpus/formats/length.py").write_text(OUTPUT_FORMAT)
    for name in ("a.lab", "a.dat", "a.csv"):
        (tmp_path / name).write_text("__label__A We RUN home\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", RUNS], cwd=tmp_path, env=environment, text=True)
    assert printed.splitlines() == [*["__label__A we run home"] * 3, "3"]
