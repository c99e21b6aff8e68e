"""Failures that are the user's to fix, and so are shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class SynthlangError(Exception):
    """This is the base of every error that bad input or a bad setting causes.

    Its message says where the fault is, what it is, and how to get past it.
    """


class SettingError(SynthlangError, ValueError):
    """An option or key has a value that cannot be used. `keys` lead to it."""

    keys: tuple[str | int, ...] = ()


class FieldError(SettingError):
    """One whose message starts with those keys."""

    def __init__(self, key: str | None, cause: str, advice: str = "") -> None:
        super().__init__(key, cause, advice)
        self.keys, self.cause, self.advice = () if key is None else (key,), cause, advice

    def __str__(self) -> str:
        name = ".".join(key for key in self.keys if isinstance(key, str))
        return f"'{name}' {self.cause}.\n{self.advice}".rstrip()


class InputError(SynthlangError, ValueError):
    """This `SynthlangError` reports a fault at a place in a file. It is also a `ValueError`.

    Attributes:
        file: The name of the file.
        line: The number of the line, from 1, or `None` if the fault has no one line.
        cause: What is wrong.
    """

    def __init__(self, file: str, line: int | None, cause: str, advice: str = "") -> None:
        super().__init__(file, line, cause, advice)
        self.file, self.line, self.cause, self.advice = file, line, cause, advice

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause}.\n{self.advice}".rstrip()


class SynthlangWarning(UserWarning):
    """This warning says that a run went through, but that its result may not be what was meant."""


def suggestion(word: str, valid: Iterable[str]) -> str:
    choices = list(valid)
    nearest = get_close_matches(word, choices, n=1, cutoff=0.5)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{guess}Choose from: {', '.join(choices)}."


def one_of(setting: str, value: object, valid: Iterable[str]) -> str:
    """The valid value that `value` spells, in any letter case."""
    choices = {choice.lower(): choice for choice in valid}
    spelt = str(value).strip().lower()
    if spelt not in choices:
        raise SettingError(f"Unknown {setting} {value!r}. {suggestion(spelt, choices.values())}")
    return choices[spelt]


def require_extra(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise SynthlangError(
                f"This needs {module}, which the {extra!r} extra installs.\n"
                f'In your clone of the project, run: pip install ".[{extra}]"'
            )
