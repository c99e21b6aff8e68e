"""Fuzz the grammar notation: python fuzz/grammars.py CORPUS_DIR -max_total_time=300

Seed the corpus with grammars/*.scfg, and run it in a folder that holds their tables.
"""

import sys
import warnings
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["synthlang"]):
    from synthlang.errors import SynthlangError
    from synthlang.grammar.engine import Grammar


def check(data: bytes) -> None:
    with suppress(SynthlangError):
        grammar = Grammar.fromstring(data.decode(errors="replace"))
        with suppress(SynthlangError):
            grammar.count()
        for derivation in grammar.sample(2, depth=6):
            derivation.text(len(grammar.sides) - 1)
            if grammar.has_trees:
                derivation.sentence()
        next(grammar.enumerate(4), None)
        next(grammar.sample(unique=True, depth=4), None)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
