"""Which language each language of an experiment is tested against."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from synthlang.files.bundled import LANGUAGES
from synthlang.files.toml import Table
from synthlang.language.definition import Language

# A toy variant has no `Language`.
Languages = Mapping[str, Language | None]


def controls_of(table: Table, languages: Languages) -> dict[str, str]:
    """What the file says, or else the language itself. One that is its own control is not tested."""
    names: Any = Literal[tuple(languages)]
    usual, special = table.get("control", names, None), table.table("controls").allow(languages)
    named = {name: each.control if each and not usual else None for name, each in languages.items()}
    found = {name: _present(control, languages) for name, control in named.items()}
    free = [name for name in languages if found[name] in (None, name)]
    controls = {}
    for name, control in named.items():
        # A missing control's place goes to the first language that also lacks it, or that names none.
        alike = (other for other in free if not control or named[other] in (None, control))
        controls[name] = usual or found[name] or next(alike, name)
    chosen = {name: special.get(name, names) for name in special.values}
    # One that the file makes a control is tested only if it or the file names a control for it.
    controls |= {name: name for name in chosen.values() if not named[name]} | chosen
    for name, control in named.items():
        if not control or name in chosen or found[name] or len(languages) == 1:
            continue
        is_alone = controls[name] == name and [*controls.values()].count(name) == 1
        if is_alone or control not in LANGUAGES.names():
            advice = f'Add {control}, or name another under [controls], as in "{name}" = "NAME".'
            raise table.error("languages", f"lacks {control}, which is the control of {name}", advice)
    return controls


def _present(control: str | None, languages: Languages) -> str | None:
    """The experiment's language of that name, or made from that file."""
    if control is None or control in languages:
        return control
    files = ((name, each.files[-1]) for name, each in languages.items() if each and each.files)
    return next((name for name, file in files if Path(file).name == f"{control}.toml"), None)
