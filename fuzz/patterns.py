"""Fuzz the pattern reader and matcher: python fuzz/patterns.py CORPUS_DIR -max_total_time=300

Seed the corpus with synthlang/syntax/patterns/bundled/*.grew.
"""

import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["synthlang.syntax.patterns"]):
    import synthlang
    from synthlang.errors import SynthlangError
    from synthlang.syntax.patterns import Census, Pattern

SENTENCES = list(islice(synthlang.read(Path(__file__).parent.parent / "examples" / "sample.conllu"), 2))
FOLDER = TemporaryDirectory()


def check(data: bytes) -> None:
    with suppress(SynthlangError):
        pattern = Pattern(data.decode(errors="replace"), Path(FOLDER.name))
        census = Census(pattern.labels)
        for sentence in SENTENCES:
            assert pattern.found_in(sentence) == bool(list(pattern.matches(sentence)))
            census.see(sentence)
        census.complaints(matched=False)


if __name__ == "__main__":
    Path(FOLDER.name, "list.txt").write_text("the\ndog\n")
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
