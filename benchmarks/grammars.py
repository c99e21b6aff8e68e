"""The challenge set's time, sampling's memory, and enumeration beside NLTK's."""

import tempfile
import time

import nltk
from measure import SYNTHLANG, best_of, measure
from nltk.parse.generate import generate

from synthlang import Grammar


def words(symbol: str, count: int) -> str:
    return f"{symbol} -> " + " | ".join(f"'{symbol.lower()}{number}'" for number in range(count))


RULES = ["S -> NP VP", "NP -> D N | D A N", "VP -> V NP | V NP PP", "PP -> P N"]
CFG = "\n".join([*RULES, words("D", 2), words("N", 6), words("A", 3), words("V", 8), words("P", 3)])


def seconds(sentences) -> float:
    start = time.perf_counter()
    assert sum(1 for _ in sentences()) == Grammar.fromstring(CFG).count()
    return time.perf_counter() - start


rounds = [
    (
        seconds(lambda: (derivation.words() for derivation in Grammar.fromstring(CFG).enumerate())),
        seconds(lambda: generate(nltk.CFG.fromstring(CFG), n=10**6)),
    )
    for _ in range(3)
]
ours, theirs = map(min, zip(*rounds))
print(
    f"{Grammar.fromstring(CFG).count():,} sentences: {ours:.2f} s, NLTK {theirs:.2f} s: ratio {ours / theirs:.2f}"
)

with tempfile.TemporaryDirectory() as scratch:
    print(
        f"challenge {best_of(3, {'run': [SYNTHLANG, 'challenge', '-q', '-o', scratch]})['run'].seconds:.2f} s"
    )
for size in (100_000, 1_000_000):
    cost = measure(SYNTHLANG, "generate", "recursive", "-n", size)
    print(f"{size:,} samples: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
