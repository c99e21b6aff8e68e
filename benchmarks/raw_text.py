"""Raw stories to SOV with overt case: the parsers side by side, workers, and memory."""

import sys
import tempfile
from pathlib import Path

from measure import SYNTHLANG, best_of, data_folder, measure, repeated

from synthlang.files.reading import read_lines

BARE = """
import json, spacy, sys
nlp = spacy.load("en_core_web_sm", exclude=["ner"])
texts = (line for row in open(sys.argv[1]) for line in json.loads(row)["text"].split("\\n"))
for doc in nlp.pipe(texts):
    pass
"""

with tempfile.TemporaryDirectory() as scratch:
    stories = data_folder() / "stories/stories.jsonl.xz"
    records = list(read_lines(stories))
    whole = repeated(stories, 1, Path(scratch, "whole.jsonl"))
    once, small = Path(scratch, "quarter.jsonl"), Path(scratch, "small.jsonl")
    for path, step in ((once, 4), (small, 24)):
        path.write_text("".join(f"{record}\n" for record in records[::step]), encoding="utf-8")
    job = [SYNTHLANG, "transform", "-q", "--split-sentences", "-o", Path(scratch, "out.jsonl")]
    sov, shuffle = ["--order", "SOV", "--case", "overt"], ["--order", "shuffle", "--parser", "none"]
    spacy = [*job, *sov, "--parser", "spacy"]
    stanza = [*job, *sov, "--model-dir", data_folder() / "stanza"]
    part = best_of(1, {"stanza": [*stanza, small], "spacy": [*spacy, small]}, cores=1)
    commands = {
        "spacy": [*spacy, once],
        "bare": [sys.executable, "-c", BARE, once],
        "none": [*job, *shuffle, once],
    }
    cost = best_of(1, commands, cores=1)
    two = measure(*spacy, once, "--workers", 2)
    onefold = measure(*job, *shuffle, whole, cores=1)
    tenfold = measure(*job, *shuffle, repeated(stories, 10, Path(scratch, "ten.jsonl")), cores=1)

ours = cost["spacy"].seconds
print(f"spaCy {ours:.1f} s in {cost['spacy'].megabytes:.0f} MB")
print(f"{part['stanza'].seconds / part['spacy'].seconds:.2f} times as fast as Stanza, on one record in 24")
print(f"{cost['bare'].seconds / ours:.2f} times as fast as a bare nlp.pipe")
print(f"two workers: {ours / two.seconds:.2f} times as fast as one")
print(f"no parser: {cost['none'].seconds:.2f} s, {ours / cost['none'].seconds:.0f} times as fast as spaCy")
print(f"memory {onefold.megabytes:.0f} MB, and {tenfold.megabytes:.0f} MB at ten times the size")
