"""Which language each language of a family is compared with."""

from collections.abc import Mapping
from pathlib import Path

from synthlang.language.definition import Language

# A toy variant has no `Language`.
Languages = Mapping[str, Language | None]


def own_controls(languages: Languages) -> dict[str, str]:
    """Give each language the control that it names. One that is its own control is compared with none.

    A missing control's place goes to the first language that also lacks it, or that names none.
    """
    named = {name: language.control if language else None for name, language in languages.items()}
    found = {name: find_control(control, languages) for name, control in named.items()}
    free = [name for name in languages if found[name] in (None, name)]
    controls = {}
    for name, control in named.items():
        alike = (other for other in free if not control or named[other] in (None, control))
        controls[name] = found[name] or next(alike, name)
    return controls


def find_control(control: str | None, languages: Languages) -> str | None:
    """Give the language that has this name, or that is made from the file of this name."""
    if control is None or control in languages:
        return control
    files = ((name, each.files[-1]) for name, each in languages.items() if each and each.files)
    return next((name for name, file in files if Path(file).name == f"{control}.toml"), None)
