"""What a rule is, and how a class with annotated fields becomes one."""

import inspect
import os
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from copy import copy, deepcopy
from pathlib import Path
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    TypeVar,
    dataclass_transform,
    get_origin,
    get_type_hints,
)

from msgspec import Meta

from synthlang import registry
from synthlang.draws import Draws
from synthlang.errors import FieldError, one_of, suggestion
from synthlang.files.digests import file_digest
from synthlang.files.fields import REQUIRED, checked, refuse_unknown
from synthlang.language.scope import SCOPE_KEYS, Scope
from synthlang.plugins import is_ours, source_digest
from synthlang.realization.tree import Realization
from synthlang.trees.labels import RELATIONS, UPOS

T = TypeVar("T")
RuleFunction = Callable[[Realization, Draws], None]
STAGES = ("words", "features", "forms", "order", "line")
Side = Literal["before", "after"]
Marker = Annotated[str, Meta(pattern=r"^\S+\Z", description="one word, with no white space")]


class Slip(NamedTuple):
    """One way for a rule to go wrong, for a minimal pair. `write` runs in the rule's place.

    `place` is the same for the same slip in any language. `change` has a marker as it was and as it becomes.
    `is_seen_in` says whether the finished good sentence still has what the slip goes against.
    """

    place: Hashable
    write: Callable[[Realization], None]
    change: tuple[Hashable, Hashable] | None = None
    is_seen_in: Callable[[Realization], bool] | None = None


class Rule:
    """What a rule declares. Languages, the audit and `pairs` ask this, and know no rule by its name."""

    # Set by the decorator.
    rule_name: str | None = None
    rule_stage: str | None = None
    langs: Collection[str] | None = None
    # A name for signatures, in place of the list of its settings.
    signature: str | None = None

    # What it needs: any tags, the relations of UD, tags on arguments, and a parse that is right.
    needs_tree = True
    needs_relations = True
    needs_tagged_arguments = False
    trusts_parse = False
    # Words and not pieces, pieces and not words, and words as the source language spells them.
    needs_words = True
    needs_pieces = False
    needs_spellings = False

    # Whether it decides the order within "phrases", or of "clauses" too.
    orders: str | None = None
    breaks_phrases = False
    mends_phrases = False
    hides_spellings = False
    # A rule that fits affixes to their stems must come after those that make either.
    adds_affixes = False
    # The affixes that it tells apart, and the name of the built-in paradigm that they are from.
    affix_forms: Collection[str] = ()
    paradigm_name: str | None = None
    replaces_stems = False
    follows_affixes = False
    # Whether CoNLL-U is to gloss every word, as it does if spellings are hidden.
    glosses_words = False
    # The consonants and vowels that it gives the language, from which affixes are invented.
    sounds: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    # The sets of vowels that it makes alternate in affixes, and whether the seed gives its own affixes.
    vowel_sets: tuple[tuple[str, ...], ...] = ()
    invents_forms = False
    # The tokens that it adds to the line, which a tokenizer must learn.
    markers: Collection[str] = ()
    # The cues to a role that it gives on purpose, and whether it takes away that of order.
    cues: Collection[str] = ()
    hides_order = False
    marks_roles = False
    marks_every_argument = False
    has_empty_markers = False
    # The digest and path of a lexicon that must match some word of the corpus.
    lexicon_used: tuple[str, Path] | None = None
    # The features that it gives to words, and those that the corpus or an earlier rule must give.
    gives_features: Collection[str] = ()
    needs_features: Collection[str] = ()
    # The kinds of violation that `slips` can make.
    violations: Collection[str] = ()

    # Under `where` and `rate`, a rule's edits to words other than X are undone, unless it picks its words
    # itself, from `out.matches` or by `out.is_chosen`.
    picks_words = False
    # The words that its `where` must name. A rule that lists any cannot do without `where`.
    needs_names: Collection[str] = ()
    # Whether `where` and `rate` select whole sentences, as at the stage "line", or `rate` alone does.
    selects_sentences = False
    doses_sentences = False

    def __call__(self, out: Realization, draws: Draws) -> None:
        raise NotImplementedError

    def slips(self, violation: str, out: Realization, draws: Draws) -> Iterable[Slip]:
        """Give the ways to make one of `violations` in `out`, which this rule has not yet changed."""
        return ()

    def carry(self, out: Realization, draws: Draws, good: Realization) -> None:
        """Change the bad member of a benchmark's pair, without mending what makes it bad."""
        self(out, draws)

    def complaint(self, matched: Collection[str]) -> str:
        """Give a warning about a whole corpus, if any, from all that the rule added to `out.matched`."""
        return ""

    def describe(self) -> str:
        """Say what the rule does under its settings, to a reader who knows only school grammar.

        `X` and `Y` stand for the words that `where` names. A sketch adds which words those are, how often
        the rule acts, a table of the morphs that it makes, and examples. By default this is the first
        paragraph of the docstring.
        """
        declared = self.declared
        docstring = (declared if inspect.isroutine(declared) else type(declared)).__doc__ or ""
        return " ".join(inspect.cleandoc(docstring).partition("\n\n")[0].split())

    def word_classes(self, out: Realization, draws: Draws) -> dict[int, str]:
        """Give the class of each word that has one, for a dictionary. The rule has just run on `out`."""
        return {}

    @property
    def declared(self) -> Any:
        """The object that holds the rule's settings and code."""
        return self


class PlainRule(Rule):
    """A function, or an instance of a class that is not a `Rule` and so may give its fields any names."""

    def __init__(self, given: RuleFunction) -> None:
        self._given = given
        for key in ("rule_name", "rule_stage", "langs", "orders", "needs_tree"):
            setattr(self, key, getattr(given, key, getattr(Rule, key)))
        self.needs_relations = self.needs_tree
        self.breaks_phrases = self.selects_sentences = self.rule_stage == "line"
        self._where_and_rate = scope_of(given)

    def __call__(self, out: Realization, draws: Draws) -> None:
        self._given(out, draws)

    @property
    def declared(self) -> Any:
        return self._given


@dataclass_transform()
def rule(
    name: str, *, stage: str | None = None, langs: Collection[str] | None = None
) -> Callable[[type[T]], type[T]]:
    """Give a decorator that registers a class as a rule, so that a language file can name it.

    The class needs a method `__call__(self, out, draws)`, which is given a `Realization` to change and its
    `Draws`. Its annotated fields become its keys in a file and its arguments in Python, and both are checked.
    It may prepare tables or check its fields in `__post_init__`. It also takes `where` and `rate`, unless it
    has fields of those names.

    A field may be a `str`, `int`, `float`, `bool`, `Literal`, list, tuple, dict or dataclass, or a union of
    those. `Annotated` may add msgspec's constraints. A `Path` is relative to the language file, and its
    content joins the signature. A field with no default is required.

    Under `where` and `rate` the rule runs as usual, and only its changes to the chosen words stand. `arrange`
    and an added word belong to their head, and a rule that sets `out.order` acts on whole sentences. To
    change other words, derive from `Rule`, set `picks_words = True` and read `out.matches`.

    A class that decides the order of subject, verb and object should set `orders = "clauses"`, so that
    `--order` is refused beside it. One that reads no tags and no tree may set `needs_tree = False`, so that
    it works with `--parser none`.

    A subclass of `synthlang.language.rules.Rule` can declare all that a built-in rule does. For example,
    `cues = ["markers"]` tells `check` that its markers show roles on purpose, and `violations` with the
    method `slips` lets `pairs` break it. To prove that a bad sentence is not in the language, `pairs` runs a
    rule with every outcome of `choice` and both ends of `uniform`, and assumes that `permutation` changes
    only order.

    Args:
        name: The name by which a language file calls the rule.
        stage: What the rule changes: which `words` there are, their `features`, their `forms`, their `order`
            by the tree, or the `line` of tokens. A rule with no stage may stand anywhere.
        langs: The codes of the source languages that the rule is for. Any other is refused. By default every
            language is allowed.
    """
    if not isinstance(name, str):
        raise TypeError('A rule needs its name: write @synthlang.rule("my-rule")')
    stage = stage and one_of("stage", stage, STAGES)

    def declare(cls: Any) -> Any:
        if not isinstance(cls, type) or not any(
            "__call__" in vars(base) for base in cls.__mro__ if base is not Rule
        ):
            raise TypeError("@synthlang.rule takes a class with a method __call__(self, out, draws)")
        codes = [langs] if isinstance(langs, str) else langs
        members: dict[str, object] = {"rule_name": name, "rule_stage": stage, "langs": codes}
        if "__init__" in vars(cls):
            members |= {"_own_init": cls.__init__, "__signature__": inspect.signature(cls)}  # type: ignore[misc]
        else:
            members["__signature__"] = _signature_from_fields(cls)
        # The version in a signature stands for our own source.
        members["_source"] = None if is_ours(cls) else source_digest(cls)
        members["__init__"] = _initialise
        if stage == "line" and issubclass(cls, Rule):
            members["selects_sentences"] = not cls.picks_words
        for key, member in members.items():
            setattr(cls, key, member)
        return registry.rules.register(name)(cls)

    return declare


def _signature_from_fields(cls: type) -> inspect.Signature:
    kind, hints = inspect.Parameter.POSITIONAL_OR_KEYWORD, get_type_hints(cls)
    names = [key for key, hint in hints.items() if key[0] != "_" and ClassVar not in (hint, get_origin(hint))]
    if issubclass(cls, Rule):
        names = [key for key in names if key not in Rule.__annotations__]
    parameters = [inspect.Parameter(key, kind, default=getattr(cls, key, REQUIRED)) for key in names]
    return inspect.Signature(sorted(parameters, key=lambda parameter: parameter.default is not REQUIRED))


def _initialise(self: Any, /, *positional: Any, **named: Any) -> None:
    signature = inspect.signature(type(self))
    scope = named.pop("_where_and_rate", Scope()).changed(_scope_keys(type(self), named))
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
    _set_scope(self, scope)


def _scope_keys(cls: type, values: dict[str, Any]) -> dict[str, Any]:
    """Take the keys of every rule out of `values`. A rule's own field of such a name keeps its meaning."""
    own = inspect.signature(cls).parameters
    refuse_unknown(values, [*own, *SCOPE_KEYS])
    return {key: values.pop(key) for key in SCOPE_KEYS if key in values and key not in own}


def _set_scope(given: Any, scope: Scope) -> None:
    declaring = given if isinstance(given, Rule) else PlainRule(given)
    names = declaring.needs_names
    scope.require(names if declaring.selects_sentences else ["X", *names], needs_where=bool(names))
    vars(given)["_where_and_rate"] = scope


def scope_of(given: object) -> Scope:
    scope = getattr(given, "_where_and_rate", None)
    return scope if isinstance(scope, Scope) else Scope()


def settings_of(declared: Any) -> dict[str, Any]:
    return {key: getattr(declared, key) for key in inspect.signature(type(declared)).parameters}


def as_rule(given: Any, base: Path = Path()) -> Rule:
    """From a mapping with a language file's keys, a rule's name, or anything to call."""
    if isinstance(given, Mapping) and callable(given.get("rule")):
        refuse_unknown(given, ("rule", *SCOPE_KEYS))
        made = copy(as_rule(given["rule"]))
        _set_scope(made, scope_of(made).changed(dict(given), base))
        return made
    if isinstance(given, str | Mapping):
        values = {"rule": given} if isinstance(given, str) else dict(given)
        if (name := values.pop("rule", None)) is None:
            raise FieldError("rule", "is missing", suggestion("", registry.rules.names()))
        if not isinstance(name, str) or (
            name not in registry.rules and name.lower() not in registry.rules.names()
        ):
            advice = f"{suggestion(str(name), registry.rules.names())}\nA rule of your own needs --plugin."
            raise FieldError("rule", f"cannot be {name!r}", advice)
        cls = registry.rules[name]
        scope = Scope().changed(_scope_keys(cls, values), base)
        given = cls(**checked(cls, values, base), **({} if scope == Scope() else {"_where_and_rate": scope}))
    if isinstance(given, type) or not callable(given):
        raise TypeError(f"A rule is a function, an instance of a rule's class, or a dict, not {given!r}")
    return given if isinstance(given, Rule) else PlainRule(given)


def _label_in(known: Collection[str]) -> Callable[[str], None]:
    def check(label: str) -> None:
        if label.partition(":")[0] not in known:
            raise FieldError(None, f"has the unknown label {label!r}", suggestion(label, sorted(known)))

    return check


Relation = Annotated[str, _label_in(RELATIONS)]
Tag = Annotated[str, _label_in(UPOS)]
