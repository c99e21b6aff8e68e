"""Tree patterns, in the syntax of Grew-match's requests."""

from synthlang.syntax.patterns.census import Census, Label
from synthlang.syntax.patterns.pattern import Pattern

__all__ = ["Census", "Label", "Pattern"]
