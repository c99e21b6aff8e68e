"""The score of a whole file of text, ids or minimal pairs."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from synthlang.errors import InputError, SettingError, one_of
from synthlang.files.reading import PathLike, TextFile
from synthlang.lm import inputs
from synthlang.lm.accuracy import accuracies, outcome_of
from synthlang.lm.loading import load_tokenizer
from synthlang.lm.scorer import Line, LineScore, Scorer
from synthlang.minimal_pairs.reading import MIN_PAIRS, Pair, pairs_in
from synthlang.realization.marker_spans import Span
from synthlang.training.lineup import knows_markers, spans_of
from synthlang.training.model_checks import require_same_build
from synthlang.version import __version__

Progress = Callable[[int, float | None], None]
_ADVICE = "Use a model that has the tokenizer and the markers of these ids."


def score(
    model: PathLike | Scorer,
    path: PathLike,
    *,
    kind: str | None = None,
    field: str | int | None = None,
    header: bool = False,
    delimiter: str | None = None,
    source: PathLike | None = None,
    lines: bool = False,
    words: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Score a whole file of text, token ids, records or minimal pairs with a causal language model.

    Args:
        model: The name of a Hugging Face model, a model folder, or a `Scorer`.
        path: The file to score.
        kind: What the file holds: `text`, `ids`, `pairs`, or records as `jsonl`, `csv`, `tsv` or `parquet`.
            By default its name and content decide.
        field: In a file of records, the field to score, or its column from 1. It is `text` by default.
        header: Whether a table has a header, though `field` is a number.
        delimiter: What parts the cells of a CSV file. By default its content decides.
        source: The text, records or CoNLL-U that the file was made from. The bits are divided by its words,
            so that variants can be compared. A file of a built family needs none.
        lines: Whether to give the bits of each line or pair too, under `by_line`.
        words: Whether to give the surprisal of each word too, under `by_line`.
        progress: A function that is called after each line, with 1 and the share of the lines that is done.
        **options: The arguments of `Scorer`, such as `start`, `end`, `context` and `device`.

    Returns:
        For text or ids, a dict with `bits`, `bits_per_word`, `perplexity`, `lines`, `tokens` and
        `source_words`. `bits_per_word` is `None` unless the source's words are known. A family's text also
        has `stem_bits`, `marker_bits`, `stem_bits_per_word` and `marker_bits_per_word`. For pairs, it has
        `accuracy`, `pairs`, `right`, `ties` and `by_uid`, and the same under `own_parse` for carried pairs
        that are scored apart. An `accuracy` is `None` where too few pairs survived. Both have a `signature`.
    """
    given = {"field": field, "header": header, "delimiter": delimiter}
    table = {key: value for key, value in given.items() if value is not None and value is not False}
    asked = one_of("kind of input", kind, inputs.KINDS) if kind else None
    name, (kind, texts) = TextFile(path).name, inputs.read_input(path, asked, table)
    if isinstance(model, Scorer) and options:
        raise SettingError(f"Pass {', '.join(options)} to the Scorer itself.")
    if kind == "pairs" and source is not None:
        raise SettingError("A source is for text and ids. Pairs are not scored by the word.")
    # All that can be refused without the model is refused before it is loaded.
    pairs = pairs_in(texts, name) if kind == "pairs" else []
    ids = [inputs.ids_in(text, name, number) for number, text in enumerate(texts, 1)] if kind == "ids" else []
    count, counted = _source_words(path, texts, source, table)
    require_same_build(model.name if isinstance(model, Scorer) else model, path)
    scorer = model if isinstance(model, Scorer) else Scorer(model, **options)

    if kind == "pairs":
        _check_pairs(scorer, pairs, name)
        members = [member for pair in pairs for member in pair.ids or pair.texts or ()]
        scores = list(_scores(scorer, members, words, progress))
        details = [
            {"line": pair.line, "UID": pair.uid, "outcome": outcome_of(good, bad), "good": good, "bad": bad}
            | ({"own_parse": pair.own_parse} if pair.carried else {})
            for pair, good, bad in zip(pairs, scores[::2], scores[1::2])
        ]
        result: dict[str, Any] = dict(accuracies(pairs, list(map(outcome_of, scores[::2], scores[1::2]))))
        with_ids = sum(pair.ids is not None for pair in pairs)
        method = f"input:pairs-{'text' if not with_ids else 'ids' if with_ids == len(pairs) else 'mixed'}"
        if any(pair.carried for pair in pairs):
            method += f"|min-pairs:{MIN_PAIRS}"
    else:
        if kind == "ids":
            _check_ids(scorer, ids, Path(path), name)
        elif asked != "text":
            _check_text(scorer, Path(path), name)
        is_marked = kind == "text" and not table and scorer.tokenizer.is_fast and knows_markers(Path(path))
        spans = spans_of(Path(path)) if is_marked else None
        scores = list(_scores(scorer, ids or texts, words, progress, spans))
        details = [{"line": number, **each} for number, each in enumerate(scores, 1)]
        result, method = _totals(scores, count), f"input:{kind}|words:{counted}"
    result["signature"] = f"{scorer.signature}|{method}|version:{__version__}"
    return result | ({"by_line": details} if lines or words else {})


def _scores(
    scorer: Scorer,
    lines: Sequence[Line],
    words: bool,
    progress: Progress | None,
    spans: Iterator[list[Span]] | None = None,
) -> Iterator[LineScore]:
    for done, found in enumerate(scorer.marked_lines(lines, spans, words), 1):
        if progress:
            progress(1, done / len(lines))
        yield found


def _source_words(
    path: PathLike, texts: list[str], source: PathLike | None, table: Mapping[str, str | int]
) -> tuple[int | None, str]:
    """Their number, and where they were counted. The input's own words differ between variants."""
    if source is not None:
        return inputs.words_in_source(source, texts, table)
    if count := inputs.words_in_manifest(path):
        return count, "manifest"
    return None, "unknown"


def _totals(scores: list[LineScore], words: int | None) -> dict[str, float | None]:
    bits, tokens = math.fsum(each["bits"] for each in scores), sum(each["tokens"] for each in scores)
    totals: dict[str, float | None] = {
        "bits": bits,
        "bits_per_word": bits / words if words else None,
        "perplexity": 2 ** (bits / tokens) if tokens else None,
        "lines": len(scores),
        "tokens": tokens,
        "source_words": words,
    }
    if "marker_bits" in scores[0]:
        of_markers = math.fsum(each["marker_bits"] for each in scores)
        for name, own in (("stem_bits", bits - of_markers), ("marker_bits", of_markers)):
            totals |= {name: own, f"{name}_per_word": own / words if words else None}
    return totals


def _check_ids(scorer: Scorer, lines: list[list[int]], path: Path, name: str) -> None:
    for number, ids in enumerate(lines, 1):
        if fault := scorer.lacking(ids):
            raise InputError(name, number, fault, _ADVICE)
    if path.is_file() and (path.parent / "tokenizer.json").is_file():
        theirs = {n: piece for piece, n in load_tokenizer(str(path.parent)).get_vocab().items()}
        for piece in sorted({piece for ids in lines for piece in ids}):
            if theirs.get(piece) != scorer.pieces[piece]:
                cause = (
                    f"the id {piece} is {theirs.get(piece)!r} in the tokenizer beside it, "
                    f"but {scorer.pieces[piece]!r} in {scorer.name}"
                )
                raise InputError(name, None, cause, _ADVICE)


def _check_text(scorer: Scorer, path: Path, name: str) -> None:
    if scorer.trained_on_ids or (path.suffix == ".src" and path.with_suffix(".ids").is_file()):
        cause = "this is text, and that of a language over subwords need not give its ids again"
        raise InputError(name, None, cause, "Score the ids, or pass --from text to score the text anyway.")


def _check_pairs(scorer: Scorer, pairs: list[Pair], name: str) -> None:
    """Ids of another tokenizer may all be in range. Only the text beside them can show it."""
    for pair in pairs:
        for ids in pair.ids or ():
            if fault := scorer.lacking(ids):
                raise InputError(name, pair.line, fault, _ADVICE)
        # A tokenizer that drops case or accents cannot spell a text again, but still gives its ids.
        if (
            pair.ids
            and pair.texts
            and scorer.tokenizer.encode(pair.texts[0], add_special_tokens=False) != pair.ids[0]
        ):
            spelt = scorer.tokenizer.decode(pair.ids[0], clean_up_tokenization_spaces=False)
            if "".join(spelt.split()) != "".join(pair.texts[0].split()):
                cause = f"in {scorer.name} the ids do not spell the text, but {spelt[:80]!r}"
                raise InputError(name, pair.line, cause, _ADVICE)
