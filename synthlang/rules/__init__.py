"""Rules: small picklable callables that change a realization."""

from collections.abc import Callable

from synthlang.rules.draws import Draws
from synthlang.trees.realization import Realization

Rule = Callable[[Realization, Draws], None]
