"""Synthetic languages for controlled NLP experiments. docs/api.md describes every public name."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synthlang.version import __version__

if TYPE_CHECKING:
    from synthlang.api import pairs, parse, read, transform
    from synthlang.errors import InputError, SynthlangError, SynthlangWarning
    from synthlang.families.building import build
    from synthlang.families.exporting import export
    from synthlang.families.manifest import verify
    from synthlang.generation.challenge import challenge, coverage
    from synthlang.generation.generate import generate
    from synthlang.generation.toy import toy
    from synthlang.language import Language
    from synthlang.metrics.scores import score
    from synthlang.rules.draws import Draws
    from synthlang.scfg.derivation import Derivation
    from synthlang.scfg.grammar import Grammar
    from synthlang.stats.fitting import fit
    from synthlang.stats.measures import order_distance, statistics
    from synthlang.trees.realization import Realization
    from synthlang.trees.sentence import Sentence, Word

# Names load on first use, so that the command starts at once.
_HOMES = {
    "api": ("pairs", "parse", "read", "transform"),
    "errors": ("InputError", "SynthlangError", "SynthlangWarning"),
    "families.building": ("build",),
    "families.exporting": ("export",),
    "families.manifest": ("verify",),
    "generation.challenge": ("challenge", "coverage"),
    "generation.generate": ("generate",),
    "generation.toy": ("toy",),
    "scfg.derivation": ("Derivation",),
    "scfg.grammar": ("Grammar",),
    "language": ("Language",),
    "metrics.scores": ("score",),
    "rules.draws": ("Draws",),
    "stats.fitting": ("fit",),
    "stats.measures": ("order_distance", "statistics"),
    "trees.realization": ("Realization",),
    "trees.sentence": ("Sentence", "Word"),
}
__all__ = [
    "Derivation",
    "Draws",
    "Grammar",
    "InputError",
    "Language",
    "Realization",
    "Sentence",
    "SynthlangError",
    "SynthlangWarning",
    "Word",
    "__version__",
    "build",
    "challenge",
    "coverage",
    "export",
    "fit",
    "generate",
    "order_distance",
    "pairs",
    "parse",
    "read",
    "score",
    "statistics",
    "toy",
    "transform",
    "verify",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"synthlang.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'synthlang' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
