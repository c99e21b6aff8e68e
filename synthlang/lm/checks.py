"""Whether a file's ids and text are those of the model that is to score them."""

from pathlib import Path

from synthlang.errors import InputError
from synthlang.lm.loading import load_tokenizer
from synthlang.lm.scorer import Scorer
from synthlang.minimal_pairs.reading import Pair

_ADVICE = "Use a model that has the tokenizer and the markers of these ids."


def check_ids(scorer: Scorer, lines: list[list[int]], path: Path, name: str) -> None:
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


def check_text(scorer: Scorer, path: Path, name: str) -> None:
    if scorer.trained_on_ids or (path.suffix == ".src" and path.with_suffix(".ids").is_file()):
        cause = "this is text, and that of a language over subwords need not give its ids again"
        raise InputError(name, None, cause, "Score the ids, or pass --from text to score the text anyway.")


def check_pairs(scorer: Scorer, pairs: list[Pair], name: str) -> None:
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
