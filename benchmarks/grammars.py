"""The challenge set's time, sampling's memory, and enumeration beside NLTK's."""

import tempfile
import time
from importlib import import_module

import nltk
from measure import SYNTHLANG, best_of, measure

from synthlang import Grammar

theirs = import_module("nltk.parse.generate")
theirs.MAX_GENERATE_OPERATIONS = 10**9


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
        seconds(lambda: theirs.generate(nltk.CFG.fromstring(CFG))),
    )
    for _ in range(3)
]
ours, other = map(min, zip(*rounds))
size = Grammar.fromstring(CFG).count()
print(f"{size:,} sentences: {ours:.2f} s, NLTK {other:.2f} s: ratio {ours / other:.2f}")

with tempfile.TemporaryDirectory() as scratch:
    cost = best_of(3, {"run": [SYNTHLANG, "challenge", "-q", "-o", scratch]})["run"]
    print(f"challenge {cost.seconds:.2f} s")
for size in (100_000, 1_000_000):
    cost = measure(SYNTHLANG, "generate", "recursive", "-n", size)
    print(f"{size:,} samples: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
