"""The morphs of a sample: each rule's paradigm, their order in a word, and what their glosses mean."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from synthlang.display.escaping import code, markdown, markdown_text
from synthlang.exams.terms import GLOSSES, PARTS_OF_SPEECH, gloss_meaning, listed
from synthlang.exams.tracing import Trace
from synthlang.exams.word_order import HEAD, Orders
from synthlang.realization.morphs import COPY, INFIX, PREFIX, STEM, SUFFIX, WORD, Morph

_SHAPES = {PREFIX: "{}-", SUFFIX: "-{}", INFIX: "<{}>"}
_SHOWN_GLOSSES = 3
_STRAYS = 2
# An affix belongs to a kind of word if it is on this share of them, or they have this share of its uses.
_USUAL = 0.03


def paradigm(traces: Sequence[Trace], rule: int) -> Iterator[str]:
    """Give a row for each gloss, and a column for each class if the rule has classes of its own."""
    cells: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    basic: set[str] = set()
    for trace in traces:
        tree, classes = trace.out.tree, trace.classes.get(rule, {})
        for word in filter(tree.present.__contains__, trace.touched.get(rule, ())):
            own: dict[str, list[Morph]] = defaultdict(list)
            for morph, maker in trace.morphs(word):
                if maker == rule:
                    own[morph.gloss].append(morph)
            host = tree.parents[word] if trace.added.get(word) == rule else word
            for gloss, morphs in own.items():
                # The two halves of a circumfix are one form.
                is_pair = [morph.kind for morph in morphs] == [PREFIX, SUFFIX]
                shapes = list(map(_shape, morphs))
                basic.update(_shape(morph._replace(text=morph.base)) for morph in morphs)
                cells[gloss][classes.get(host, "")].update([" … ".join(shapes)] if is_pair else shapes)
    if not cells:
        return
    names = sorted({name for row in cells.values() for name in row if name}, key=_naturally) or [""]
    rows = [["Gloss", "Meaning", *(f"Class {name}" if name else "Form" for name in names)]]
    for gloss in sorted(cells, key=_naturally):
        forms = [_variants(cells[gloss][name], basic) for name in names]
        rows.append(
            [code(gloss), markdown_text(gloss_meaning(gloss)), *(each or "not seen" for each in forms)]
        )
    yield markdown(rows).rstrip()


def _variants(forms: Counter[str], basic: set[str]) -> str:
    has_both = bool(forms.keys() & basic and forms.keys() - basic)
    ranked = sorted(forms, key=lambda form: (form not in basic, -forms[form]))
    return ", ".join(form + " (basic)" * (has_both and form in basic) for form in ranked)


def _shape(morph: Morph) -> str:
    if morph.kind == COPY:
        return "a copy"
    text = morph.text.lower() if morph.base.islower() else morph.text
    return code(_SHAPES.get(morph.kind, "{}").format(text)) if text else "nothing"


def _naturally(text: str) -> list[str]:
    return [part.zfill(4) for part in re.split(r"(\d+)", text)]


def affix_order(traces: Sequence[Trace], numbers: Mapping[int, int]) -> Iterator[str]:
    orders = Orders()
    used: dict[str, Counter[str]] = defaultdict(Counter)
    glosses: dict[str, Counter[str]] = defaultdict(Counter)
    for trace in traces:
        tree = trace.out.tree
        # The *to* of *according to* only carries the suffix of the whole.
        tops = {} if trace.out.splits_units else {w: top for top, unit in tree.units.items() for w in unit}
        for word in tree.present:
            slots, kind = [], PARTS_OF_SPEECH.get(tree.upos[tops.get(word, word)], "word")
            for morph, maker in trace.morphs(word):
                is_stem = maker is None or morph.kind in (STEM, WORD)
                slots.append(HEAD if maker is None or is_stem else f"{morph.kind} of rule {numbers[maker]}")
                glosses[slots[-1]][morph.gloss] += 1
            if len(slots) > 1:
                orders.see(slots)
            used[kind].update(slots)

    def named(slot: str) -> str:
        some = [code(gloss) for gloss, _ in glosses[slot].most_common(_SHOWN_GLOSSES)]
        more = ["…"] * (len(glosses[slot]) > len(some))
        return f"{slot} ({', '.join(some + more)})"

    def spelt(slots: list[str]) -> str:
        infixes = [f"the {named(slot)}" for slot in slots if slot.startswith(INFIX)]
        stem = f"**stem**, with {listed(infixes, 'and')} inside it" if infixes else "**stem**"
        return " + ".join(
            stem if slot == HEAD else named(slot) for slot in slots if not slot.startswith(INFIX)
        )

    lines: dict[str, list[str]] = defaultdict(list)
    # Where no word has both, a later rule's affix counts as further out.
    slots = sorted(set().union(*used.values()) - {HEAD}, key=_naturally)
    before = [slot for slot in reversed(slots) if not slot.startswith(SUFFIX)]
    line = [*orders.ranked(before), HEAD, *orders.ranked([slot for slot in slots if slot not in before])]
    uses = sum(used.values(), Counter[str]())
    for kind, seen in sorted(used.items()):
        # An affix seen a few times among many words is owed to a misparse, unless it is rare everywhere.
        least = min(_STRAYS + 1, seen[HEAD] / 50)
        own = [
            slot
            for slot in line
            if seen[slot] >= max(min(least, uses[slot] / 2), _USUAL * min(seen[HEAD], uses[slot]))
            and seen[slot]
        ]
        if len(own) > 1:
            lines[spelt(own)].append(kind)
    if lines:
        yield "## The parts of a word"
        yield (
            "A word has those of these parts that the rules give it, joined with nothing between them. A name"
            " of several words, a set phrase or a hyphenated word takes each affix once: a prefix on its "
            "first word, and a suffix on its last. The table leaves out what is rare."
        )
        rows = [[listed(kinds), line] for line, kinds in lines.items()]
        yield markdown([["Word", "From left to right"], *rows]).rstrip()


def abbreviations(traces: Sequence[Trace]) -> Iterator[str]:
    """Explain the glosses that stems have, since no paradigm shows those."""
    parts = {
        part
        for tree in (trace.out.tree for trace in traces)
        for word in tree.present
        for part in tree.stem_gloss(word).removeprefix(tree.real_lemma(word)).split(".")
    }
    if known := sorted(part for part in parts if part in GLOSSES or re.fullmatch("[123](SG|PL)", part)):
        meanings = "; ".join(f"{code(part)} {gloss_meaning(part)}" for part in known)
        yield (
            "A stem that keeps an inflection of the source has its own row in the dictionary, with one of "
            f"these after a dot in its gloss: {meanings}."
        )
