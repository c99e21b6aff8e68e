"""Synthetic languages for controlled NLP experiments. docs/reference/api.md describes every public name."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synthlang.version import __version__

if TYPE_CHECKING:
    from synthlang import registry
    from synthlang.analysis.fitting import fit
    from synthlang.analysis.measures import order_distance, statistics
    from synthlang.analysis.scores import score
    from synthlang.corpus.benchmarks import carry, pairs
    from synthlang.corpus.checking import check
    from synthlang.corpus.exporters import export
    from synthlang.corpus.families.building import build
    from synthlang.corpus.families.manifest import verify
    from synthlang.corpus.jobs import transform_file
    from synthlang.corpus.streams import parse, read, transform
    from synthlang.draws import Draws
    from synthlang.errors import InputError, SynthlangError, SynthlangWarning
    from synthlang.grammar.challenge_sets import challenge, coverage
    from synthlang.grammar.corpora import generate
    from synthlang.grammar.derivation import Derivation
    from synthlang.grammar.engine import Grammar
    from synthlang.grammar.toy_corpora import toy
    from synthlang.language.definition import Language
    from synthlang.language.rules import rule
    from synthlang.plugins import load_plugin
    from synthlang.trees.passage import Passage, join
    from synthlang.trees.realization import Realization
    from synthlang.trees.sentence import Sentence, Word

# Names load on first use, so that the command starts at once.
_HOMES = {
    "corpus.streams": "parse read transform",
    "corpus.benchmarks": "carry pairs",
    "errors": "InputError SynthlangError SynthlangWarning",
    "corpus.families.building": "build",
    "corpus.jobs": "transform_file",
    "trees.passage": "Passage join",
    "corpus.checking": "check",
    "corpus.exporters": "export",
    "corpus.families.manifest": "verify",
    "grammar.challenge_sets": "challenge coverage",
    "grammar.corpora": "generate",
    "grammar.toy_corpora": "toy",
    "grammar.derivation": "Derivation",
    "grammar.engine": "Grammar",
    "language.definition": "Language",
    "language.rules": "rule",
    "plugins": "load_plugin",
    "analysis.scores": "score",
    "draws": "Draws",
    "analysis.fitting": "fit",
    "analysis.measures": "order_distance statistics",
    "trees.realization": "Realization",
    "trees.sentence": "Sentence Word",
}
__all__ = [
    "Derivation", "Draws", "Grammar", "InputError", "Language", "Passage", "Realization", "Sentence",
    "SynthlangError", "SynthlangWarning", "Word", "__version__", "build", "carry", "challenge", "check",
    "coverage", "export", "fit", "generate", "join", "load_plugin", "order_distance", "pairs", "parse",
    "read", "registry", "rule", "score", "statistics", "toy", "transform", "transform_file", "verify",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            globals()[name] = getattr(import_module(f"synthlang.{module}"), name)
            return globals()[name]
    if name == "registry":
        return import_module("synthlang.registry")
    raise AttributeError(f"module 'synthlang' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
