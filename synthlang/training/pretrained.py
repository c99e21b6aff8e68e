"""Loading Hugging Face's models and tokenizers, with one message for a failure and no other output."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from synthlang.errors import InputError, SynthlangError


@contextmanager
def loading(what: str, name: str, advice: str) -> Iterator[Any]:
    """Give the module `transformers`. Only a model from the hub shows progress, as it may be downloaded."""
    path = Path(name)
    if not path.is_dir() and (path.exists() or path.is_absolute() or name.startswith(".")):
        raise InputError(name, None, f"this is not a folder, so it holds no {what}", advice)
    import transformers

    logging = transformers.utils.logging
    verbosity, had_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if path.is_dir():
        logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError, KeyError, RuntimeError, ImportError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise SynthlangError(f"Cannot load the {what} {name} ({cause}).\n{advice}") from None
    finally:
        logging.set_verbosity(verbosity)
        if had_bar:
            logging.enable_progress_bar()
