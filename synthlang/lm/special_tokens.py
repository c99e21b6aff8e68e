"""The tokens between which a line is scored."""

from typing import Any

from synthlang.errors import SettingError

_SEPARATORS = ("<|endoftext|>", "<|end_of_text|>", "</s>", "<eos>")


def document_separator(tokenizer: Any) -> int | None:
    """The id that stood between documents in training. A chat model's `eos_token` ends a turn instead."""
    added = tokenizer.get_added_vocab() if tokenizer.chat_template else {}
    named = [added[piece] for piece in _SEPARATORS if piece in added]
    end: int | None = tokenizer.eos_token_id
    return named[0] if named and end not in named else end


def start_token(tokenizer: Any) -> int | None:
    """The id that the tokenizer itself puts before a text, or else the document separator.

    `bos_token` comes last, since in a chat model it may open a turn.
    """
    encoded = tokenizer("a", return_special_tokens_mask=True)
    if encoded["special_tokens_mask"][:1] == [1]:
        return int(encoded["input_ids"][0])
    separator = document_separator(tokenizer)
    return tokenizer.bos_token_id if separator is None else separator


def token_named(given: str | int, pieces: dict[int, str], model: str) -> int:
    """The id of a token that is given by its id, or as the vocabulary spells it."""
    ids = {piece: number for number, piece in pieces.items()} | {str(number): number for number in pieces}
    if str(given) not in ids:
        raise SettingError(f"The start token {given!r} is neither an id nor a piece of {model}.")
    return ids[str(given)]
