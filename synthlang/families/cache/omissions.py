"""Sentences that go from a line whose other sentences stay. Only a source with no target can lose one."""

import re
from collections.abc import Callable, Collection
from copy import copy
from typing import NamedTuple

from synthlang.realization.copies import copy_of
from synthlang.realization.passage import Passage
from synthlang.trees.context import context_of

# For each line, the reason for each of its sentences that goes. Both count from 0.
Omissions = dict[int, dict[int, str]]
_PLACE = re.compile(r"^# (?:line|line_part|text_before|text_after|record) = .*\n", re.MULTILINE)


class Removal(NamedTuple):
    """The sentences that the training set `name` takes out of lines. They are too many to list."""

    name: str
    digest: str
    places: Callable[[int], list[int]]


def without(passage: Passage, omitted: Collection[int]) -> Passage:
    """Give the line as if those sentences had never been in it. The others keep the draws that they had."""
    contexts = [context_of(out.source) for out in passage.sentences]
    gaps = [*(context.before for context in contexts), contexts[-1].after]
    # Other variants may share the sentences.
    outs = list(map(copy_of, passage.sentences))
    for at in sorted(omitted, reverse=True):
        before, after = gaps[at : at + 2]
        if before.strip() or after.strip():
            gap = before + after if after.strip() or "\n" in after else before
        elif at in (0, len(outs) - 1):
            gap = after if at else before
        else:
            gap = max(before, after, key=lambda space: space.count("\n"))
        gaps[at : at + 2] = [gap]
        del outs[at]
    for at, out in enumerate(outs):
        context = context_of(out.source)._replace(
            part=at + 1,
            parts=len(outs),
            before=gaps[at],
            after=gaps[-1] if at == len(outs) - 1 else "",
            record="" if at else contexts[0].record,
        )
        source = out.source = out.tree.source = copy(out.source)
        source.context = context
        source.comments = _PLACE.sub("", source.comments) + context.comments(out.index + 1)
    return Passage(outs)
