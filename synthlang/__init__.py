"""Synthetic languages for controlled NLP experiments. docs/reference/api.md describes every public name."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synthlang.version import __version__

if TYPE_CHECKING:
    from synthlang import registry
    from synthlang.audit.fitting import fit
    from synthlang.audit.measures import order_distance, statistics
    from synthlang.corpus.api import Language, parse, read, transform
    from synthlang.corpus.finding import Found, find
    from synthlang.corpus.transformed_files import transform_file
    from synthlang.draws import Draws
    from synthlang.errors import InputError, SynthlangError, SynthlangWarning
    from synthlang.exams.api import describe
    from synthlang.experiments.running import experiment
    from synthlang.families.building import build
    from synthlang.families.checking import check
    from synthlang.families.exporters import export
    from synthlang.families.manifest import verify
    from synthlang.grammar.derivation import Derivation
    from synthlang.grammar.engine import Grammar
    from synthlang.grammar.sets.challenge_sets import challenge, coverage
    from synthlang.grammar.sets.corpora import generate
    from synthlang.grammar.sets.toy_corpora import toy
    from synthlang.language.rules import rule
    from synthlang.minimal_pairs.api import carry, pairs
    from synthlang.plugins import load_plugin
    from synthlang.realization.passage import Passage, join
    from synthlang.realization.tree import Realization
    from synthlang.scores.scoring import score
    from synthlang.trees.sentence import Sentence, Word

# Names load on first use, so that the command starts at once.
_HOMES = {
    "corpus.api": "Language parse read transform",
    "corpus.finding": "Found find",
    "minimal_pairs.api": "carry pairs",
    "errors": "InputError SynthlangError SynthlangWarning",
    "exams.api": "describe",
    "experiments.running": "experiment",
    "families.building": "build",
    "corpus.transformed_files": "transform_file",
    "realization.passage": "Passage join",
    "families.checking": "check",
    "families.exporters": "export",
    "families.manifest": "verify",
    "grammar.sets.challenge_sets": "challenge coverage",
    "grammar.sets.corpora": "generate",
    "grammar.sets.toy_corpora": "toy",
    "grammar.derivation": "Derivation",
    "grammar.engine": "Grammar",
    "language.rules": "rule",
    "plugins": "load_plugin",
    "scores.scoring": "score",
    "draws": "Draws",
    "audit.fitting": "fit",
    "audit.measures": "order_distance statistics",
    "realization.tree": "Realization",
    "trees.sentence": "Sentence Word",
}
__all__ = [
    "Derivation", "Draws", "Found", "Grammar", "InputError", "Language", "Passage", "Realization", "Sentence",
    "SynthlangError", "SynthlangWarning", "Word", "__version__", "build", "carry", "challenge", "check",
    "coverage", "describe", "experiment", "export", "find", "fit", "generate", "join", "load_plugin",
    "order_distance", "pairs", "parse", "read", "registry", "rule", "score", "statistics", "toy", "transform",
    "transform_file", "verify",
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
