"""Raw lines to CoNLL-U with Stanza: exactly one sentence out for each line in."""

import gc
import logging
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from synthlang.errors import SettingError, SynthlangError, require_extra
from synthlang.files.digests import file_digest, key_of
from synthlang.trees.convert import stanza_rows
from synthlang.trees.sentence import BLANK, Sentence
from synthlang.trees.writer import to_conllu

# Lines are always parsed in the same groups: a network's rounding depends on what shares its batch.
BATCH_LINES = 500
_TAGGING = "pos,lemma,depparse"
# A Dask worker's threads share one pipeline.
_IN_USE = threading.Lock()


@dataclass(frozen=True)
class Parser:
    """Settings only, so it can be sent to a worker. Each process loads its models once."""

    lang: str = "en"
    model_dir: str | None = None
    device: str = "auto"
    pretokenized: bool = False
    max_words: int = 300

    def __post_init__(self) -> None:
        if self.max_words < 1:
            raise SettingError(f"max_words must be at least 1, not {self.max_words}.")

    def parse(self, lines: Sequence[str], first_index: int) -> list[str]:
        """One CoNLL-U block for each line."""
        texts = [" ".join(line.split()) for line in lines]
        blocks = {}
        pending = []
        for at, text in enumerate(texts):
            if not text:
                blocks[at] = unparsed_block(text, BLANK, first_index + at)
            # The second bound catches scripts that are written without spaces.
            elif text.count(" ") >= self.max_words or len(text) > 200 * self.max_words:
                blocks[at] = unparsed_block(text, self._too_long, first_index + at)
            else:
                pending.append(at)
        pending.sort(key=lambda at: len(texts[at]))
        for at, result in zip(pending, self._documents([texts[at] for at in pending]), strict=True):
            if isinstance(result, str):
                blocks[at] = unparsed_block(texts[at], result, first_index + at)
            else:
                rows = "\n".join(stanza_rows(result.sentences[0]))
                blocks[at] = f"# sent_id = {first_index + at + 1}\n# text = {texts[at]}\n{rows}\n\n"
        return [blocks[at] for at in range(len(texts))]

    def fingerprint(self) -> dict[str, Any]:
        """All that decides a parse. Stanza's version decides which models its own cache gets."""
        require_extra("parse", "stanza")
        from importlib.metadata import version

        settings = {key: value for key, value in asdict(self).items() if key != "model_dir"}
        models = None
        if self.model_dir is not None:
            folder = Path(self.model_dir)
            own = folder / self.lang if (folder / self.lang).is_dir() else folder
            files = [folder / "resources.json", *sorted(own.rglob("*.pt"))]
            models = key_of([file_digest(path) for path in files if path.is_file()])
        return {**settings, "stanza": version("stanza"), "models": models, "batch_lines": BATCH_LINES}

    @property
    def _too_long(self) -> str:
        return f"over {self.max_words} words"

    def _documents(self, texts: list[str]) -> list[Any]:
        """For each text a parsed Document, or the reason why it has none."""
        if not texts:
            return []
        require_extra("parse", "stanza")
        with _IN_USE, _one_thread(), warnings.catch_warnings(action="ignore"):
            pipeline = _pipeline(self)
            documents = pipeline.bulk_process(texts, processors="tokenize")
            obstacles = [self._obstacle(document) for document in documents]
            if parsable := [document for document, obstacle in zip(documents, obstacles) if not obstacle]:
                pipeline.bulk_process(parsable, processors=_TAGGING)
        return [obstacle or document for document, obstacle in zip(documents, obstacles)]

    def _obstacle(self, document: Any) -> str | None:
        if len(document.sentences) != 1:
            return "not tokenized as one sentence"
        return self._too_long if len(document.sentences[0].words) > self.max_words else None


def unparsed_block(text: str, reason: str, index: int) -> str:
    words = text.split()
    return to_conllu(Sentence.without_tree(words, reason), index, range(len(words)), words)


@contextmanager
def _one_thread() -> Iterator[None]:
    """A second thread gains Stanza nothing, and the count of threads changes how sums round."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@lru_cache(maxsize=2)
def _pipeline(parser: Parser) -> Any:
    from synthlang.adapters.memory import keep_freed_memory

    keep_freed_memory()
    # Importing PyTorch and Stanza makes millions of lasting objects. Frozen, no collection walks them.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _load(parser)
    finally:
        gc.freeze()
        if was_collecting:
            gc.enable()


def _load(parser: Parser) -> Any:
    import stanza
    from filelock import FileLock
    from stanza.resources.common import DEFAULT_MODEL_DIR

    from synthlang.adapters.devices import choose_device

    settings: dict[str, Any] = {
        "lang": parser.lang,
        "processors": f"tokenize,{_TAGGING}",
        "device": choose_device(parser.device),
        "tokenize_no_ssplit": True,
        "tokenize_pretokenized": parser.pretokenized,
        "logging_level": logging.getLevelName(logging.ERROR),
    }
    if parser.model_dir is not None:
        settings["dir"] = parser.model_dir
        if not os.path.isfile(os.path.join(parser.model_dir, "resources.json")):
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
        with FileLock(os.path.join(DEFAULT_MODEL_DIR, "synthlang.lock")):
            return stanza.Pipeline(**settings, download_method="reuse_resources")
    except Exception as error:
        raise _unavailable(parser, "find or download", error) from error


def _unavailable(parser: Parser, attempt: str, error: Exception) -> SynthlangError:
    cause = str(error).strip().partition("\n")[0][:200]
    return SynthlangError(
        f"Cannot {attempt} Stanza's models for {parser.lang!r} ({type(error).__name__}: {cause}).\n"
        "On a machine with internet access, run\n"
        f"    python -c \"import stanza; stanza.download({parser.lang!r}, model_dir='stanza_models')\"\n"
        "then copy that folder here and pass --model-dir stanza_models. CoNLL-U input needs no models."
    )
