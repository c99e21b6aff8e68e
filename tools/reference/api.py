"""The page of the Python API. What `SECTIONS` lists is public, and nothing else is.

The source is read and not imported, so that writing the page is quick and needs no PyTorch.
"""

import ast
import re
from collections.abc import Iterator
from copy import copy
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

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
        "transform_file": "",
        "Language": "__init__ signature load __call__ apply with_seed save",
    },
    "Sentences and results": {
        "Sentence": "",
        "Word": "form lemma upos xpos feats misc deprel parent children",
        "Realization": """text words ids source_ids order lang clauses arguments all_arguments units
            to_conllu to_json to_pharaoh respell retag affix insert drop set_misc family arrange gather""",
        "Passage": "text words source_ids offsets index to_conllu to_json to_pharaoh",
    },
    "Grammars": {
        "Grammar": "has_trees load fromstring count enumerate sample",
        "Derivation": "constructions text words sentence tree alignment",
        **dict.fromkeys(["generate", "toy", "challenge", "coverage"], ""),
    },
    "Families": dict.fromkeys(["build", "verify", "export"], ""),
    "Measures and scores": dict.fromkeys("check statistics order_distance fit pairs carry score".split(), ""),
    "Trainers": {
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
UNEXPORTED = {
    "Clause": "synthlang.syntax.clause",
    "Argument": "synthlang.syntax.clause",
    "Registry": "synthlang.registry",
    "Setup": "synthlang.experiments.cells",
    "Runner": "synthlang.experiments.cells",
}
# These public classes only add methods to a class of the same name in a lower room.
BASES = {"Language": "synthlang.language.definition"}
# What the package's own names for types mean to a user.
ALIASES = {
    "Languages": "Iterable | Mapping",
    "Embeddings": "PathLike | Sequence[PathLike]",
    "PathLike": "str | Path",
    "Switches": "Collection[str]",
    "Line": "str | Sequence[int]",
    "OutputFolder": "Any",
    **dict.fromkeys(["Rule", "Progress"], "Callable"),
    **dict.fromkeys("Manifest Statistics Scores Pair LineScore Evaluation".split(), "dict"),
}
INTRODUCTION = """# Python API

The public API is what this page lists. Other names in the package are internal, and may change.
[Using synthlang from Python](../api.md) is the place to start, and the [glossary](glossary.md) explains the
terms.

Import each name from `synthlang`, whose `__version__` is the version. The trainers are in the packages
`synthlang.nmt`, `synthlang.lm` and `synthlang.reorder`, and need the `train` extra. The classes of the
objects that a rule or a back end meets, such as `Clause`, are listed too, but you never import them."""
_ROOT = Path(synthlang.__file__).parent.parent
_WIDTH = 88


class Item(NamedTuple):
    """A public module, class, function, method or property, as its source has it."""

    name: str
    module: str
    node: ast.Module | ast.ClassDef | ast.FunctionDef

    @property
    def doc(self) -> Docstring:
        return parsed(ast.get_docstring(self.node))

    @property
    def is_property(self) -> bool:
        return any("property" in ast.unparse(each) for each in getattr(self.node, "decorator_list", ()))

    def member(self, name: str) -> "Item":
        return Item(f"{self.name}.{name}", self.module, _defined(self.node, name))


def find(name: str) -> Item:
    if name == "registry":
        return Item(name, "synthlang.registry", _tree("synthlang.registry"))
    package, _, own = f"synthlang.{name}".rpartition(".")
    module = UNEXPORTED.get(name) or imported_by(package)[own]
    node = _defined(_tree(module), own)
    if name in BASES:
        module, node, added = BASES[name], copy(_defined(_tree(BASES[name]), own)), node.body
        node.body = [*node.body, *added]
    return Item(name, module, node)


def imported_by(package: str) -> dict[str, str]:
    """The module that each of a package's names comes from."""
    imports = (node for node in ast.walk(_tree(package)) if isinstance(node, ast.ImportFrom))
    return {
        alias.name: node.module
        for node in imports
        for alias in node.names
        if node.module and node.module.startswith("synthlang")
    }


@cache
def _tree(module: str) -> ast.Module:
    path = _ROOT.joinpath(*module.split("."))
    return ast.parse((path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes())


def _defined(parent: ast.AST, name: str) -> ast.ClassDef | ast.FunctionDef:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name == name:
            return node
    raise LookupError(f"The API page lists {name!r}, which the code does not define")


def page() -> Iterator[str]:
    yield INTRODUCTION
    yield table(
        ["Topic", "Names"], ([topic, ", ".join(map(link, names))] for topic, names in SECTIONS.items())
    )
    for topic, names in SECTIONS.items():
        yield f"## {topic}"
        for name, members in names.items():
            yield from _entry(find(name), members.split(), "###")


def _entry(item: Item, member_names: list[str], level: str) -> Iterator[str]:
    doc, members = item.doc, [item.member(name) for name in member_names if name != "__init__"]
    function = item.member("__init__") if "__init__" in member_names else item
    yield f"{level} `{item.name}`"
    yield fenced(signature(item.name, function)) if isinstance(function.node, ast.FunctionDef) else ""
    yield from map(prose, doc.paragraphs)
    yield table(["Argument", "Meaning"], ([code(name), prose(text)] for name, text in doc.args.items()))
    yield doc.returns and f"**Returns:** {prose(doc.returns)}"
    properties = {
        member.name.rpartition(".")[2]: " ".join(member.doc.paragraphs)
        for member in members
        if member.is_property
    }
    attributes = (properties | doc.attributes).items()
    yield table(["Attribute", "Meaning"], ([code(name), prose(text)] for name, text in attributes))
    for member in members:
        if not member.is_property:
            yield from _entry(member, [], "####")


def parameters(function: Item) -> dict[str, str]:
    """Each parameter as a signature shows it, by its name in `Args:`. A bare `*` is among them."""
    assert isinstance(function.node, ast.FunctionDef)
    given = function.node.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    shown = {each.arg: _parameter(function, each, default) for each, default in zip(positional, defaults)}
    if given.vararg or given.kwonlyargs:
        star = f"*{given.vararg.arg if given.vararg else ''}"
        shown[star] = star
    for each, default in zip(given.kwonlyargs, given.kw_defaults):
        shown[each.arg] = _parameter(function, each, default)
    if given.kwarg:
        shown[f"**{given.kwarg.arg}"] = f"**{given.kwarg.arg}"
    return {name: text for name, text in shown.items() if name not in ("self", "cls")}


def signature(name: str, function: Item) -> str:
    assert isinstance(function.node, ast.FunctionDef)
    shown, result = parameters(function).values(), _type(function, function.node.returns)
    end = f") -> {result}" if result not in ("", "None") else ")"
    line = f"{name}({', '.join(shown)}{end}"
    return line if len(line) <= _WIDTH else "\n".join([f"{name}(", *(f"    {each}," for each in shown), end])


def _parameter(function: Item, parameter: ast.arg, default: ast.expr | None) -> str:
    kind = _type(function, parameter.annotation)
    text = f"{parameter.arg}: {kind}" if kind else parameter.arg
    if default is None:
        return text
    try:
        value = ast.literal_eval(default)
    except ValueError:
        # A constant's name would tell the reader nothing.
        value = eval(ast.unparse(default), vars(import_module(function.module)))
    return f"{text} = {value!r}".replace("'", '"')


def _type(function: Item, annotation: ast.expr | None) -> str:
    """In public names only. It is empty where it would say only `Any`."""
    text = ast.unparse(annotation).replace("'", "") if annotation else ""
    text = text.replace("os.PathLike[str]", "Path")
    # To `check` a report is its result, and to a trainer a function.
    aliases = ALIASES | {"Report": "dict" if function.name == "check" else "Callable"}
    for alias, meaning in aliases.items():
        text = re.sub(rf"\b{alias}\b", meaning, text)
    text = re.sub(r"Callable\[.*\bT\b.*", "Callable", text)
    return "" if text == "Any" else text
