"""Stanza as a parser."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from synthlang import registry
from synthlang.errors import SynthlangError, require_extra
from synthlang.machine.memory import is_out_of_memory
from synthlang.machine.process import tune_for_models
from synthlang.parsers import ParserSettings
from synthlang.parsers.stanza_models import PROCESSORS, Models
from synthlang.parsers.text.boundaries import split_at_stops
from synthlang.trees.sentence import Sentence

_TAGGING = "pos,lemma,depparse"


@registry.parsers.register("stanza")
class Stanza:
    def __init__(self, settings: ParserSettings) -> None:
        require_extra("parse", "stanza")
        self._settings, self._pipeline = settings, cast(Any, None)
        self._loaded_digest = ""

    def parse(self, texts: Sequence[str]) -> list[list[Any]]:
        with _quietly_on_one_thread():
            if self._pipeline is None:
                self._pipeline, self._loaded_digest = _load(self._settings)
                tune_for_models()
            given = [self._pretokenized(text) for text in texts] if self._settings.pretokenized else texts
            documents = self._pipeline.bulk_process(list(given), processors="tokenize")
            found = [list(document.sentences) for document in documents]
            for document in documents:
                # The caller passes the others through, and parsing one could take all the memory there is.
                is_wanted = self._settings.split_sentences or len(document.sentences) == 1
                document.sentences = [s for s in document.sentences if is_wanted and self._fits(s)]
            if wanted := [document for document in documents if document.sentences]:
                with _quick_decoding():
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
        from importlib.metadata import version

        with _silenced():
            models = self._loaded_digest or Models(self._settings).digest()
        return {"stanza": version("stanza"), "models": models}


def _without_tree(sentence: Any) -> Sentence:
    return Sentence.without_tree(
        [piece for token in sentence.tokens for piece in token.text.split()], "skipped"
    )


@contextmanager
def _quick_decoding() -> Iterator[None]:
    """Stanza has no option for its decoder, so it is replaced for as long as our call lasts."""
    from stanza.models.depparse import model

    usual = getattr(model, "chuliu_edmonds_one_root", None)
    if usual is None:
        yield
        return
    model.chuliu_edmonds_one_root = partial(_best_tree, usual)
    try:
        yield
    finally:
        model.chuliu_edmonds_one_root = usual


def _best_tree(with_one_root: Callable[[Any], Any], scores: Any) -> Any:
    """The best tree of all nearly always has one root, and forcing that takes a step for each word."""
    from stanza.models.common.chuliu_edmonds import chuliu_edmonds

    heads = chuliu_edmonds(scores.astype("float64"))
    return heads if (heads[1:] == 0).sum() == 1 else with_one_root(scores)


@contextmanager
def _quietly_on_one_thread() -> Iterator[None]:
    """A second thread gains Stanza nothing, and the count of threads changes how sums round."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _silenced(), torch.random.fork_rng([]):
            yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _silenced() -> Iterator[None]:
    """Stanza logs an error before it raises it, even one that a download then mends."""
    logger = logging.getLogger("stanza")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


def _load(parser: ParserSettings) -> tuple[Any, str]:
    """The pipeline, and the digest of its models."""
    import stanza
    from stanza.resources import common

    from synthlang.machine.devices import choose_device

    device, models = choose_device(parser.device), Models(parser)
    models.files()
    digest = models.digest()
    load = partial(
        stanza.Pipeline,
        models.lang,
        str(models.folder),
        models.package,
        PROCESSORS,
        device=device,
        tokenize_no_ssplit=not parser.split_sentences,
        tokenize_pretokenized=parser.pretokenized,
        resources_url=common.DEFAULT_RESOURCES_URL,
    )
    # Stanza reports a missing or damaged model with many kinds of exception.
    try:
        return load(download_method=None), digest
    except Exception as error:
        _raise_unless_the_models_fault(error, models)
        if not models.is_cached:
            raise models.unavailable(f"load from {models.folder}", error) from error
    # A model is damaged, or rests on a transformer that only a pipeline can fetch.
    try:
        with models.downloading():
            pipeline = load(download_method="download_resources")
    except Exception as error:
        _raise_unless_the_models_fault(error, models)
        raise models.unavailable("load or download", error) from error
    if models.digest() != digest:
        # A checkpoint or a cache may already be named after the old ones.
        raise SynthlangError(
            f"Stanza's models in {models.folder} did not load, and have been downloaded afresh.\n"
            "Run the same command again."
        )
    return pipeline, digest


def _raise_unless_the_models_fault(error: Exception, models: Models) -> None:
    if is_out_of_memory(error):
        raise error
    if isinstance(error, ImportError):
        raise SynthlangError(
            f"Stanza's package {models.package!r} needs a library that is missing ({error}).\n"
            'For a package that rests on a transformer, run: pip install "stanza[transformers]"'
        ) from error
