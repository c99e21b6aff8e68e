"""How often a parser's trees give the same sentence in a language as a treebank's own."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypedDict

from synthlang.errors import InputError
from synthlang.language.definition import Language
from synthlang.realization.passage import Passage
from synthlang.trees.sentence import Sentence


class Reparsed(NamedTuple):
    """`pairs` has each sentence of a treebank, with the sentences that the parser makes of its text."""

    treebank: str
    parser: str
    pairs: Iterable[tuple[Sentence, Sequence[Sentence]]]


class Gold(TypedDict):
    treebank: str
    parser: str
    sentences: int
    split: int
    retokenized: int


def gold_agreement(reparsed: Reparsed, languages: Mapping[str, Language]) -> tuple[Gold, dict[str, float]]:
    """Give what was compared, and for each language the share of sentences that come out the same."""
    same: Counter[str] = Counter()
    sentences = split = retokenized = 0
    for index, (gold, parts) in enumerate(reparsed.pairs):
        sentences += 1
        split += len(parts) > 1
        retokenized += gold.forms != [form for part in parts for form in part.forms]
        for name, language in languages.items():
            # Each part of a split sentence would otherwise draw an order of its own.
            found = Passage([language.apply(part, index, draws_of=gold) for part in parts])
            same[name] += _unspaced(found.text) == _unspaced(language.apply(gold, index).text)
    if not sentences:
        raise InputError(reparsed.treebank, None, "it has no trees to compare the parser's with")
    compared = Gold(
        treebank=reparsed.treebank,
        parser=reparsed.parser,
        sentences=sentences,
        split=split,
        retokenized=retokenized,
    )
    return compared, {name: same[name] / sentences for name in languages}


def _unspaced(text: str) -> str:
    """To write *e - mail* for *e-mail* is a convention, and no error."""
    return "".join(text.split())
