"""Sentences as numbered, glossed examples for LaTeX's gb4e."""

from collections.abc import Iterable

from synthlang.display.escaping import latex_text
from synthlang.realization.colouring import printable
from synthlang.realization.tree import Realization


def gb4e(outs: Iterable[Realization], signature: str) -> str:
    examples = "".join(_example(out) for out in outs if out.written_order())
    # LaTeX refuses a list with no item.
    body = f"\\begin{{exe}}\n{examples}\\end{{exe}}\n" if examples else ""
    return f"% {printable(signature)}\n{body}"


def _example(out: Realization) -> str:
    words, glosses = [], []
    for morphs in map(out.tree.morphs, out.order):
        # Hyphens part the morphs, so an affix's own would be doubled.
        texts = [
            latex_text(morph.text.strip("-") or morph.text if morphs[1:] else morph.text) for morph in morphs
        ]
        words.append(_column(texts))
        glosses.append(
            _column([text if m.gloss == m.text else _gloss(m.gloss) for m, text in zip(morphs, texts)])
        )
    source = latex_text(" ".join(out.source.forms))
    return f"\\ex\n\\gll {' '.join(words)} \\\\\n     {' '.join(glosses)} \\\\\n\\glt `{source}'\n"


def _gloss(gloss: str) -> str:
    return f"\\textsc{{{latex_text(gloss.lower())}}}" if gloss.isupper() else latex_text(gloss)


def _column(morphs: list[str]) -> str:
    """gb4e parts its columns at spaces."""
    word = "-".join(morphs)
    return f"{{{word}}}" if " " in word or not word else word
