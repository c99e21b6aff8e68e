"""Write a family's files, leaving alone those that are already right."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import compress, islice
from pathlib import Path
from typing import Any, TypeVar

from synthlang.errors import InputError
from synthlang.families.manifest import NAME, Digests, read_manifest
from synthlang.files.folders import OutputFolder
from synthlang.files.writing import Output

T = TypeVar("T")
# Few, since a line may be a whole document.
_BATCH = 128


@dataclass
class Content:
    """Lines that one or more files hold. `recipe` is a hash of all that decides them."""

    recipe: str
    lines: Callable[[], Iterable[bytes]]
    names: list[str] = field(default_factory=list)


def selected(lines: Iterable[T], mask: bytes, name: object) -> Iterator[T]:
    seen, lines = 0, iter(lines)
    while batch := list(islice(lines, _BATCH)):
        yield from compress(batch, mask[seen : seen + len(batch)])
        seen += len(batch)
    if seen != len(mask):
        cause = f"it now has {seen:,} lines, not {len(mask):,}"
        raise InputError(str(name), None, cause, "Did it change during the build?")


def write_contents(
    folder: OutputFolder, contents: list[Content], obsolete: Iterable[str]
) -> tuple[dict[str, Any], int]:
    """Gives the manifest's entry for each file, and how many files were written."""
    directory = folder.path
    folder.claim(name for content in contents for name in content.names)
    previous = read_manifest(directory)["outputs"] if (directory / NAME).exists() else {}
    digests = Digests()
    entries: dict[str, Any] = {}
    links: dict[str, str] = {}
    unmade: dict[str, Content] = {}
    for content in contents:
        current = [
            name
            for name in content.names
            if previous.get(name, {}).get("recipe") == content.recipe
            and digests.of(directory / name) == previous[name].get("sha256")
        ]
        if current:
            entries |= dict.fromkeys(content.names, previous[current[0]])
        else:
            current = content.names[:1]
            unmade[current[0]] = content
        links |= dict.fromkeys(set(content.names).difference(current), current[0])

    outdated = [*obsolete, *links]
    with folder.writing(unmade, outdated) as open_draft:
        for name, content in unmade.items():
            entries |= dict.fromkeys(content.names, _write(open_draft(name), content))
        if unmade or outdated:
            # Until the new manifest is there, the folder must not pass for a finished build.
            folder.remove([NAME])
    if _digests_in(entries) != _digests_in(previous):
        _remove_exports(directory)
    for name, original in links.items():
        _link(directory / original, directory / name)
    return dict(sorted(entries.items())), len(unmade) + len(links)


def _digests_in(outputs: dict[str, Any]) -> dict[str, object]:
    return {name: entry.get("sha256") for name, entry in outputs.items()}


def _remove_exports(directory: Path) -> None:
    """The files that `export` wrote here would still hold the earlier splits."""
    for record in directory.glob("export/*/.synthlang-export-*.json"):
        with OutputFolder(record.parent, record.stem.removeprefix(".synthlang-")) as export:
            export.remove(export.own)


def _write(file: Output, content: Content) -> dict[str, Any]:
    digest, count = sha256(), 0
    lines = iter(content.lines())
    while batch := list(islice(lines, _BATCH)):
        data = b"\n".join(batch) + b"\n"
        file.write(data)
        digest.update(data)
        count += len(batch)
    file.finish()
    return {"lines": count, "sha256": digest.hexdigest(), "recipe": content.recipe}


def _link(original: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(original, path)
    except OSError:
        shutil.copyfile(original, path)
