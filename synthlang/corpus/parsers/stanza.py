"""Stanza as a parser."""

import logging
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any, cast

from synthlang import registry
from synthlang.corpus.parsers import ParserSettings
from synthlang.corpus.parsers.whitespace import split_at_stops
from synthlang.corpus.process import tune_for_models
from synthlang.errors import SynthlangError, require_extra
from synthlang.files.digests import file_digest, key_of
from synthlang.trees.sentence import Sentence

_TAGGING = "pos,lemma,depparse"


@registry.parsers.register("stanza")
class Stanza:
    def __init__(self, settings: ParserSettings) -> None:
        require_extra("parse", "stanza")
        self._settings, self._pipeline = settings, cast(Any, None)

    def parse(self, texts: Sequence[str]) -> list[list[Any]]:
        with _quietly_on_one_thread():
            if self._pipeline is None:
                self._pipeline = _load(self._settings)
                tune_for_models()
            given = [self._pretokenized(text) for text in texts] if self._settings.pretokenized else texts
            documents = self._pipeline.bulk_process(list(given), processors="tokenize")
            found = [list(document.sentences) for document in documents]
            for document in documents:
                # The caller passes the others through, and parsing one could take all the memory there is.
                is_wanted = self._settings.split_sentences or len(document.sentences) == 1
                document.sentences = [s for s in document.sentences if is_wanted and self._fits(s)]
            if wanted := [document for document in documents if document.sentences]:
                self._pipeline.bulk_process(wanted, processors=_TAGGING)
        return [
            [s if document.sentences and self._fits(s) else _without_tree(s) for s in sentences]
            for document, sentences in zip(documents, found)
        ]

    def _fits(self, sentence: Any) -> bool:
        return len(sentence.words) <= self._settings.max_words

    def _pretokenized(self, text: str) -> str:
        """Stanza's tokenizer is also its sentence splitter, so without it only a newline ends a sentence."""
        return "\n".join(split_at_stops(text)) if self._settings.split_sentences else text

    def memory(self) -> int:
        return 3500 if "accurate" in (self._settings.model or "") else 1500

    def fingerprint(self) -> dict[str, object]:
        """Stanza's version decides which models its own cache gets."""
        models = None
        if folder := self._settings.model_dir:
            own = folder / self._settings.lang if (folder / self._settings.lang).is_dir() else folder
            files = [folder / "resources.json", *sorted(own.rglob("*.pt"))]
            models = key_of([file_digest(path) for path in files if path.is_file()])
        return {"stanza": version("stanza"), "models": models}


def _without_tree(sentence: Any) -> Sentence:
    return Sentence.without_tree(
        [piece for token in sentence.tokens for piece in token.text.split()], "skipped"
    )


@contextmanager
def _quietly_on_one_thread() -> Iterator[None]:
    """A second thread gains Stanza nothing, and the count of threads changes how sums round."""
    import torch

    threads, level = torch.get_num_threads(), logging.getLogger("stanza").level
    torch.set_num_threads(1)
    try:
        with warnings.catch_warnings(action="ignore"), torch.random.fork_rng([]):
            yield
    finally:
        torch.set_num_threads(threads)
        logging.getLogger("stanza").setLevel(level)


def _load(parser: ParserSettings) -> Any:
    import stanza
    from filelock import FileLock
    from stanza.resources.common import DEFAULT_MODEL_DIR

    from synthlang.corpus.devices import choose_device

    settings: dict[str, Any] = {
        "lang": parser.lang,
        "processors": f"tokenize,{_TAGGING}",
        "device": choose_device(parser.device),
        "package": parser.model or "default",
        "tokenize_no_ssplit": not parser.split_sentences,
        "tokenize_pretokenized": parser.pretokenized,
        "logging_level": "ERROR",
    }
    if parser.model_dir is not None:
        settings["dir"] = str(parser.model_dir)
        if not (parser.model_dir / "resources.json").is_file():
            raise SynthlangError(
                f"{parser.model_dir} is not a Stanza model folder: it has no resources.json.\n"
                "Name the folder that holds that file and one subfolder a language."
            )
    # Stanza reports a missing or damaged model with many kinds of exception.
    try:
        return stanza.Pipeline(**settings, download_method=None)
    except Exception as error:
        if parser.model_dir is not None:
            raise _unavailable(parser, f"load from {parser.model_dir}", error) from error
    try:
        # Several workers may find the cache empty at once.
        os.makedirs(DEFAULT_MODEL_DIR, exist_ok=True)
        with FileLock(os.path.join(DEFAULT_MODEL_DIR, "synthlang.lock")):
            return stanza.Pipeline(**settings, download_method="reuse_resources")
    except Exception as error:
        raise _unavailable(parser, "find or download", error) from error


def _unavailable(parser: ParserSettings, attempt: str, error: Exception) -> SynthlangError:
    cause = str(error).strip().partition("\n")[0][:200]
    return SynthlangError(
        f"Cannot {attempt} Stanza's models for {parser.lang!r} ({type(error).__name__}: {cause}).\n"
        "On a machine with internet access, run\n"
        f"    python -c \"import stanza; stanza.download({parser.lang!r}, model_dir='stanza_models')\"\n"
        "then copy that folder here and pass --model-dir stanza_models. CoNLL-U input needs no models."
    )
