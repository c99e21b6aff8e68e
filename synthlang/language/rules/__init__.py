"""What a rule is, and how a class with annotated fields becomes one."""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    TypeVar,
    cast,
    dataclass_transform,
    get_origin,
    get_type_hints,
)

from msgspec import Meta

from synthlang import registry
from synthlang.draws import Draws
from synthlang.errors import FieldError, suggestion
from synthlang.files.digests import file_digest
from synthlang.files.fields import REQUIRED, checked
from synthlang.plugins import source_digest
from synthlang.realization.tree import Realization
from synthlang.trees.labels import RELATIONS, UPOS

T = TypeVar("T")
Rule = Callable[[Realization, Draws], None]
Side = Literal["before", "after"]
Marker = Annotated[str, Meta(pattern=r"^\S+\Z", description="one word, with no white space")]


@dataclass_transform()
def rule(name: str, *, langs: Collection[str] | None = None) -> Callable[[type[T]], type[T]]:
    """Give a decorator that registers a class as a rule, so that a language file can name it.

    The class needs a method `__call__(self, out, draws)`, which is given a `Realization` to change and its
    `Draws`. Its annotated fields become its keys in a file and its arguments in Python, and both are checked.
    It may prepare tables or check its fields in `__post_init__`.

    A class that decides the order of subject, verb and object should set `orders = "clauses"`, so that
    `--order` is refused beside it. One that reads no tags and no tree may set `needs_tree = False`, so that
    it works with `--parser none`.

    Args:
        name: The name by which a language file calls the rule.
        langs: The codes of the source languages that the rule is for. Any other is refused. By default every
            language is allowed.
    """
    if not isinstance(name, str):
        raise TypeError('A rule needs its name: write @synthlang.rule("my-rule")')

    def declare(cls: Any) -> Any:
        if not isinstance(cls, type) or not any("__call__" in vars(base) for base in cls.__mro__):
            raise TypeError("@synthlang.rule takes a class with a method __call__(self, out, draws)")
        members: dict[str, Any] = {"rule_name": name, "langs": [langs] if isinstance(langs, str) else langs}
        if "__init__" in vars(cls):
            members |= {"_own_init": cls.__init__, "__signature__": inspect.signature(cls)}  # type: ignore[misc]
        else:
            members["__signature__"] = _signature_from_fields(cls)
        for key, member in (members | {"__init__": _initialise, "_source": source_digest(cls)}).items():
            setattr(cls, key, member)
        return registry.rules.register(name)(cls)

    return declare


def _signature_from_fields(cls: type) -> inspect.Signature:
    kind, hints = inspect.Parameter.POSITIONAL_OR_KEYWORD, get_type_hints(cls)
    names = [key for key, hint in hints.items() if key[0] != "_" and ClassVar not in (hint, get_origin(hint))]
    parameters = [inspect.Parameter(key, kind, default=getattr(cls, key, REQUIRED)) for key in names]
    return inspect.Signature(sorted(parameters, key=lambda parameter: parameter.default is not REQUIRED))


def _initialise(self: Any, /, *positional: Any, **named: Any) -> None:
    signature = inspect.signature(type(self))
    values = checked(type(self), dict(signature.bind_partial(*positional).arguments, **named))
    defaults = {key: deepcopy(parameter.default) for key, parameter in signature.parameters.items()}
    vars(self).update(defaults | values)
    self.file_digests = {}
    for key, path in settings_of(self).items():
        if isinstance(path, Path):
            if not os.path.exists(path):
                raise FieldError(key, f"is {path}, and we cannot read it (it does not exist)")
            # A worker may have another working directory, and the file may change after it is read.
            vars(self)[key] = values[key] = path.absolute()
            self.file_digests[key] = file_digest(path) if path.is_file() else path.name
    if hasattr(self, "_own_init"):
        self._own_init(**values)
    elif hasattr(self, "__post_init__"):
        self.__post_init__()


def settings_of(declared: Any) -> dict[str, Any]:
    return {key: getattr(declared, key) for key in inspect.signature(type(declared)).parameters}


def with_settings(rules: Iterable[Rule], kind: type, **changes: Any) -> list[Rule]:
    """These rules, with those of one kind changed."""
    return [kind(**settings_of(rule) | changes) if isinstance(rule, kind) else rule for rule in rules]


def as_rule(given: Any, base: Path = Path()) -> Rule:
    """From a mapping with a language file's keys, a rule's name, or anything to call."""
    if isinstance(given, str | Mapping):
        values = {"rule": given} if isinstance(given, str) else dict(given)
        if (name := values.pop("rule", None)) is None:
            raise FieldError("rule", "is missing", suggestion("", registry.rules.names()))
        if not isinstance(name, str) or (
            name not in registry.rules and name.lower() not in registry.rules.names()
        ):
            advice = f"{suggestion(str(name), registry.rules.names())}\nA rule of your own needs --plugin."
            raise FieldError("rule", f"cannot be {name!r}", advice)
        given = registry.rules[name](**checked(registry.rules[name], values, base))
    if isinstance(given, type) or not callable(given):
        raise TypeError(f"A rule is a function, an instance of a rule's class, or a dict, not {given!r}")
    return cast(Rule, given)


def _label_in(known: Collection[str]) -> Callable[[str], None]:
    def check(label: str) -> None:
        if label.partition(":")[0] not in known:
            raise FieldError(None, f"has the unknown label {label!r}", suggestion(label, sorted(known)))

    return check


Relation = Annotated[str, _label_in(RELATIONS)]
Tag = Annotated[str, _label_in(UPOS)]
