"""The keys `where`, `rate`, `optional` and `description`, which every rule takes."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from synthlang.errors import FieldError, InputError, SettingError
from synthlang.files.fields import Chance, blaming, converted

if TYPE_CHECKING:
    from synthlang.syntax.patterns import Pattern

SCOPE_KEYS = ("where", "rate", "optional", "description")
_WORD_LIST = re.compile(r'@\s*"([^"]*)"')


class Scope(NamedTuple):
    """What a rule acts on, and how often.

    `description` says so in a sketch, and `optional` lets a corpus lack the pattern. Neither changes output.
    """

    where: "Pattern | None" = None
    rate: float = 1.0
    description: str = ""
    optional: bool = False

    @property
    def is_everything(self) -> bool:
        return self.where is None and self.rate == 1

    @property
    def signature(self) -> str:
        where = f"+where={self.where.signature}" if self.where else ""
        return where if self.rate == 1 else f"{where}+rate={self.rate!r}"

    @property
    def is_by_relation(self) -> bool:
        from synthlang.syntax.patterns.request import EDGE_FEATURES

        return self.where is not None and any(label.feature in EDGE_FEATURES for label in self.where.labels)

    @property
    def files(self) -> list[Path]:
        return list(self.where.files) if self.where else []

    def changed(self, values: dict[str, Any], base: Path = Path()) -> "Scope":
        """Give this scope with those of its keys that are among `values`, once they are checked."""
        scope = self
        if values.get("rate") is not None:
            with blaming("rate"):
                scope = scope._replace(rate=abs(converted(values["rate"], Chance)))
        if values.get("where") is not None:
            with blaming("where"):
                scope = scope._replace(where=_pattern(values["where"], base))
        if values.get("optional") is not None:
            with blaming("optional"):
                scope = scope._replace(optional=converted(values["optional"], bool))
        if values.get("description") is not None:
            with blaming("description"):
                scope = scope._replace(description=converted(values["description"], str))
        return scope

    def require(self, names: Collection[str], *, needs_where: bool) -> None:
        """Refuse a `where` that lacks one of `names`."""
        if self.where is None and needs_where:
            raise FieldError("where", "is missing", """Say which words to act on, as in 'X [upos=DET]'.""")
        if self.where and (lacking := sorted(set(names) - self.where.names)):
            advice = (
                "This rule acts on the word named X, so each request needs one, outside `with` and `without`."
                if lacking[0] == "X"
                else f"This rule's other keys speak of {lacking[0]}, so each request needs it."
            )
            raise FieldError("where", f"has no word named {lacking[0]}", advice)

    def settings(self, folder: Path) -> dict[str, str | float]:
        """Give the keys that say the same in a file in `folder`."""

        def moved(name: str) -> str:
            """Give the path from `folder` of the file that the pattern read by this name, if it read one."""
            parts = Path(name.strip()).parts
            files = [file for file in self.files if file.parts[-len(parts) :] == parts]
            if not files:
                return name
            file = min(files, key=lambda file: len(file.parts))
            return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()

        settings: dict[str, str | float] = {"description": self.description} if self.description else {}
        if self.optional:
            settings["optional"] = True
        if self.where:
            request = _WORD_LIST.sub(lambda found: f'@"{moved(found[1])}"', self.where.given)
            settings["where"] = moved(request)
        return settings if self.rate == 1 else settings | {"rate": self.rate}


def _pattern(given: object, base: Path) -> "Pattern":
    # A language with no pattern does not pay for loading the matcher.
    from synthlang.syntax.patterns import Pattern

    if isinstance(given, Pattern):
        return given
    text = given if isinstance(given, os.PathLike) else converted(given, str)
    try:
        return Pattern(text, base.absolute())
    except (InputError, SettingError) as error:
        cause, _, advice = str(error).partition("\n")
        raise FieldError(None, f"cannot be read: {cause.rstrip('.')}", advice) from None
