"""Fuzz language files and family files. Only SynthlangError may escape.

python fuzz/settings.py -max_total_time=300 -artifact_prefix=/tmp/
"""

import random
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import atheris

from synthlang.files.bundled import LANGUAGES

with atheris.instrument_imports(include=["synthlang"]):
    from synthlang.corpus.source import Source
    from synthlang.errors import SynthlangError
    from synthlang.families.description import Family
    from synthlang.language.definition import Language

EXAMPLES = Path(__file__).parents[1] / "examples"
SCRATCH = Path(mkdtemp(prefix="fuzz-settings-"))
SENTENCES = list(Source(EXAMPLES / "sample.conllu").sentences())[:3]
SEEDS = [
    *(path.read_bytes() for path in [*LANGUAGES.path.glob("*.toml"), *EXAMPLES.glob("*.toml")]),
    b'order = { SOV = 1, VSO = 2 }\nseed = 1\ncase = "declension"\nlexicon = "a.tsv"\nobjects = ["obj"]\n',
    b'order = "SOV=0.5,SVO=0.5"\nper_clause = true\ncasing = "true"\nagreement = "lemma"\n',
    b'[[rules]]\nrule = "case"\nparadigm = { nsubj = ["a", "b"], dobj = "c", iobj = "" }\nshares = [1, 0]\n',
    b'[[rules]]\nrule = "fitted"\nbefore = { "* * *" = 0.2 }\ndistance = { "* before obj" = 1.5 }\n',
    b'[[rules]]\nrule = "weight-grammar"\nweights = { obj = { side = "before", distance = 1 } }\n',
    b'source = "a"\nseeds = [1]\nlanguages = ["sov", "a.toml"]\n[parser]\nmodel_dir = "m"\nlang = "fr"\n',
]
VALUES = [
    *rb'0 -1 1e308 5e-324 nan inf true 2020-01-01 [] {} [[]] [1e308,1e308] "" "." "~no.x" "\u0000.x"'.split(),
    *(b"9" * 400, b"9" * 5000, b"0x" + b"f" * 5000, b'"' + b"n" * 300 + b'"', b"[" * 2000),
]
VALUE = re.compile(rb'"[^"\n]*"|\[[^][\n]*\]|\{[^{}\n]*\}|\b\d[\d.]*|true|false')


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Random bytes are seldom TOML, so mostly swap whole values and lines."""
    draw = random.Random(seed)
    other, values = draw.choice(SEEDS), list(VALUE.finditer(data, draw.randrange(len(data) + 1)))
    if values and draw.random() < 0.6:
        new = draw.choice(draw.choice([VALUES, VALUE.findall(other)]))
        return (data[: values[0].start()] + new + data[values[0].end() :])[:max_size]
    if draw.random() < 0.5:
        return (data + b"\n" + draw.choice([other, *other.split(b"\n")]))[:max_size]
    return bytes(atheris.Mutate(data, max_size))


def check(data: bytes) -> None:
    file = SCRATCH / "settings.toml"
    # With no slash, a path in the file cannot lead to a device or to someone else's file.
    file.write_bytes(data.replace(b"/", b"_"))
    loaders: list[Callable[[], list[Language]]] = [
        lambda: [Language.load(file)],
        lambda: list(Family.load(file).variants.values())[:3],
    ]
    for load in loaders:
        with suppress(SynthlangError):
            for language in load():
                assert language.signature
                for out in map(language.apply, SENTENCES, range(len(SENTENCES))):
                    assert "\n" not in out.text and out.to_conllu() and out.to_json()


if __name__ == "__main__":
    (SCRATCH / "a.tsv").write_text("dog\t2\n")
    (corpus := SCRATCH / "corpus").mkdir()
    for number, seed in enumerate(SEEDS):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([*sys.argv, "-max_len=8000", str(corpus)], check, custom_mutator=mutate)
    atheris.Fuzz()
