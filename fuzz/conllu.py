"""Fuzz the CoNLL-U reader and the writers. Only SynthlangError may escape, and no line may slip.

python fuzz/conllu.py -max_total_time=300 -artifact_prefix=/tmp/
"""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import atheris

with atheris.instrument_imports(include=["synthlang"]):
    from synthlang.corpus.source import Source
    from synthlang.corpus.tally import Tally
    from synthlang.errors import SynthlangError
    from synthlang.language.definition import Language

SCRATCH = Path(mkdtemp(prefix="fuzz-conllu-"))
LANGUAGES = [Language("random", "overt", casing="true"), Language.load("head-final"), Language.load("hop-4")]
BLOCKS = (Path(__file__).parents[1] / "examples/sample.conllu").read_bytes().split(b"\n\n")
REST = b"\t_\t_\t_\t_\t_\t_\t_\t_\n"
SEEDS = [
    *(first + b"\n\n" + second for first, second in zip(BLOCKS[::2], BLOCKS[1::2])),
    b"# global.columns = FORM ID HEAD DEPREL\na\t1\t0\troot\n\nb\t2\t1\tobj\n\nc\t1\t0\troot\n",
    b"# sent_id = 1\n\n# sent_id = 2\n# text = a\n\nb\n0.1\ta" + REST + b"1-2\tab" + REST + BLOCKS[0],
    b"# unparsed = blank line\n1\t\n\t\n" + REST + b"\n\xef\xbb\xbf1 a a X _ _ 0 root _ _\r\n",
]


def check(data: bytes) -> None:
    given, written = SCRATCH / "given", SCRATCH / "written"
    given.write_bytes(data)
    language = LANGUAGES[len(data) % len(LANGUAGES)]
    for on_error in ("stop", "keep"):
        outs = []
        with suppress(SynthlangError):
            # Only the guess is tried without a format, since raw text would start the parser.
            Source(given)
            sentences = Source(given, "conllu", on_error).sentences()
            outs = [language.apply(sentence, index) for index, sentence in enumerate(sentences)]
        for out in outs:
            Tally().count(out)
            assert "\n" not in out.text + out.to_json(arguments=True) + out.to_pharaoh()
        written.write_bytes("".join(out.to_conllu() for out in outs).encode())
        with suppress(SynthlangError):
            assert Source(written, "conllu", on_error).count() == len(outs)


if __name__ == "__main__":
    (corpus := SCRATCH / "corpus").mkdir()
    for number, seed in enumerate(SEEDS):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([*sys.argv, "-max_len=2000", str(corpus)], check)
    atheris.Fuzz()
