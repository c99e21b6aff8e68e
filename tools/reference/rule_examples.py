"""Runs the examples of rule_examples.toml, so that the page shows only real output."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import synthlang

FOLDER = Path(__file__).parents[2] / "examples"
EXAMPLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
TYPOLOGY: dict[str, list[str]] = EXAMPLES.pop("typology")


class Example(NamedTuple):
    language: str
    before: str
    after: str


def of_rule(name: str) -> Iterator[Example]:
    """`before` is the same language less the rule, so that no default passes for the rule's work."""
    for example in EXAMPLES.get(name, ()):
        settings = tomllib.loads(example["language"])
        others = [rule for rule in settings["rules"] if rule["rule"] != name]
        before, after = (
            synthlang.Language(**each).apply(*_sentences()[example["sentence"]])
            for each in (settings | {"rules": others}, settings)
        )
        lines = [f"{out.text}  (flagged: {out.flag})" if out.flag else out.text for out in (before, after)]
        yield Example(
            example["language"], *(lines if lines[0] != lines[1] else _with_features(before, after))
        )


def of_typology(name: str) -> list[tuple[str, str]]:
    language = synthlang.Language.load(FOLDER / "typology" / f"{name}.toml")
    return [(text, language.apply(*_sentences()[text]).text) for text in TYPOLOGY[name]]


def _with_features(*outs: synthlang.Realization) -> list[str]:
    """Two lines of the same words, each word with the features that it lacks in the other line."""
    rows = [[line.split("\t") for line in out.to_conllu().splitlines() if line[:1].isdigit()] for out in outs]
    lines = []
    for words, twins in (rows, rows[::-1]):
        own = [set(word[5].split("|")) - {"_", *twin[5].split("|")} for word, twin in zip(words, twins)]
        marks = [f"[{'|'.join(sorted(features))}]" if features else "" for features in own]
        lines.append(" ".join(word[1] + mark for word, mark in zip(words, marks)))
    return lines


@cache
def _sentences() -> dict[str, tuple[synthlang.Sentence, int]]:
    return {
        " ".join(sentence.forms): (sentence, at)
        for path in sorted(FOLDER.glob("*.conllu"))
        for at, sentence in enumerate(synthlang.read(path))
    }
