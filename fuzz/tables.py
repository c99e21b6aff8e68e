"""Fuzz the table readers: python fuzz/tables.py CORPUS_DIR -max_total_time=300

Seed the corpus with the start of each grammars/*.csv.
"""

import sys
import warnings
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["synthlang"]):
    from synthlang.errors import SynthlangError
    from synthlang.files.tables import read_table
    from synthlang.grammar.engine import Grammar
    from synthlang.language.rules.forms.paradigms import Lexicon

GRAMMAR = """%table words.csv
S -> N[num=?n]:nsubj N[num=?n]:head
N[num=$num] -> $en[lemma=$en] [$weight] for pos=noun
"""
FOLDER = TemporaryDirectory()
TABLE, RULES = Path(FOLDER.name, "words.csv"), Path(FOLDER.name, "rules.scfg")


def check(data: bytes) -> None:
    TABLE.write_bytes(data)
    with suppress(SynthlangError):
        read_table(TABLE)
    with suppress(SynthlangError):
        Lexicon(TABLE)
    with suppress(SynthlangError):
        for derivation in Grammar.load(RULES).sample(2):
            derivation.sentence()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    RULES.write_text(GRAMMAR)
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
