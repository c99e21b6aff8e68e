"""One self-contained page: each sentence's arcs before and after, and the lines between them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from html import escape
from itertools import accumulate

from synthlang.realization.colouring import (
    Showable,
    Shown,
    glossed,
    needs_glosses,
    printable,
    shown_words,
    width_of,
)
from synthlang.realization.working_tree import Tree

_LETTER, _GAP, _LEVEL, _BETWEEN = 9, 22, 20, 64
_GLOSS_LETTER, _GLOSS_LINE = 7.25, 16
# The colours are Okabe and Ito's, which colour-blind readers can tell apart.
_START = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>synthlang</title>
"""
_STYLE = """<style>
.synthlang { font: 15px system-ui, sans-serif; color: #222; background: #fff; padding: 8px 16px }
.synthlang figure { margin: 12px 0; overflow-x: auto }
.synthlang code { color: #666; font-size: 12px; overflow-wrap: anywhere }
.synthlang text { font: 15px "DejaVu Sans Mono", Menlo, Consolas, monospace;
  text-anchor: middle; fill: currentColor }
.synthlang tspan { fill: currentColor }
.synthlang .label { font: 10px system-ui, sans-serif; fill: #555;
  stroke: #fff; stroke-width: 4px; paint-order: stroke }
.synthlang .gloss { font-size: 12px; fill: #555 }
.synthlang .arc { fill: none; stroke: #999 }
.synthlang .tip { fill: #999 }
.synthlang line { stroke: currentColor; opacity: .4 }
.synthlang .S { color: #0072b2 } .synthlang .V { color: #d55e00 } .synthlang .O { color: #007a5a }
.synthlang .marker { color: #b5508a }
</style>
<div class="synthlang">
<p><b class="S">subject</b> &nbsp; <b class="V">verb</b> &nbsp; <b class="O">object</b> &nbsp;
<b class="marker">marker</b></p>
"""


def html_page(outs: Iterable[Showable], signature: str) -> str:
    return _START + html_fragment(outs, f"<p><code>{escape(signature)}</code></p>\n") + "</html>\n"


def html_fragment(outs: Iterable[Showable], caption: str = "") -> str:
    return f"{_STYLE}{''.join(map(_figure, outs))}{caption}</div>\n"


class _Row:
    def __init__(self, words: list[Shown], glosses: Sequence[Sequence[str]] = ()) -> None:
        """`glosses` has the lines that stand under each word."""
        self.words, self.glosses = words, [list(map(printable, lines)) for lines in glosses]
        self.depth = _GLOSS_LINE * max(map(len, glosses), default=0)
        widths = [max(_LETTER * width_of(word.text), 6 * len(word.deprel)) + _GAP for word in words]
        for place, lines in enumerate(self.glosses):
            widths[place] = max(widths[place], round(_GLOSS_LETTER * max(map(width_of, lines))) + _GAP)
        self.x = {word.slot: end - width / 2 for word, width, end in zip(words, widths, accumulate(widths))}
        self.width = sum(widths)
        at = {word.slot: place for place, word in enumerate(words)}
        ends = ((at[word.slot], at[word.head], word.slot) for word in words if word.head in at)
        arcs = [(min(one, other), max(one, other), slot) for one, other, slot in ends]
        self.levels = _levels(arcs)
        self.height = _LEVEL * max(self.levels.values(), default=0) + 14 + self.depth

    def drawn(self, baseline: float, direction: int) -> str:
        """`direction` is -1 for arcs above the words, and 1 for arcs below."""
        foot = baseline + (-17 if direction < 0 else 8 + self.depth)
        arcs = []
        labels = [
            f'<text class="gloss" x="{self.x[word.slot]}" y="{baseline + _GLOSS_LINE * at}">'
            f"{escape(line)}</text>"
            for word, lines in zip(self.words, self.glosses)
            for at, line in enumerate(lines, 1)
        ]
        for word in self.words:
            x = self.x[word.slot]
            prefix, suffix = (
                f'<tspan class="marker">{escape(part)}</tspan>' for part in (word.prefix, word.suffix)
            )
            labels.append(
                f'<text x="{x}" y="{baseline}" class="{word.role}">{prefix}{escape(word.stem)}{suffix}</text>'
            )
            if word.head not in self.x:
                continue
            top, way = foot + direction * _LEVEL * self.levels[word.slot], 1 if x > self.x[word.head] else -1
            start, bend = self.x[word.head] + 6 * way, top - 8 * direction
            path = f"M{start} {foot}V{bend}Q{start} {top} {start + 8 * way} {top}"
            path += f"H{x - 8 * way}Q{x} {top} {x} {bend}V{foot}"
            arcs.append(
                f'<path class="arc" d="{path}"/><path class="tip" d="M{x} {foot}l-3 {6 * direction}h6z"/>'
            )
            labels.append(
                f'<text class="label" x="{(start + x) / 2}" y="{top + 3}">{escape(word.deprel)}</text>'
            )
        return "".join(arcs + labels)


def _levels(arcs: list[tuple[int, int, int]]) -> dict[int, int]:
    """Each arc, given as start, end and name, stands one level above the highest of those that it spans."""
    # The skyline holds only the places where its height changes, so a long arc is as cheap as a short one.
    edges, heights, levels = [0], [0], {}
    for start, end, name in sorted(arcs, key=lambda arc: arc[1] - arc[0]):
        levels[name] = max(heights[bisect_right(edges, start) - 1 : bisect_left(edges, end)]) + 1
        first, last = bisect_left(edges, start), bisect_right(edges, end)
        edges[first:last], heights[first:last] = (start, end), (levels[name], heights[last - 1])
    return levels


def _figure(out: Showable) -> str:
    source = out.tree.source
    before = _Row(shown_words(Tree(source, out.tree.finder), list(range(len(source)))))
    after = _Row(shown_words(out.tree, out.written_order()), glossed(out) if needs_glosses(out.tree) else ())
    upper = before.height + 17
    lower = upper + _BETWEEN
    links = "".join(
        f'<line class="{word.role}" x1="{before.x[word.slot]}" y1="{upper + 7}" '
        f'x2="{after.x[word.slot]}" y2="{lower - 16}"/>'
        for word in before.words
        if word.slot in after.x
    )
    size = f'width="{max(before.width, after.width)}" height="{lower + 8 + after.height}"'
    name = escape(" ".join(word.text for word in after.words))
    drawing = links + before.drawn(upper, -1) + after.drawn(lower, 1)
    return f'<figure><svg {size} role="img" aria-label="{name}">{drawing}</svg></figure>\n'
