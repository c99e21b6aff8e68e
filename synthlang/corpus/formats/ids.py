"""A tokenizer's ids, with spaces between them."""

from synthlang import registry
from synthlang.trees.passage import Passage
from synthlang.trees.realization import Realization


@registry.formats.register("ids")
def ids(out: Realization | Passage) -> str:
    return " ".join(map(str, out.ids))
