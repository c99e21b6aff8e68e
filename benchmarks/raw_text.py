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
    job = [SYNTHLANG, "transform", "-q", "-o", Path(scratch, "out.jsonl")]
    sov, shuffle = ["--order", "SOV", "--case", "overt"], ["--order", "shuffle", "--parser", "none"]
    spacy = [*job, *sov, "--parser", "spacy"]
    stanza = [*job, *sov, "--model-dir", data_folder() / "stanza"]
    part = best_of(1, {"stanza": [*stanza, small], "spacy": [*spacy, small]}, cores=1)
    quarter = best_of(1, {"spacy": [*spacy, once], "bare": [sys.executable, "-c", BARE, once]}, cores=1)
    # Loading spaCy takes four seconds, which would hide these two ratios on less text.
    one, none = (measure(*command, whole, cores=1) for command in (spacy, [*job, *shuffle]))
    two = measure(*spacy, whole, "--workers", 2)
    tenfold = measure(*job, *shuffle, repeated(stories, 10, Path(scratch, "ten.jsonl")), cores=1)

print(f"spaCy {one.seconds:.1f} s in {one.megabytes:.0f} MB")
print(f"{part['stanza'].seconds / part['spacy'].seconds:.2f} times as fast as Stanza, on one record in 24")
print(f"{quarter['bare'].seconds / quarter['spacy'].seconds:.2f} times a bare nlp.pipe, on one in 4")
print(f"two workers: {one.seconds / two.seconds:.2f} times as fast as one")
print(f"no parser: {none.seconds:.2f} s, {one.seconds / none.seconds:.0f} times as fast as spaCy")
print(f"memory {none.megabytes:.0f} MB, and {tenfold.megabytes:.0f} MB at ten times the size")
