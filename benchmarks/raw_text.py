"""Raw text to SOV with overt case, beside spaCy only parsing it. Times are processor time.

python benchmarks/raw_text.py              # en_core_web_sm, and no parser
python benchmarks/raw_text.py transformer  # en_core_web_trf, on single lines and on paragraphs
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from measure import SYNTHLANG, data_folder, distinct, measure, repeated, together

from synthlang.files.reading import read_lines
from synthlang.machine.process import take_over_process
from synthlang.parsers import ParserSettings

BARE = """
import spacy, sys
nlp = spacy.load("en_core_web_sm", exclude=["ner"])
for doc in nlp.pipe(open(sys.argv[1], encoding="utf-8").read().splitlines(), batch_size=256):
    pass
"""
WORDS, TRANSFORMER_WORDS, PARAGRAPH_LINES = 100_000, 1500, 8


def small_model(scratch: Path) -> None:
    stories = data_folder() / "stories/stories.jsonl.xz"
    corpora = {
        "Europarl": read_lines(data_folder() / "europarl/en.txt.xz"),
        "stories": (line for row in read_lines(stories) for line in json.loads(row)["text"].splitlines()),
    }
    for name, lines in corpora.items():
        text = scratch / f"{name}.txt"
        text.write_text("".join(f"{line}\n" for line in distinct(lines, WORDS)), encoding="utf-8")
        job = [SYNTHLANG, "transform", text, "-q", "--parser", "spacy", "--order", "SOV", "--case", "overt"]
        bare, one, two = together(
            [sys.executable, "-c", BARE, text], *([*job, "--workers", n] for n in (1, 2))
        )
        print(f"{name}: spaCy alone {bare.processor_seconds:.1f} s in {bare.megabytes:.0f} MB")
        for workers, ours in (("one worker", one), ("two workers", two)):
            took, ratio = ours.processor_seconds, ours.processor_seconds / bare.processor_seconds
            print(f"  {workers}: {ratio:.2f} times as long, {took:.1f} s in {ours.megabytes:.0f} MB")
    shuffle = [SYNTHLANG, "transform", "-q", "--order", "shuffle", "--parser", "none"]
    once, tenfold = (
        measure(*shuffle, repeated(stories, times, scratch / "all.jsonl"), cores=1) for times in (1, 10)
    )
    print(f"no parser, all the stories: {once.processor_seconds:.1f} s in {once.megabytes:.0f} MB")
    print(f"  at ten times the size: {tenfold.megabytes:.0f} MB")


def transformer() -> None:
    """The same words each way, and without the time to load the model."""
    take_over_process()
    lines = distinct(read_lines(data_folder() / "europarl/en.txt.xz"), TRANSFORMER_WORDS)
    paragraphs = [" ".join(lines[at : at + PARAGRAPH_LINES]) for at in range(0, len(lines), PARAGRAPH_LINES)]
    settings = ParserSettings("spacy", device="cpu", model="en_core_web_trf")
    parser = settings.kind(settings)
    parser.parse(["This loads the model."])

    import spacy
    import torch

    torch.set_num_threads(1)
    nlp = spacy.load("en_core_web_trf", exclude=["ner"])
    # As in a real run, texts reach the parser in order of length.
    ways = {
        "single lines": lambda: parser.parse(sorted(lines, key=len)),
        "paragraphs": lambda: parser.parse(sorted(paragraphs, key=len)),
        "spaCy alone, single lines": lambda: list(nlp.pipe(lines)),
    }
    seconds = {}
    for name, way in ways.items():
        start = time.process_time()
        way()
        seconds[name] = time.process_time() - start
        print(f"{name}: {len(' '.join(lines).split()) / seconds[name]:.0f} words a second")
    ours, whole, bare = seconds.values()
    print(
        f"single lines take {ours / whole:.2f} times as long as paragraphs, {ours / bare:.2f} as spaCy alone"
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["transformer"]:
        transformer()
    else:
        with tempfile.TemporaryDirectory() as folder:
            small_model(Path(folder))
