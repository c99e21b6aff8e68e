"""Orders that ignore the tree."""

from dataclasses import dataclass

from synthlang.rules.draws import Draws
from synthlang.trees.realization import Realization


@dataclass(frozen=True)
class Shuffle:
    """Permute all words, punctuation too."""

    signature = "order:shuffle"

    def __call__(self, out: Realization, draws: Draws) -> None:
        out.order = draws.permutation("shuffle", len(out.forms))
        out.drawn_order = "shuffle"
