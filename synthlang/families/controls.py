"""Which language each language of a family is compared with.

A language is compared with the one that its key `control` names. That one may have another name in the
family, if it is made from the file of that name. If it is missing, its place goes to the first language that
also lacks it, or that names none. So in `["sov", "vso"]`, `vso` is compared with `sov`.

A language that names no control is compared with the first one whose own control is not another in the
family. An experiment refuses a language that is left with nothing to be compared with, as in `["original",
"sov+overt"]`.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from synthlang.files.bundled import LANGUAGES
from synthlang.files.toml import Table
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


def controls_of(table: Table, languages: Languages) -> dict[str, str]:
    """What the file says, or else the language itself. One that is its own control is not tested."""
    for key in ("control", "controls"):
        if key in table.values and "factors" in table.values:
            raise table.error(
                key, "cannot stand beside 'factors'", "Put each factor's control first in its levels."
            )
    names: Any = Literal[tuple(languages)]
    usual, special = table.get("control", names, None), table.table("controls").allow(languages)
    named = {name: each.control if each and not usual else None for name, each in languages.items()}
    controls = dict.fromkeys(languages, usual) if usual else own_controls(languages)
    chosen = {name: special.get(name, names) for name in special.values}
    # One that the file makes a control is tested only if it or the file names a control for it.
    controls |= {name: name for name in chosen.values() if not named[name]} | chosen
    for name, control in named.items():
        if not control or name in chosen or find_control(control, languages) or len(languages) == 1:
            continue
        is_alone = controls[name] == name and [*controls.values()].count(name) == 1
        if is_alone or control not in LANGUAGES.names():
            advice = f'Add {control}, or name another under [controls], as in "{name}" = "NAME".'
            raise table.error("languages", f"lacks {control}, which is the control of {name}", advice)
    return controls
