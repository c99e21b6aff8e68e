"""Hugging Face models and tokenizers, by name or from a folder, with none of their own code."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.parametrize import register_parametrization

from synthlang.errors import InputError, SettingError
from synthlang.files.digests import file_digest, key_of
from synthlang.training.pretrained import loading
from synthlang.training.storage import CHECKPOINT, CONFIG, WEIGHTS, Format, read_config

FORMAT = Format("synthlang language model", 2)
# The same function as GPT-2's "gelu_new", in one step where that takes eight.
FUSED_GELU = "gelu_pytorch_tanh"
_ADVICE = "Code that comes with a model is never run. With no network, name a folder that holds a copy."
_SEPARATORS = ("<|endoftext|>", "<|end_of_text|>", "</s>", "<eos>")


def load_tokenizer(name: str) -> Any:
    with loading("tokenizer", name, _ADVICE) as transformers:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # Where a folder has no tokenizer, the library makes up an empty one.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(name, None, "it has no tokenizer", "Save the tokenizer's files in that folder.")
    return tokenizer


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


def own_config(name: str) -> dict[str, Any]:
    """That of a folder which synthlang wrote, once its version is checked. For any other model, nothing."""
    with suppress(OSError, json.JSONDecodeError, UnicodeDecodeError, AttributeError):
        if str(json.loads(Path(name, CONFIG).read_bytes()).get("format")).startswith("synthlang"):
            config = read_config(Path(name), FORMAT)
            if not Path(name, WEIGHTS).exists():
                raise InputError(
                    name, None, f"it has no {WEIGHTS}", "Has training reached its first validation?"
                )
            return config
    return {}


def pieces_digest(ids: Mapping[str, int]) -> str:
    return key_of(sorted(ids.items()))


def check_own_tokenizer(name: str, config: Mapping[str, Any], ids: Mapping[str, int]) -> None:
    """Refuse a tokenizer that our model was not trained with. Format 1 records only its size."""
    digest = pieces_digest(ids)
    if config["vocab_size"] != max(ids.values()) + 1 or config.get("pieces", digest) != digest:
        raise foreign_tokenizer(name)


def foreign_tokenizer(name: str) -> InputError:
    cause = "its tokenizer is not the one that the model was trained with"
    return InputError(name, None, cause, "Put the model's own tokenizer files back.")


class _Widened(torch.nn.Module):
    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        return weight.float()


def _compute_in_32_bits(model: torch.nn.Module) -> None:
    """Widen each 16-bit weight only while it is used. 16-bit sums would blur the scores of close pairs."""
    for module in list(model.modules()):
        for name, weight in list(module.named_parameters(recurse=False)):
            if weight.dtype in (torch.float16, torch.bfloat16):
                register_parametrization(module, name, _Widened(), unsafe=True)


def load_model(name: str) -> Any:
    """Its weights take the memory that they were saved in, and it computes in full precision."""
    with loading("model", name, _ADVICE) as transformers:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if getattr(config, "activation_function", None) == "gelu_new":
            config.activation_function = FUSED_GELU
        model, found = transformers.AutoModelForCausalLM.from_pretrained(
            name, config=config, dtype="auto", trust_remote_code=False, output_loading_info=True
        )
    if config.is_encoder_decoder:
        raise InputError(name, None, "it has an encoder, so it is not a causal language model")
    if missing := sorted(found["missing_keys"]):
        cause = f"it lacks weights that a causal language model needs, such as {missing[0]}"
        raise InputError(name, None, cause, "They would be random, and so would its scores.")
    _compute_in_32_bits(model)
    return model.eval()


def revision_of(name: str) -> str:
    """The hub's commit, or a digest of a folder's weights."""
    if not Path(name).is_dir():
        from transformers.utils import cached_file

        return Path(cached_file(name, CONFIG, local_files_only=True)).parent.name[:12]
    files = sorted(Path(name).glob("*.safetensors")) or sorted(Path(name).glob("pytorch_model*.bin"))
    return key_of([file_digest(path) for path in files if path.name != CHECKPOINT])[:12]
