"""Hugging Face models and tokenizers, by name or from a folder, with none of their own code."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch.nn.utils.parametrize import register_parametrization

from synthlang.errors import InputError, SynthlangError
from synthlang.files.digests import file_digest, key_of
from synthlang.training.storage import CHECKPOINT, CONFIG, WEIGHTS, Format, read_config

FORMAT = Format("synthlang language model", 2)
# The same function as GPT-2's "gelu_new", in one step where that takes eight.
FUSED_GELU = "gelu_pytorch_tanh"


@contextmanager
def _loading(what: str, name: str) -> Iterator[Any]:
    if not Path(name).is_dir() and (Path(name).exists() or Path(name).is_absolute() or name.startswith(".")):
        raise InputError(name, None, f"this is not a folder, so it holds no {what}")
    import transformers

    logging = transformers.utils.logging
    verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if Path(name).is_dir():
        logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError, KeyError, RuntimeError, ImportError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise SynthlangError(
            f"Cannot load the {what} {name} ({cause}).\n"
            "Code that comes with a model is never run. With no network, name a folder that holds a copy."
        ) from None
    finally:
        logging.set_verbosity(verbosity)
        if had_bar:
            logging.enable_progress_bar()


def load_tokenizer(name: str) -> Any:
    with _loading("tokenizer", name) as transformers:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # Where a folder has no tokenizer, the library makes up an empty one.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(name, None, "it has no tokenizer", "Save the tokenizer's files in that folder.")
    return tokenizer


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
    with _loading("model", name) as transformers:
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
