"""The page of the Python API. What `SECTIONS` lists is public, and nothing else is.

Griffe reads the source and does not import it, so writing the page needs no PyTorch.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

import griffe

import synthlang

from .docstrings import Docstring, parsed
from .markdown import code, fenced, link, prose, table

# Each name with its public methods and properties. Its public fields are those under `Attributes:` in its
# docstring, and a class can be called by users only if `__init__` is listed.
SECTIONS = {
    "Transforming text": {
        "read": "",
        "parse": "",
        "transform": "",
        "join": "",
        "find": "",
        "transform_file": "",
        "Language": "__init__ signature load __call__ apply with_seed save",
    },
    "Sentences and results": {
        "Sentence": "",
        "Word": "form lemma upos xpos feats misc deprel relation parent children",
        "Realization": """text words ids source_ids order forms suffixes prefixes lang
            clauses arguments all_arguments units matches is_chosen
            to_conllu to_json to_pharaoh respell retag relabel affix insert drop set_misc
            family arrange gather""",
        "Passage": "text words source_ids offsets index to_conllu to_json to_pharaoh",
        "Found": "text matches to_conllu",
    },
    "Grammars": {
        "Grammar": "has_trees load fromstring count enumerate sample",
        "Derivation": "constructions text words sentence tree alignment",
        **dict.fromkeys(["generate", "toy", "challenge", "coverage"], ""),
    },
    "Families": dict.fromkeys(["build", "verify", "export"], ""),
    "Measures and scores": dict.fromkeys(
        "check statistics order_distance fit pairs carry describe score".split(), ""
    ),
    "Trainers": {
        "experiment": "",
        "nmt.train": "",
        "nmt.Translator": "__init__ translate",
        "lm.train": "",
        "lm.score": "",
        "lm.Scorer": "__init__ lines",
        **{f"reorder.{name}": "" for name in "train_teacher train predict restore evaluate".split()},
    },
    "Rules and back ends of your own": {
        "rule": "",
        "Draws": "uniform choice permutation about",
        "Clause": "verb roles",
        "Argument": "",
        "load_plugin": "",
        "registry": "",
        "Registry": "register",
        "Setup": "",
        "Runner": "cells reports build finished run report",
    },
    "Errors": dict.fromkeys(["SynthlangError", "InputError", "SynthlangWarning"], ""),
}
# Users meet these classes, but never import them.
UNEXPORTED = ("Clause", "Argument", "Registry", "Setup", "Runner")
# What the package's own names for types mean to a user.
ALIASES = {
    "Languages": "Iterable | Mapping",
    "Embeddings": "PathLike | Sequence[PathLike]",
    "PathLike": "str | Path",
    "Switches": "Collection[str]",
    "Line": "str | Sequence[int]",
    "OutputFolder": "Any",
    **dict.fromkeys(["Rule", "RuleFunction", "Progress"], "Callable"),
    **dict.fromkeys("Manifest Statistics Scores Pair LineScore Evaluation Metrics Row".split(), "dict"),
}
INTRODUCTION = """# Python API

The public API is what this page lists. Other names in the package are internal, and may change.
[Python and plugins](../python.md) is the place to start, and the [glossary](../glossary.md) explains the
terms.

Import each name from `synthlang`, whose `__version__` is the version. The trainers are in the packages
`synthlang.nmt`, `synthlang.lm` and `synthlang.reorder`, and need the `train` extra. The classes of the
objects that a rule or a back end meets, such as `Clause`, are listed too, but you never import them."""
_ROOT = Path(synthlang.__file__).parent.parent
_WIDTH = 88
_STARS = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}


@cache
def package() -> griffe.Module:
    loaded = griffe.load("synthlang", search_paths=[_ROOT], allow_inspection=False)
    assert isinstance(loaded, griffe.Module)
    return loaded


def find(name: str) -> griffe.Object:
    """The definition of a public name, or of its member, such as `Language.load`."""
    first, _, rest = name.partition(".")
    found = _classes(package())[first] if first in UNEXPORTED else package()[first]
    found = found[rest] if rest else found
    return found.final_target if isinstance(found, griffe.Alias) else found


def _classes(module: griffe.Object) -> dict[str, griffe.Object]:
    classes: dict[str, griffe.Object] = {}
    for member in module.members.values():
        # The command line has an `Argument` of its own.
        if isinstance(member, griffe.Module) and member.name != "cli":
            classes |= _classes(member)
        elif isinstance(member, griffe.Class):
            classes[member.name] = member
    return classes


def doc_of(name: str) -> Docstring:
    """A class without a docstring has its base's."""
    found = find(name)
    for candidate in [found, *found.mro()] if isinstance(found, griffe.Class) else [found]:
        if candidate.docstring:
            return parsed(candidate.docstring.value)
    return parsed(None)


def page() -> Iterator[str]:
    yield INTRODUCTION
    yield table(
        ["Topic", "Names"], ([topic, ", ".join(map(link, names))] for topic, names in SECTIONS.items())
    )
    for topic, names in SECTIONS.items():
        yield f"## {topic}"
        for name, members in names.items():
            yield from _entry(name, members.split(), "###")


def _entry(name: str, members: list[str], level: str) -> Iterator[str]:
    doc, function = doc_of(name), find(f"{name}.__init__" if "__init__" in members else name)
    members = [member for member in members if member != "__init__"]
    methods = [member for member in members if find(f"{name}.{member}").is_function]
    yield f"{level} `{name}`"
    if isinstance(function, griffe.Function):
        yield fenced(_signature(name, function))
    yield from map(prose, doc.paragraphs)
    yield table(["Argument", "Meaning"], ([code(key), prose(text)] for key, text in doc.args.items()))
    yield doc.returns and f"**Returns:** {prose(doc.returns)}"
    properties = {
        member: " ".join(doc_of(f"{name}.{member}").paragraphs) for member in members if member not in methods
    }
    attributes = (properties | doc.attributes).items()
    yield table(["Attribute", "Meaning"], ([code(key), prose(text)] for key, text in attributes))
    for method in methods:
        yield from _entry(f"{name}.{method}", [], "####")


def parameters(function: griffe.Function) -> dict[str, str]:
    """Each parameter as a signature shows it, by its name in `Args:`. A bare `*` is among them."""
    shown: dict[str, str] = {}
    for parameter in function.parameters:
        if parameter.kind in _STARS:
            name = _STARS[parameter.kind] + parameter.name
            shown[name] = name
        elif parameter.name not in ("self", "cls"):
            if parameter.kind is griffe.ParameterKind.keyword_only and not any(
                key[0] == "*" for key in shown
            ):
                shown["*"] = "*"
            shown[parameter.name] = _parameter(function, parameter)
    return shown


def _signature(name: str, function: griffe.Function) -> str:
    shown, result = parameters(function).values(), _type(function, function.returns)
    end = f") -> {result}" if result not in ("", "None") else ")"
    line = f"{name}({', '.join(shown)}{end}"
    return line if len(line) <= _WIDTH else "\n".join([f"{name}(", *(f"    {each}," for each in shown), end])


def _parameter(function: griffe.Function, parameter: griffe.Parameter) -> str:
    kind = _type(function, parameter.annotation)
    text = f"{parameter.name}: {kind}" if kind else parameter.name
    if parameter.default is None:
        return text
    try:
        value = ast.literal_eval(str(parameter.default))
    except ValueError:
        # A constant's name would tell the reader nothing.
        value = eval(str(parameter.default), vars(import_module(function.module.path)))
    return f"{text} = {value!r}".replace("'", '"')


def _type(function: griffe.Function, annotation: str | griffe.Expr | None) -> str:
    """In public names only. It is empty where it would say only `Any`."""
    text = str(annotation or "").replace("'", "")
    text = re.sub(r"\bSelf\b", function.parent.name if function.parent else "", text)
    text = text.replace("os.PathLike[str]", "Path")
    # To `check` a report is its result, and to a trainer a function.
    aliases = ALIASES | {"Report": "dict" if function.name == "check" else "Callable"}
    for alias, meaning in aliases.items():
        text = re.sub(rf"\b{alias}\b", meaning, text)
    text = re.sub(r"Callable\[.*\bT\b.*", "Callable", text)
    return "" if text == "Any" else text
