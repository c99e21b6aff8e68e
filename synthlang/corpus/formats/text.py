"""One line a sentence."""

from synthlang import registry
from synthlang.trees.realization import Realization


@registry.formats.register("text")
def text(out: Realization) -> str:
    return out.text
