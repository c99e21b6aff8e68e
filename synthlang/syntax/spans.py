"""Spans that BIO tags in MISC mark, such as named entities."""

import re
from collections.abc import Sequence
from itertools import groupby

from synthlang.trees.sentence import parse_features

_TAG = re.compile(r"([BIESLU])(-.+)?")
_CONTINUES = re.compile(r"=[IEL](?:[-|\t]|$)")
# Their values are text, which may happen to look like a tag, as *E-mail* does.
_TEXT_KEYS = re.compile("Correct|Translit|Gloss|MSeg|Lemma|Form|Orig")


def tagged_spans(misc: Sequence[str], key: str) -> list[range]:
    """Give the spans that the tags under `key` mark, in IOB1, IOB2, BIOES or BILOU."""
    spans: list[range] = []
    open_label = None
    for word, column in enumerate(misc):
        tag = _TAG.fullmatch(parse_features(column).get(key, "")) if key in column else None
        if tag and tag[1] in "IEL" and open_label == (tag[2] or ""):
            spans[-1] = range(spans[-1].start, word + 1)
        elif tag:
            spans.append(range(word, word + 1))
        open_label = tag[2] or "" if tag and tag[1] in "BI" else None
    return spans


def retagged(misc: Sequence[str], slots: Sequence[int]) -> Sequence[str]:
    """Give MISC with tags that are valid in the order `slots`. Each piece of a divided span is a span."""
    if not _CONTINUES.search("\t".join(misc)) or list(slots) == list(range(len(misc))):
        return misc
    columns = [dict(parse_features(column)) for column in misc]
    changed = list(misc)
    for key in {key for column in columns for key in column if not _TEXT_KEYS.search(key)}:
        values = [column.get(key, "O") for column in columns]
        if not all(value == "O" or _TAG.fullmatch(value) for value in values):
            continue
        letters = {value[0] for value in values}
        last, single = "ES" if letters & {"E", "S"} else "LU" if letters & {"L", "U"} else "IB"
        span_of = {word: span for span in tagged_spans(misc, key) for word in span}
        for span, run in groupby(slots, span_of.get):
            if span is None:
                continue
            words = list(run)
            letters_in_run = f"B{'I' * (len(words) - 2)}{last}" if len(words) > 1 else single
            for word, letter in zip(words, letters_in_run):
                item = f"{key}={letter}{values[word][1:]}"
                changed[word] = "|".join(
                    item if old.startswith(f"{key}=") else old for old in changed[word].split("|")
                )
    return changed
