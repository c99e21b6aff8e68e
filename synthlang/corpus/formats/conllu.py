"""The source tree over the new order."""

from synthlang import registry
from synthlang.trees.passage import Passage
from synthlang.trees.realization import Realization


@registry.formats.register("conllu")
def conllu(out: Realization | Passage) -> str:
    return out.to_conllu()[:-1]
