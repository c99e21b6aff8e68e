"""One line for each line of the input."""

from synthlang import registry
from synthlang.trees.passage import Passage
from synthlang.trees.realization import Realization


@registry.formats.register("text")
def text(out: Realization | Passage) -> str:
    return out.line if isinstance(out, Passage) else out.text
