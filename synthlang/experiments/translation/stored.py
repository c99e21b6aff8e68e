"""Which of a run's stored translations are still what its model would give."""

from itertools import product
from pathlib import Path
from typing import Any

from synthlang.experiments.cells import last_result, save_result
from synthlang.files.digests import file_digest, key_of
from synthlang.grammar.engine import Grammar

# The bundled challenge grammar and its vocabularies, as they were while results had only one key.
_EARLIER_FILES = (
    "68e2ba69b52082af29bbce9c716a5d4c5864651a6ce71e23ccced41c1e41ae83",  # challenge.scfg
    "bb72085f1438cd354e87482249e206efe3076a1c07730fabafbfae3a8218ea58",  # europarl.csv
    "b87f6b9d68b7ab1822c781e3cb59682d6ed0d1c35aabdb518d08744c11ff2b72",  # multi30k.csv
)


class StoredTranslations:
    """A result has a key for each file of translations: of the model, the beam, the source and that file."""

    def __init__(self, folder: Path, training_key: str, beam: int) -> None:
        self._folder, self._training_key, self._beam = folder, training_key, beam
        self.result: dict[str, Any] = last_result(folder) or {}

    def key(self, name: str, source: Path) -> str | None:
        files = (source, self._folder / f"{name}.hyp")
        if not all(path.is_file() for path in files):
            return None
        return key_of(self._training_key, self._beam, list(map(file_digest, files)))

    def has(self, name: str, source: Path) -> bool:
        key = self.result.get("translations", {}).get(name)
        return key is not None and key == self.key(name, source)

    def adopt_unkeyed(self, data: Path, grammar: Grammar | None) -> None:
        """Give those keys to a result that lacks them, as one of release 0.1.0 does.

        This must come before the challenge set is written again, as only the old one shows what
        was translated.
        """
        if not self.result or "translations" in self.result or not self._has_same_inputs(data, grammar):
            return
        sources = {"test": data / "test.src"}
        if grammar and "challenge" in self.result["scores"]:
            sources["challenge"] = self._folder / "challenge" / f"challenge.{grammar.sides[0]}"
        self.result["translations"] = {name: self.key(name, path) for name, path in sources.items()}
        save_result(self._folder, self.result["key"], self.result)

    def _has_same_inputs(self, data: Path, grammar: Grammar | None) -> bool:
        """Such a result records its beam only inside a key that also covers the grammar's files.

        Those may have changed since, so each version that they could have had is tried.
        """
        tests = [file_digest(data / f"test.{side}") for side in ("src", "tgt")]
        present = list(map(file_digest, grammar.definition.files)) if grammar else []
        known = [*present, *_EARLIER_FILES]
        return any(
            self.result["key"] == key_of(self._training_key, self._beam, [*tests, *files])
            for files in (present, (), *product(known), *product(known, repeat=2))
        )
