"""One JSON record for each line of the input."""

from synthlang import registry
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization


@registry.formats.register("jsonl")
def jsonl(out: Realization | Passage) -> str:
    return out.to_json()


def with_arguments(out: Realization | Passage) -> str:
    return out.to_json(arguments=True)
