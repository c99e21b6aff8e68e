"""One JSON record a sentence."""

from synthlang import registry
from synthlang.trees.realization import Realization


@registry.formats.register("jsonl")
def jsonl(out: Realization) -> str:
    return out.to_json()
