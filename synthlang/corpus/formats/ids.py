"""A tokenizer's ids, with spaces between them."""

from synthlang import registry
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization


@registry.formats.register("ids")
def ids(out: Realization | Passage) -> str:
    return " ".join(map(str, out.ids))
