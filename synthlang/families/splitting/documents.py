"""Which lines of the training data make one document.

In CoNLL-U a document starts at `# newdoc`. In raw text it starts at a separator such as `<|endoftext|>`, a
tag such as `<doc>` or `<CHAPTER>`, `@Begin`, or a top-level heading. Each record is a document too. So is
each file of text or CoNLL-U, if there are more files than held-out sets. Otherwise, where nothing after the
first line is marked, single lines are dealt.

With `whole = "documents"` and no marks, a line of several sentences is a document, and a source of single
sentences is refused. `whole` must be given if the documents are so long that a set would have over ten times
its size and over a quarter of the source.

The documents are shuffled, and each set takes documents until it has at least its number of pairs. A smaller
training set takes the next ones in the shuffled order, and may end in the middle of one.
"""

import json
from array import array
from collections.abc import Sequence
from itertools import accumulate, pairwise

from synthlang.errors import InputError
from synthlang.families.cache.variants import Renderings
from synthlang.families.description import Family, SharedField
from synthlang.families.record_lines import place_of
from synthlang.families.side_reader import SideReader

Documents = Sequence[Sequence[int]]


def documents_of(family: Family, source: SideReader, renderings: Renderings) -> Documents | None:
    """Give the groups of lines that stay in one split, or None where each line stands alone."""
    if isinstance(family.whole, SharedField):
        return _by_field(source, family.whole.field)
    if family.whole == "files":
        return _runs([0, *accumulate(source.counts)])
    if family.whole == "lines" or not family.held_out or source.has_records:
        return None
    starts = _marked_starts(renderings)
    # Some parsers start all their output with one "# newdoc", which sets nothing apart.
    is_marked = starts - {0, sum(source.counts)} or (starts and family.whole)
    if is_marked or sum(map(bool, source.counts)) > len(family.held_out):
        return _runs([0, *starts, *accumulate(source.counts)])
    if family.whole is None or any(fact.sentences > 1 for fact in renderings.facts()):
        return None
    raise InputError(
        str(source.side),
        None,
        "it marks no documents, so none can be kept whole",
        'Mark them with "# newdoc" or a separator, or give each a file.',
    )


def document_numbers(dealt: Documents | None, source: SideReader, renderings: Renderings) -> Sequence[int]:
    """Give a number to each line of a part, which the lines of one document share.

    `dealt` are those of `documents_of`, if the part has them. Without any, marks in the source count.
    """
    total = sum(source.counts)
    if dealt is None:
        starts = set() if source.has_records else _marked_starts(renderings) - {0, total}
        if not starts:
            return range(total)
        dealt = _runs([0, *starts, *accumulate(source.counts)])
    numbers = array("L", [0]) * total
    for number, lines in enumerate(dealt):
        for line in lines:
            numbers[line] = number
    return numbers


def _marked_starts(renderings: Renderings) -> set[int]:
    starts = set()
    for line, fact in enumerate(renderings.facts()):
        if fact.starts_document:
            starts.add(line)
        if fact.ends_document:
            starts.add(line + 1)
    return starts


def _runs(edges: list[int]) -> Documents:
    return [range(start, stop) for start, stop in pairwise(sorted(set(edges)))]


def _by_field(source: SideReader, field: str) -> Documents:
    if not source.has_records:
        raise InputError(str(source.side), None, f"it has no field {field!r}, since it holds no records")
    documents: dict[str | int, list[int]] = {}
    for line, record in enumerate(source.records()):
        if not record:
            # A blank line belongs to no document, and is dealt alone if the filter keeps it.
            documents[line] = [line]
            continue
        holder, key = place_of(record, field) or ({field: None}, field)
        if holder[key] in (None, ""):
            cause = f"record {line + 1:,} has no {field!r}, so its document is unknown"
            raise InputError(str(source.side), None, cause, f"It has {', '.join(record)}.")
        value = holder[key]
        name = value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str)
        documents.setdefault(name, []).append(line)
    return list(documents.values())
