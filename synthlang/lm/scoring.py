"""The score of a whole file of text, ids or minimal pairs."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from synthlang.corpus.pair_files import Pair, pairs_in
from synthlang.corpus.records import lines_of
from synthlang.errors import InputError, SettingError, one_of
from synthlang.files.reading import PathLike, TextFile
from synthlang.lm import checks, inputs
from synthlang.lm.scorer import Line, LineScore, Scorer
from synthlang.version import __version__

# Single precision cannot order two lines that are closer than this.
TIE_BITS = 1e-4
Progress = Callable[[int, float | None], None]


def score(
    model: PathLike | Scorer,
    path: PathLike,
    *,
    kind: str | None = None,
    source: PathLike | None = None,
    lines: bool = False,
    words: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Score a whole file of text, token ids or minimal pairs with a causal language model.

    Args:
        model: The name of a Hugging Face model, a model folder, or a `Scorer`.
        path: The file to score.
        kind: What the file holds, which is `text`, `ids` or `pairs`. By default its name and content decide.
        source: The text or CoNLL-U that the file was made from. The bits are divided by its words, so that
            variants can be compared. Without it, the words are counted in a family's manifest, or else in the
            text itself.
        lines: Whether to give the bits of each line or pair too, under `by_line`.
        words: Whether to give the surprisal of each word too, under `by_line`.
        progress: A function that is called after each line, with 1 and the share of the lines that is done.
        **options: The arguments of `Scorer`, such as `start`, `end`, `context` and `device`.

    Returns:
        For text or ids, a dict with `bits`, `bits_per_word`, `perplexity`, `lines`, `tokens` and
        `source_words`. For pairs, it has `accuracy`, `pairs`, `right`, `ties` and `by_uid`. Both have a
        `signature`.
    """
    name, texts = TextFile(path).name, list(lines_of(path))
    if not any(map(str.strip, texts)):
        raise InputError(name, None, "it is empty")
    kind = one_of("kind of input", kind, inputs.KINDS) if kind else inputs.kind_of(path, texts)
    if isinstance(model, Scorer) and options:
        raise SettingError(f"Pass {', '.join(options)} to the Scorer itself.")
    if kind == "pairs" and source is not None:
        raise SettingError("A source is for text and ids. Pairs are not scored by the word.")
    # All that can be refused without the model is refused before it is loaded.
    pairs = pairs_in(texts, name) if kind == "pairs" else []
    ids = [inputs.ids_in(text, name, number) for number, text in enumerate(texts, 1)] if kind == "ids" else []
    count, counted = _source_words(path, texts, kind, source)
    scorer = model if isinstance(model, Scorer) else Scorer(model, **options)

    if kind == "pairs":
        checks.check_pairs(scorer, pairs, name)
        members = [member for pair in pairs for member in pair.ids or pair.texts or ()]
        scores = list(_scores(scorer, members, words, progress))
        details = [_judged(*each) for each in zip(pairs, scores[::2], scores[1::2])]
        result = _accuracy(details) | {"by_uid": _by_uid(details)}
        with_ids = sum(pair.ids is not None for pair in pairs)
        method = f"input:pairs-{'text' if not with_ids else 'ids' if with_ids == len(pairs) else 'mixed'}"
    else:
        if kind == "ids":
            checks.check_ids(scorer, ids, Path(path), name)
        else:
            checks.check_text(scorer, Path(path))
        scores = list(_scores(scorer, ids or texts, words, progress))
        details = [{"line": number, **each} for number, each in enumerate(scores, 1)]
        result, method = _totals(scores, count), f"input:{kind}|words:{counted}"
    result["signature"] = f"{scorer.signature}|{method}|version:{__version__}"
    return result | ({"by_line": details} if lines or words else {})


def _scores(
    scorer: Scorer, lines: Sequence[Line], words: bool, progress: Progress | None
) -> Iterator[LineScore]:
    for done, found in enumerate(scorer.lines(lines, words=words), 1):
        if progress:
            progress(1, done / len(lines))
        yield found


def _source_words(
    path: PathLike, texts: list[str], kind: str, source: PathLike | None
) -> tuple[int | None, str]:
    """Their number, and where they were counted."""
    if source is not None:
        return inputs.words_in_source(source, texts)
    if count := inputs.words_in_manifest(path):
        return count, "manifest"
    return (sum(len(text.split()) for text in texts), "input") if kind == "text" else (None, "unknown")


def _totals(scores: list[LineScore], words: int | None) -> dict[str, Any]:
    bits, tokens = math.fsum(each["bits"] for each in scores), sum(each["tokens"] for each in scores)
    return {
        "bits": bits,
        "bits_per_word": bits / words if words else None,
        "perplexity": 2 ** (bits / tokens) if tokens else None,
        "lines": len(scores),
        "tokens": tokens,
        "source_words": words,
    }


def _judged(pair: Pair, good: LineScore, bad: LineScore) -> dict[str, Any]:
    lead = bad["bits"] - good["bits"]
    outcome = "tie" if abs(lead) < TIE_BITS else "right" if lead > 0 else "wrong"
    return {"line": pair.line, "UID": pair.uid, "outcome": outcome, "good": good, "bad": bad}


def _accuracy(judged: list[dict[str, Any]]) -> dict[str, Any]:
    outcomes = [each["outcome"] for each in judged]
    right, ties = outcomes.count("right"), outcomes.count("tie")
    return {"accuracy": 100 * right / len(judged), "pairs": len(judged), "right": right, "ties": ties}


def _by_uid(judged: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    groups: dict[str, list[dict[str, Any]]] = {}
    for each in judged:
        groups.setdefault(each["UID"], []).append(each)
    return {uid: _accuracy(group) for uid, group in groups.items()}
