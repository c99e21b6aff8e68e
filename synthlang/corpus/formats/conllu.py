"""The source tree over the new order."""

from synthlang import registry
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization


@registry.formats.register("conllu")
def conllu(out: Realization | Passage) -> str:
    return out.to_conllu()[:-1]
