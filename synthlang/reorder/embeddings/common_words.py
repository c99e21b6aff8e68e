"""Whether a text is in a language that some `.vec` files are for.

Having a vector proves little: a large English file also has `le`, `de` and `und`. But such a file lists
its commonest words first, and only its own language uses those as often as the training text did.
"""

from collections.abc import Iterable
from statistics import median_high
from typing import TypedDict

from synthlang.errors import InputError
from synthlang.reorder.embeddings.vectors import Vectors
from synthlang.trees.sentence import Sentence

# Five kinds of English text had at least 0.79 of the share in training, and 29 other languages at most 0.2.
_LEAST_PART = 1 / 3
# A shorter text, such as an address, may have no common word by chance.
_LEAST_EXPECTED = 50


class CommonWords(TypedDict):
    """The `share` of the training text's words that are among the `first` of a file."""

    first: int
    share: float


def common_words(vectors: Vectors | None, sentences: Iterable[Sentence]) -> CommonWords | None:
    """As many first words as make up half of those with a vector. None unless the vectors are from files."""
    ranks = _ranks(vectors, sentences)
    if not (known := [rank for rank in ranks if rank]):
        return None
    first = median_high(known)
    return CommonWords(first=first, share=sum(rank <= first for rank in known) / len(ranks))


def require_common_words(
    trained: CommonWords, vectors: Vectors | None, sentences: Iterable[Sentence], name: str
) -> None:
    ranks = _ranks(vectors, sentences)
    found = sum(rank <= trained["first"] for rank in ranks if rank)
    expected = trained["share"] * len(ranks)
    if expected >= _LEAST_EXPECTED and found < _LEAST_PART * expected:
        cause = (
            f"it seems not to be in the language of the model's vectors: their commonest words make up "
            f"{found / len(ranks):.0%} of it, and {trained['share']:.0%} of the training text"
        )
        advice = (
            "Give this language's aligned vectors with --embeddings, or the model's own if they are meant. "
            "In an experiment, write {lang} in the path of the embeddings."
        )
        raise InputError(name, None, cause, advice)


def _ranks(vectors: Vectors | None, sentences: Iterable[Sentence]) -> list[int | None]:
    """Each word's place in its file. Numbers and punctuation belong to every language, and are left out."""
    ranks = vectors.ranks if vectors else {}
    forms = (form for sentence in sentences for form in sentence.forms if any(map(str.isalpha, form)))
    return [ranks.get(form.lower(), ranks.get(form)) for form in forms]
