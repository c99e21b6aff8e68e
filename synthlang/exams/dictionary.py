"""The stems and morphs of an exam, as a table."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from synthlang.display.escaping import spreadsheet_text
from synthlang.exams.terms import PARTS_OF_SPEECH
from synthlang.exams.tracing import Trace
from synthlang.realization.morphs import COPY, STEM, WORD

COLUMNS = ("form", "gloss", "part_of_speech", "class", "rule")


class Entry(NamedTuple):
    """`rule` is the number of the rule that gives it, or 0 for a word of the source."""

    rule: int
    gloss: str
    part_of_speech: str
    form: str


def dictionary(
    traces: Sequence[Trace], needed: Sequence[Trace], size: int, numbers: Mapping[int, int]
) -> list[list[str]]:
    """Give every morph, the stems that are `needed`, and the commonest others up to `size` stems in all.

    The rows are sorted by gloss, so nothing shows which words stand together in an item.
    """
    counts: Counter[Entry] = Counter()
    spellings: dict[Entry, str] = {}
    classes: dict[Entry, dict[int, str]] = defaultdict(dict)
    for trace in traces:
        for word, entry, spelling in _entries(trace, numbers):
            counts[entry] += 1
            # Small letters sort last, and a capital may be owed to a place in the sentence.
            spellings[entry] = max(spelling, spellings.get(entry, ""))
            if not entry.rule:
                classes[entry] |= {rule: own[word] for rule, own in trace.classes.items() if word in own}
    stems = {entry for trace in needed for _, entry, _ in _entries(trace, numbers) if not entry.rule}
    others = [entry for entry, _ in counts.most_common() if _is_word(entry) and entry not in stems]
    stems.update(others[: max(0, size - len(stems))])
    has_several = len({rule for own in classes.values() for rule in own}) > 1
    rows = []
    for entry in sorted(counts, key=lambda each: (each.rule, not _is_word(each), each.gloss.lower(), each)):
        says_something = _is_word(entry) or entry.form != entry.gloss or classes[entry]
        if entry.rule or (entry in stems and says_something):
            own = sorted(classes[entry].items())
            named = ", ".join(name + f" (rule {numbers[rule]})" * has_several for rule, name in own)
            rows.append([spellings[entry], entry.gloss, entry.part_of_speech, named, str(entry.rule or "")])
    return rows


def _is_word(entry: Entry) -> bool:
    """Say whether it is a stem of the source with letters, and so no number or symbol."""
    return not entry.rule and any(map(str.isalpha, entry.gloss))


def _entries(trace: Trace, numbers: Mapping[int, int]) -> Iterator[tuple[int, Entry, str]]:
    tree = trace.out.tree
    for word in tree.present:
        for morph, maker in trace.morphs(word):
            is_word = morph.kind in (STEM, WORD)
            is_bare_mark = tree.upos[word] == "PUNCT" and is_word and morph.text == morph.gloss
            if morph.text and morph.kind != COPY and not is_bare_mark:
                kind = PARTS_OF_SPEECH.get(tree.upos[word], "word") if is_word else morph.kind
                rule = 0 if maker is None else numbers[maker]
                yield word, Entry(rule, morph.gloss, kind, morph.text.lower()), morph.text


def as_tsv(rows: list[list[str]]) -> str:
    table = io.StringIO()
    csv.writer(table, delimiter="\t", lineterminator="\n").writerows(
        map(spreadsheet_text, row) for row in (COLUMNS, *rows)
    )
    return table.getvalue()
