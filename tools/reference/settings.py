"""The page of the trainers' settings, from their classes and presets."""

import json
import runpy
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import synthlang
from synthlang.training.settings import LoopSettings, TextSettings

from .docstrings import parsed
from .markdown import code, prose, table

# Run alone, since importing a trainer's package loads PyTorch.
nmt, lm, reorder = (
    SimpleNamespace(**runpy.run_path(str(Path(synthlang.__file__).parent / trainer / "settings.py")))
    for trainer in ("nmt", "lm", "reorder")
)
INTRODUCTION = """# Training settings

A [trainer](../training.md) starts from the settings of a `--preset`, and `--set KEY=VALUE` replaces one."""
SECTIONS: dict[str, type] = {
    "Every trainer": LoopSettings,
    "Budgets and fair training": TextSettings,
    "Translation": nmt.Settings,
    "Language models": lm.Settings,
    "Encoders of parsers and teachers": reorder.EncoderSettings,
    "Parsers and taggers": reorder.Settings,
    "Teachers": reorder.TeacherSettings,
}
_PRESETS: dict[type, Mapping[str, LoopSettings]] = {
    nmt.Settings: nmt.PRESETS,
    lm.Settings: lm.PRESETS,
    reorder.Settings: reorder.PRESETS,
    reorder.TeacherSettings: reorder.TEACHER_PRESETS,
}


def page() -> Iterator[str]:
    yield INTRODUCTION
    for title, kind in SECTIONS.items():
        yield from described(title, kind)
        if kind in _PRESETS:
            yield f"### {title}: presets"
            yield _presets(_PRESETS[kind])
        if kind is reorder.Settings:
            yield table(["Model", "Preset", "What differs"], _changes_by_model())


def described(title: str, kind: type) -> Iterator[str]:
    doc = parsed(kind.__doc__)
    yield f"## {title}"
    yield from map(prose, doc.paragraphs)
    yield table(["Key", "Meaning"], ([code(key), prose(text)] for key, text in doc.attributes.items()))


def _presets(presets: Mapping[str, LoopSettings]) -> str:
    columns = [asdict(preset) for preset in presets.values()]
    rows = ([code(key), *(_shown(column[key]) for column in columns)] for key in columns[0])
    return table(["Key", *map(code, presets)], rows)


def _changes_by_model() -> Iterator[list[str]]:
    for model in reorder.MODELS:
        for name, preset in reorder.PRESETS.items():
            usual = asdict(preset) | {"model": model}
            own = asdict(reorder.settings_for(name, {"model": model}))
            changes = [code(f"{key}={_shown(value)}") for key, value in own.items() if value != usual[key]]
            if changes:
                yield [code(model), code(name), ", ".join(changes)]


def _shown(value: object) -> str:
    """As `--set` takes it."""
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
