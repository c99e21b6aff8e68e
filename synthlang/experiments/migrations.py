"""What lets the folder of an experiment that an earlier release ran be carried on without training again."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

from synthlang.experiments.results import Point
from synthlang.experiments.run_folders import last_result, save_result, translation_key
from synthlang.files.digests import file_digest, key_of
from synthlang.grammar.engine import Grammar
from synthlang.training.migrations import LATER_SETTINGS
from synthlang.training.settings import LoopSettings

# The bundled challenge grammar and its vocabularies, as they were while results had only one key.
_EARLIER_FILES = (
    "68e2ba69b52082af29bbce9c716a5d4c5864651a6ce71e23ccced41c1e41ae83",  # challenge.scfg
    "bb72085f1438cd354e87482249e206efe3076a1c07730fabafbfae3a8218ea58",  # europarl.csv
    "b87f6b9d68b7ab1822c781e3cb59682d6ed0d1c35aabdb518d08744c11ff2b72",  # multi30k.csv
)


def keyed_settings(settings: LoopSettings, always: Iterable[str] = ()) -> dict[str, object]:
    """The settings that go into a training key. Those that 0.1.0 lacked count only if they are changed.

    `always` names those that 0.1.0 did have for this sort of model.
    """
    later = {key: value for key, value in LATER_SETTINGS.items() if key not in always}
    return {key: value for key, value in vars(settings).items() if key not in later or value != later[key]}


def named_points(curve: Iterable[Point | list[float]], figures: Iterable[str]) -> list[Point]:
    """Up to version 2 of a result, a point of its curve was a step and the first of the `figures`."""
    return [dict(zip(("step", *figures), point)) if isinstance(point, list) else point for point in curve]


def add_translation_keys(folder: Path, data: Path, model: tuple[str, int], grammar: Grammar | None) -> None:
    """Give a result of 0.1.0 a key for each file of translations, if `model` made them.

    `model` is the training key and the beam. This must come before the challenge set is written again, as
    only the old one shows what was translated.
    """
    saved = last_result(folder)
    if not saved or "translations" in saved:
        return
    # Its one key also covers the grammar's files. Those may have changed since, so each version is tried.
    tests = [file_digest(data / f"test.{side}") for side in ("src", "tgt")]
    present = list(map(file_digest, grammar.definition.files)) if grammar else []
    known = [*present, *_EARLIER_FILES]
    versions = (present, (), *product(known), *product(known, repeat=2))
    if all(saved["key"] != key_of(*model, [*tests, *files]) for files in versions):
        return
    sources = {"test": data / "test.src"}
    if grammar and "challenge" in saved["scores"]:
        sources["challenge"] = folder / "challenge" / f"challenge.{grammar.sides[0]}"
    keys = {name: translation_key(model, source, folder / f"{name}.hyp") for name, source in sources.items()}
    save_result(folder, saved["key"], saved | {"translations": keys})
