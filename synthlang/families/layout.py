"""Write a family's files, leaving alone those that are already right."""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import compress, islice
from pathlib import Path
from typing import Any

from synthlang.errors import InputError
from synthlang.families.manifest import NAME, Digests, read_manifest
from synthlang.files.reading import TextFile, split_lines
from synthlang.files.writing import Outputs


@dataclass
class Content:
    """Lines that one or more files hold. `recipe` is a hash of all that decides them."""

    recipe: str
    lines: Callable[[], Iterable[bytes]]
    names: list[str] = field(default_factory=list)


def selected_lines(path: Path, mask: bytes) -> Iterable[bytes]:
    seen = 0
    for piece in TextFile(path).pieces():
        lines = list(split_lines([piece]))
        yield from compress(lines, mask[seen : seen + len(lines)])
        seen += len(lines)
    if seen != len(mask):
        raise InputError(
            str(path),
            None,
            f"it now has {seen:,} lines, not {len(mask):,}",
            "Did it change during the build?",
        )


def write_contents(
    directory: Path, contents: list[Content], inputs: list[Path]
) -> tuple[dict[str, Any], int]:
    """Gives the manifest's entry for each file, and how many files were written."""
    previous = read_manifest(directory)["outputs"] if (directory / NAME).exists() else {}
    digests = Digests()
    entries: dict[str, Any] = {}
    links: list[tuple[str, str]] = []
    written = 0
    with Outputs(inputs) as outputs:
        for content in contents:
            current = [
                name
                for name in content.names
                if previous.get(name, {}).get("recipe") == content.recipe
                and digests.of(directory / name) == previous[name].get("sha256")
            ]
            if current:
                entry = previous[current[0]]
            else:
                current = content.names[:1]
                entry = _write(outputs, directory / current[0], content)
                written += 1
            entries |= dict.fromkeys(content.names, entry)
            links += [(current[0], name) for name in content.names if name not in current]
        stale = [name for name in previous if name not in entries]
        for name in (*stale, *(name for _, name in links)):
            outputs.refuse_input(directory / name)
        if written or links or stale:
            # From here until the new manifest, a kill leaves gaps, but never an old file beside a new one.
            (directory / NAME).unlink(missing_ok=True)
            for name in previous:
                if entries.get(name) != previous[name]:
                    _remove(directory, name, prune=name in stale)
    for original, name in links:
        _link(directory / original, directory / name)
    return dict(sorted(entries.items())), written + len(links)


def _write(outputs: Outputs, path: Path, content: Content) -> dict[str, Any]:
    file, digest, count = outputs.open(path), sha256(), 0
    lines = iter(content.lines())
    while batch := list(islice(lines, 4096)):
        data = b"\n".join(batch) + b"\n"
        file.write(data)
        digest.update(data)
        count += len(batch)
    file.finish()
    return {"lines": count, "sha256": digest.hexdigest(), "recipe": content.recipe}


def _link(original: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    try:
        os.link(original, path)
    except OSError:
        shutil.copyfile(original, path)


def _remove(directory: Path, name: str, prune: bool) -> None:
    (directory / name).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in Path(name).parents[:-1] if prune else ():
            (directory / parent).rmdir()
