"""Which language each language of an experiment is tested against."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from synthlang.files.bundled import LANGUAGES
from synthlang.files.toml import Table
from synthlang.language.definition import Language
from synthlang.language.file_format import open_language

# A toy variant has no `Language`.
Languages = Mapping[str, Language | None]


def controls_of(table: Table, languages: Languages) -> dict[str, str]:
    """What the file says, or else the language itself. One that is its own control is not tested."""
    names: Any = Literal[tuple(languages)]
    usual, special = table.get("control", names, None), table.table("controls").allow(languages)
    lineages = {name: _lineage(language) if not usual else [] for name, language in languages.items()}
    controls = dict.fromkeys(languages, usual) if usual else _by_lineage(lineages, languages)
    chosen = {name: special.get(name, names) for name in special.values}
    # One that the file makes a control is tested only if it or the file names a control for it.
    controls |= {name: name for name in chosen.values() if not lineages[name]} | chosen
    for name, lineage in lineages.items():
        if not lineage or name in chosen or _present(lineage, languages) or len(languages) == 1:
            continue
        is_alone = (
            [other for other in controls if name in (other, controls[other])] == [name] == [controls[name]]
        )
        if is_alone or lineage[0] not in LANGUAGES.names():
            advice = f'Add {lineage[0]}, or name another under [controls], as in "{name}" = "NAME".'
            raise table.error("languages", f"lacks {lineage[0]}, which is the control of {name}", advice)
    return controls


def _by_lineage(lineages: Mapping[str, list[str]], languages: Languages) -> dict[str, str]:
    """A missing control's place goes to the first language that also lacks it, or that names none."""
    found = {name: _present(lineage, languages) for name, lineage in lineages.items()}
    free = [name for name in languages if found[name] in (None, name)]
    controls = {}
    for name, lineage in lineages.items():
        alike = (other for other in free if not lineage or lineages[other][-1:] in ([], lineage[-1:]))
        controls[name] = found[name] or next(alike, name)
    return controls


def _lineage(language: Language | None) -> list[str]:
    """Its control, that one's control, and so on."""
    lineage, name = [], language.control if language else None
    while name and name not in lineage:
        lineage.append(name)
        name = open_language(name).get("control", str, None) if name in LANGUAGES.names() else None
    return lineage


def _present(lineage: list[str], languages: Languages) -> str | None:
    """The nearest of them that the experiment has, under that name or made from that file."""
    for wanted in lineage:
        if wanted in languages:
            return wanted
        for name, language in languages.items():
            if language and language.files and Path(language.files[-1]).name == f"{wanted}.toml":
                return name
    return None
