"""The source tree over the new order."""

from synthlang import registry
from synthlang.trees.realization import Realization


@registry.formats.register("conllu")
def conllu(out: Realization) -> str:
    return out.to_conllu()[:-1]
