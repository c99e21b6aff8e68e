"""One JSON record for each line of the input."""

from synthlang import registry
from synthlang.trees.passage import Passage
from synthlang.trees.realization import Realization


@registry.formats.register("jsonl")
def jsonl(out: Realization | Passage) -> str:
    return out.to_json()


def with_arguments(out: Realization | Passage) -> str:
    return out.to_json(arguments=True)
