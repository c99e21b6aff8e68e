"""Users' names for languages, models and targets, which become names of folders."""

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

NAME_ADVICE = "Use distinct names of letters, digits, spaces and + . - _ ( ), with a letter or digit first."
_SAFE_NAME = re.compile(r"\w[\w+.() -]{0,99}(?<! )")


def unsafe_name(names: Iterable[str]) -> str | None:
    """Give the first that cannot be a folder of its own. Some file systems ignore letter case."""
    seen = set()
    for name in names:
        if not _SAFE_NAME.fullmatch(name) or name.lower() in seen:
            return name
        seen.add(name.lower())
    return None


def is_inside(name: object) -> bool:
    """Does a path from a record stay inside its folder? Windows's rules see both slashes, and drives."""
    if not isinstance(name, str) or "\0" in name:
        return False
    path = PureWindowsPath(name)
    return bool(path.parts) and not path.anchor and ".." not in path.parts
