"""One line for each line of the input."""

from synthlang import registry
from synthlang.realization.passage import Passage
from synthlang.realization.tree import Realization
from synthlang.trees.context import context_of


@registry.formats.register("text")
def text(out: Realization | Passage) -> str:
    if not isinstance(out, Passage):
        return out.text
    return _continued(out.text, source) if (source := continued_source(out)) else out.line


def continued_source(passage: Passage) -> str:
    """The source's text, if it is a CHAT tier that took several lines of a plain file."""
    first = context_of(passage.sentences[0].source)
    is_tier = not first.record and "\t" in first.before
    return source if is_tier and "\n\t" in (source := passage.source_text) else ""


def _continued(tier: str, source: str) -> str:
    """A CHAT tier on as many lines as its source had, and where it can with as many words on each."""
    *sizes, _ = (len(line.split()) for line in source.split("\n"))
    if tier.count("\n") == len(sizes):
        return tier
    label, _, rest = tier.partition("\t")
    words, lines = rest.split(), []
    sizes[0] -= len(label.split())
    for left, size in zip(range(len(sizes), 0, -1), sizes):
        size = max(0, min(size, len(words) - left))
        lines.append(" ".join(words[:size]))
        words = words[size:]
    return f"{label}\t" + "\n\t".join([*lines, " ".join(words)])
