"""spaCy as a parser."""

import json
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypedDict, cast

from synthlang import registry
from synthlang.errors import SettingError, SynthlangError, require_extra
from synthlang.files.digests import file_digest, key_of
from synthlang.machine.memory import is_out_of_memory
from synthlang.machine.process import free_models, tune_for_models
from synthlang.parsers import ParserSettings
from synthlang.parsers.spacy_shortcuts import TabledPipeline, embed_each_word_once, import_spacy
from synthlang.parsers.text.boundaries import TITLE
from synthlang.syntax.language_codes import language_code
from synthlang.trees.sentence import Sentence
from synthlang.trees.spacy_docs import SCHEME_ADVICE, DocReader, foreign_labels, scheme_of_spacy

_UNUSED = ["ner", "entity_ruler", "entity_linker", "senter", "textcat", "textcat_multilabel", "spancat"]
# Whether a sentence starts at a word.
_NEVER, _MAYBE, _ALWAYS = -1, 0, 1
_OPENERS, _CLOSERS, _NEVER_LAST = set("\"'([“‘«_*"), set("\"')]”’»_*"), set(",、，([“‘«$&/-")
_TITLE, _QUOTED = re.compile(rf"(?:{TITLE})\."), "inside quotes"
# The tokenizer would make one word of *he?--She*, which spans two sentences.
_DASH_AT_MARK = re.compile(r"((?<=[^\w\s-])(?:--+|—+) ?|(?<=\w)(?:--+|—+)(?![^\W_]|[-—]) ?)")
# spaCy files Norwegian under Bokmål.
_SPACY_CODES = {"no": "nb"}
# spaCy's own models for these have labels that are not converted.
_OTHER_SCHEMES = {"de": "German", "mk": "Macedonian", "zh": "Chinese"}
# A transformer pads each text of a batch to the longest, and those words count too. On a CPU, a padded word
# takes as long as a real one and a further batch as long as twenty, so its batches there are small.
_BATCH_WORDS, _CPU_TRANSFORMER_WORDS = 4000, 200
# The Japanese tokenizer takes 49,149 bytes at most, and a character has up to four.
_JAPANESE_CHARACTERS = 12_000
# Measured peaks were 420 MB for a model of 15 MB, 820 for one of 63, and 2,700 for one of 480.
_BASE_MEGABYTES, _MEGABYTES_PER_MEGABYTE, _JAPANESE_DICTIONARY_MEGABYTES = 450, 6, 200
# spaCy keeps every string that it has seen, so after this many new ones the model is loaded again.
_NEW_STRINGS = 40_000
_PROBE = ["The keeper gave the goats some hay, and then she mended all the nets.", "Yes", "Who is in?"] * 2


class _Meta(TypedDict, total=False):
    """What is read from a model's `meta.json`."""

    lang: str
    name: str
    version: str
    labels: dict[str, list[str]]
    requirements: list[str]


@registry.parsers.register("spacy")
class Spacy:
    def __init__(self, settings: ParserSettings) -> None:
        require_extra("spacy", "spacy")
        code = language_code(settings.lang)
        self._settings, self._lang = settings, _SPACY_CODES.get(code, code)
        genre = "web" if self._lang == "en" else "news"
        self._name = str(settings.model or f"{self._lang}_core_{genre}_sm")
        self._package = _package_folder(self._name)
        self._folder = self._package or Path(self._name)
        self._meta = _meta(self._name, self._folder)
        if self._meta["lang"] != self._lang:
            raise SettingError(
                f"The spaCy model {self._name} is for {self._meta['lang']!r}, but the text is in "
                f"{settings.lang!r}.\nPass --lang {self._meta['lang']}, or name another model."
            )
        if labels := self._meta.get("labels", {}).get("parser"):
            self._scheme_of(labels)
        self._max_strings, self._loaded_files = 0, list[tuple[Path, int]]()

    def parse(self, texts: Sequence[str]) -> list[list[Sentence]]:
        whole, parsed = not self._settings.split_sentences, []
        with warnings.catch_warnings(action="ignore"):
            self._drop_if_grown()
            nlp, pipeline, reader = self._loaded
            pads = any("doc._.trf_data" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names)
            words = _CPU_TRANSFORMER_WORDS if pads and self._gpu is None else _BATCH_WORDS
            with self._on_device_and_one_thread():
                for batch in _batches((self._doc(nlp, text) for text in texts), words):
                    parsed += [reader.sentences(columns, whole) for columns in pipeline.columns(batch)]
        return parsed

    @cached_property
    def reuse_key(self) -> str | None:
        """All that decides a parse besides its text, or None if the batch may have a say."""
        with warnings.catch_warnings(action="ignore"), self._on_device_and_one_thread():
            is_reusable = self._gpu is None and _ignores_batch(self._loaded[0])
        return key_of(repr(self._settings), self.fingerprint()) if is_reusable else None

    def fingerprint(self) -> dict[str, str]:
        from importlib.metadata import version

        meta = self._meta
        found = {
            "spacy": version("spacy"),
            "model": f"{meta['lang']}_{meta.get('name')}",
            "model_version": str(meta.get("version")),
        }
        if self._package is None:
            found["model_digest"] = key_of([file_digest(path) for path in self._files()])
        return found

    def memory(self) -> int:
        """The megabytes that one worker needs."""
        size = sum(path.stat().st_size for path in self._files()) / 2**20
        dictionary = _JAPANESE_DICTIONARY_MEGABYTES if self._lang == "ja" else 0
        return round(_BASE_MEGABYTES + _MEGABYTES_PER_MEGABYTE * size + dictionary)

    def _files(self) -> list[Path]:
        return sorted(path for path in self._folder.rglob("*") if path.is_file() and path.suffix != ".pyc")

    def _file_times(self) -> list[tuple[Path, int]]:
        return [(path, path.stat().st_mtime_ns) for path in self._files()]

    def _drop_if_grown(self) -> None:
        """Unless its files have changed, since a run must keep to one model."""
        if (
            len(self._loaded[0].vocab.strings) > self._max_strings
            and self._file_times() == self._loaded_files
        ):
            del self._loaded
            free_models()

    def _scheme_of(self, labels: Sequence[str]) -> str:
        scheme = scheme_of_spacy(labels, self._lang)
        if scheme is None:
            raise SettingError(
                f"The spaCy model {self._name} gives {foreign_labels(labels)}.\n{SCHEME_ADVICE}"
            )
        return scheme

    @cached_property
    def _gpu(self) -> int | None:
        """The number of the GPU to use. spaCy reaches one only through CuPy."""
        from thinc.util import has_cupy_gpu

        device = self._settings.device
        if device in ("auto", "cpu"):
            return 0 if device == "auto" and has_cupy_gpu else None
        kind, _, number = device.partition(":")
        if kind != "cuda" or not (number or "0").isdigit() or not has_cupy_gpu:
            raise SettingError(
                f"spaCy cannot use the device {device!r} (it needs CUDA and CuPy). Try 'auto' or 'cpu'."
            )
        return int(number or 0)

    @contextmanager
    def _on_device_and_one_thread(self) -> Iterator[None]:
        """The count of threads changes how sums round. The caller's own settings come back afterwards."""
        import_spacy(self._folder)
        from thinc.api import set_active_gpu, use_ops

        with ExitStack() as stack:
            if self._gpu is not None:
                set_active_gpu(self._gpu)
            stack.enter_context(use_ops("cpu" if self._gpu is None else "cupy"))
            if torch := sys.modules.get("torch"):
                stack.callback(torch.set_num_threads, torch.get_num_threads())
                torch.set_num_threads(1)
            yield

    @cached_property
    def _loaded(self) -> tuple[Any, TabledPipeline, DocReader]:
        with self._on_device_and_one_thread():
            import spacy

            # spaCy reports a damaged model or a missing plugin with many kinds of exception.
            try:
                nlp = spacy.load(self._name if self._package else self._folder, exclude=_UNUSED)
            except Exception as error:
                if is_out_of_memory(error):
                    raise
                cause = str(error).strip().partition("\n")[0][:200]
                needs = " ".join(f'"{need}"' for need in self._meta.get("requirements", ()))
                raise SynthlangError(
                    f"Cannot load the spaCy model {self._name} ({type(error).__name__}: {cause}).\n"
                    + (f"It needs: pip install {needs}" if needs else "Try: python -m spacy validate")
                ) from error
        parsers = [name for name in nlp.pipe_names if "token.dep" in nlp.get_pipe_meta(name).assigns]
        if not parsers:
            raise SettingError(f"The spaCy model {self._name} has no parser.\nName one that has.")
        embed_each_word_once(nlp)
        tune_for_models()
        self._max_strings, self._loaded_files = len(nlp.vocab.strings) + _NEW_STRINGS, self._file_times()
        scheme = self._scheme_of(nlp.pipe_labels.get(parsers[-1], ()))
        return nlp, TabledPipeline(nlp), DocReader(nlp.vocab.strings, scheme)

    def _doc(self, nlp: Any, text: str) -> Any:
        import numpy
        from spacy.tokens import Doc

        if self._settings.pretokenized:
            doc = Doc(nlp.vocab, text.split(" "))
        elif self._lang == "ja" and len(text) > _JAPANESE_CHARACTERS:
            doc = Doc.from_docs(list(map(nlp.make_doc, _pieces(text))), ensure_whitespace=False)
        elif self._lang == "en" and len(pieces := _DASH_AT_MARK.split(text)) > 1:
            doc = Doc.from_docs(list(map(nlp.make_doc, filter(None, pieces))), ensure_whitespace=False)
        else:
            doc = nlp.make_doc(text)
        if len(doc):
            starts = _sentence_starts(doc) if self._settings.split_sentences else [_NEVER] * len(doc)
            doc.from_array(["SENT_START"], numpy.array([_ALWAYS, *starts[1:]], "int64").view("uint64"))
        return doc


def _ignores_batch(nlp: Any) -> bool:
    """Are a text's vectors the same alone as in a batch, to the last bit? The machine has a say in that."""
    # Transformers come from other packages, as does any component that might keep a state.
    if not all(type(component).__module__.startswith("spacy.") for _, component in nlp.pipeline):
        return False
    together = [doc.tensor.tobytes() for doc in nlp.pipe(_PROBE)]
    return all(together) and together == [nlp(text).tensor.tobytes() for text in _PROBE]


def _sentence_starts(doc: Any) -> list[int]:
    """Left to itself, the parser runs on past a plain stop, and at times splits where there is no mark."""
    words, spaced = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
    starts, stop, last = [], "", ""
    for at, word in enumerate(words):
        is_dash = not word.strip("-—")
        is_apart = spaced[at - 1] or not last.strip("-—") or (last[-1] in "。？！」』" and word[0].isalnum())
        opens = word in _OPENERS and is_apart and not spaced[at] and at + 1 < len(words)
        letter = (words[at + 1] if opens else word)[0]
        is_closer = word in _CLOSERS and not opens and not spaced[at - 1]
        if is_closer or not is_apart or last[-1:].isalnum() or last in _NEVER_LAST or _TITLE.fullmatch(last):
            starts.append(_NEVER)
        elif stop == _QUOTED:
            # *"Who?" asked Tom* is one sentence, and *"Who?" Tom asked* may be.
            starts.append(_NEVER if letter.islower() else _MAYBE)
        else:
            starts.append(_ALWAYS if stop and letter.isupper() else _MAYBE)
        if is_closer:
            stop = _QUOTED if stop in ("?", "!") or last == "," else stop
        elif word in (".", "?", "!") or (word == "I." and last.islower()):
            stop = word[-1]
        elif not is_dash:
            stop = ""
        last = word
    return starts


def _batches(docs: Iterator[Any], words: int) -> Iterator[list[Any]]:
    batch: list[Any] = []
    longest = 0
    for doc in docs:
        longest = max(longest, len(doc))
        if batch and longest * (len(batch) + 1) > words:
            yield batch
            batch, longest = [], len(doc)
        batch.append(doc)
    if batch:
        yield batch


def _pieces(text: str) -> Iterator[str]:
    while len(text) > _JAPANESE_CHARACTERS:
        end = text.rfind("。", 0, _JAPANESE_CHARACTERS) + 1 or _JAPANESE_CHARACTERS
        yield text[:end]
        text = text[end:]
    yield text


def _package_folder(name: str) -> Path | None:
    spec = find_spec(name) if name.isidentifier() else None
    # A plain folder in the working directory is found too, but has no origin.
    return Path(spec.origin).parent if spec and spec.has_location and spec.origin else None


def _meta(name: str, folder: Path) -> _Meta:
    if not folder.exists():
        if language := _OTHER_SCHEMES.get(name.partition("_")[0]):
            raise SettingError(f"spaCy's {language} models have labels of another scheme.\n{SCHEME_ADVICE}")
        raise SettingError(
            f"The spaCy model {name} is neither an installed package nor a folder.\n"
            + (f"Get it with: python -m spacy download {name}\n" if name.isidentifier() else "")
            + "https://spacy.io/models lists the models, and --model names one."
        )
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
    except (OSError, ValueError):
        meta = None
    if not isinstance(meta, dict) or "lang" not in meta:
        raise SettingError(
            f"{name} is not a spaCy model: it has no readable meta.json.\n"
            "Name an installed model, or a folder that `nlp.to_disk` wrote."
        )
    return cast(_Meta, meta)
