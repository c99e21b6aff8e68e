"""Which language each language of an experiment is tested against."""

from typing import Any, Literal

from synthlang.families.controls import Languages, find_control, own_controls
from synthlang.files.bundled import LANGUAGES
from synthlang.files.toml import Table


def controls_of(table: Table, languages: Languages) -> dict[str, str]:
    """What the file says, or else the language itself. One that is its own control is not tested."""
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
