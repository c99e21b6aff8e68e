"""Which of Stanza's models a parse needs, where they lie, and how missing ones are fetched."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from glob import glob
from pathlib import Path
from typing import TypedDict, cast

from synthlang.errors import SettingError, SynthlangError, suggestion
from synthlang.files.digests import file_digest, key_of
from synthlang.parsers import ParserSettings
from synthlang.syntax.language_codes import language_code

PROCESSORS = "tokenize,pos,lemma,depparse"
_INDEX = "resources.json"
# Stanza files Chinese by its script.
_CHINESE = dict.fromkeys(("zh-hant", "zh-tw", "zh-hk", "zh-mo"), "zh-hant")


class _Entry(TypedDict, total=False):
    """What is read of one language in Stanza's index."""

    alias: str
    packages: dict[str, object]


class Models:
    """Those in the user's folder, where nothing is downloaded, or else those in Stanza's own cache."""

    def __init__(self, settings: ParserSettings) -> None:
        self._settings, self.package = settings, settings.model or "default"
        self.is_cached = settings.model_dir is None
        if settings.model_dir is None:
            from stanza.resources import common

            self.folder = Path(common.DEFAULT_MODEL_DIR)
        else:
            self.folder = settings.model_dir
            if not (self.folder / _INDEX).is_file():
                raise SynthlangError(
                    f"{self.folder} is not a Stanza model folder: it has no {_INDEX}.\n"
                    "Name the folder that holds that file and one subfolder a language."
                )

    @property
    def lang(self) -> str:
        """Stanza's name for the language: `en` for `en-GB`."""
        return self._lang_in(_index(self.folder))

    def digest(self) -> str:
        """Stanza replaces models within one version, so only their bytes tell them apart."""
        if self.is_cached:
            files = self.files()
        else:
            # All of a language's, since choosing among them takes the slow import of Stanza.
            own = self.folder / self._settings.lang
            own = own if own.is_dir() else self.folder
            found = glob("**/*.pt", root_dir=own, recursive=True, include_hidden=True)
            files = [self.folder / _INDEX, *sorted(own / name for name in found)]
        return key_of([_digest(path, _stamp(path)) for path in files if path.is_file()])

    def files(self) -> list[Path]:
        """Those that a pipeline loads. The cache gets any that it lacks."""
        if self.is_cached and not self._are_present():
            # Several workers may find the cache empty at once.
            with self.downloading():
                if not self._are_present():
                    self._download()
        return self._listed(self.folder)

    @contextmanager
    def downloading(self) -> Iterator[None]:
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "synthlang.lock"):
            yield

    def unavailable(self, attempt: str, error: Exception) -> SynthlangError:
        cause = str(error).strip().partition("\n")[0][:200]
        return SynthlangError(
            f"Cannot {attempt} Stanza's models for {self.lang!r} ({type(error).__name__}: {cause}).\n"
            + self._advice()
        )

    def _advice(self) -> str:
        wanted = f"{self.lang!r}, 'stanza_models', {self.package!r}, {PROCESSORS!r}"
        return (
            "On a machine with internet access, run\n"
            f'    python -c "import stanza; stanza.download({wanted})"\n'
            "then copy that folder here and pass --model-dir stanza_models. CoNLL-U input needs no models."
        )

    def _lang_in(self, index: dict[str, _Entry]) -> str:
        given = self._settings.lang.strip().lower()
        tag = "-".join(given.replace("_", "-").split("-")[:2])
        if given in index:
            name = given
        elif tag in index or tag in _CHINESE:
            name = _CHINESE.get(tag, tag)
        else:
            name = language_code(given)
        return str(index.get(name, {}).get("alias", name))

    def _are_present(self) -> bool:
        try:
            return all(path.is_file() for path in self._listed(self.folder))
        except SettingError:
            # The index may be missing, or older than the language or the package.
            return False

    def _listed(self, folder: Path) -> list[Path]:
        from stanza.pipeline.core import filter_variants
        from stanza.resources import common

        index = _index(folder)
        lang, needed = self._lang_in(index), PROCESSORS.split(",")
        if lang not in index:
            advice = "Check --lang." if self.is_cached else f"Check --lang. {self._advice()}"
            raise SettingError(f"Stanza's {_INDEX} lists no models for {self._settings.lang!r}.\n{advice}")
        processors = dict.fromkeys(needed, self.package)
        chosen = common.maintain_processor_list(
            index, lang, None, processors, maybe_add_mwt=not self._settings.pretokenized
        )
        # Stanza would leave such a step out, and give sentences with no tree.
        if lacking := [name for name in needed if name not in dict(chosen)]:
            packages = list(index[lang].get("packages", ()))
            raise SettingError(
                f"Stanza's package {self.package!r} for {lang!r} has no model for {', '.join(lacking)}.\n"
                + (suggestion(self.package, packages) if packages else "")
            )
        chosen = [step for step in chosen if step[0] in index[lang]]
        models = common.flatten_processor_list(filter_variants(common.add_dependencies(index, lang, chosen)))
        return sorted(folder / lang / processor / f"{name}.pt" for processor, name in models)

    def _download(self) -> None:
        """With a fresh index, as an old one has the checksums of models that have been replaced.

        Stanza leaves a file in place that fails its checksum, so none joins the cache until all are sound.
        """
        from stanza.resources import common

        draft = self.folder / "synthlang-download"
        try:
            common.download_resources_json(str(draft), resources_url=common.DEFAULT_RESOURCES_URL)
            index, files = json.loads((draft / _INDEX).read_bytes()), self._listed(draft)
            models = [[path.parent.name, path.stem] for path in files]
            common.download_models(models, index, self._lang_in(index), str(draft), log_info=False)
        except SettingError:
            raise
        # Stanza, requests and Hugging Face's client fail with many kinds of exception.
        except Exception as error:
            raise self.unavailable("download", error) from error
        for path in (*files, draft / _INDEX):
            target = self.folder / path.relative_to(draft)
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(path, target)
        shutil.rmtree(draft)


def _index(folder: Path) -> dict[str, _Entry]:
    """The languages in it. A damaged index lists none."""
    try:
        entries = json.loads((folder / _INDEX).read_bytes()).items()
    except (OSError, ValueError, AttributeError):
        return {}
    return {name: cast(_Entry, entry) for name, entry in entries if isinstance(entry, dict)}


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_ctime_ns


@lru_cache(maxsize=64)
def _digest(path: Path, stamp: tuple[int, ...]) -> str:
    """Kept while the file is the same, since every input of a folder asks."""
    return file_digest(path)
