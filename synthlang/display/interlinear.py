"""Sentences as numbered, glossed examples for LaTeX's gb4e."""

import re
from collections.abc import Iterable

from synthlang.display.escaping import latex_text
from synthlang.realization.colouring import printable, shown_morphs
from synthlang.realization.morphs import STEM, ZERO, Morph, leipzig
from synthlang.realization.tree import Realization

# Leipzig's signs, which `latex_text` leaves in no morph.
_SIGNS = str.maketrans({"<": r"$\langle$", ">": r"$\rangle$", "~": r"$\sim$", ZERO: r"$\emptyset$"})
# A grammatical label, such as 3SG or NOM, among the parts of a gloss.
_LABEL = re.compile(r"(?<![^\W_])\d*[A-Z][A-Z\d]*(?:\.[A-Z\d]+)*(?![^\W_])")


def gb4e(outs: Iterable[Realization], signature: str) -> str:
    examples = "".join(_example(out) for out in outs if out.written_order())
    # LaTeX refuses a list with no item.
    body = f"\\begin{{exe}}\n{examples}\\end{{exe}}\n" if examples else ""
    return f"% {printable(signature)}\n{body}"


def _example(out: Realization) -> str:
    columns = []
    for word in out.order:
        lemma = out.tree.real_lemma(word)
        morphs = [morph._replace(gloss=_gloss(morph, lemma)) for morph in shown_morphs(out.tree, word)]
        columns.append(map(_column, leipzig(morphs, latex_text)))
    words, glosses = map(" ".join, zip(*columns))
    source = latex_text(" ".join(out.source.forms))
    return f"\\ex\n\\gll {words} \\\\\n     {glosses} \\\\\n\\glt `{source}'\n"


def _gloss(morph: Morph, lemma: str) -> str:
    """Labels are set in small capitals, but not a lemma such as *I* or *USA*."""
    start = len(lemma) if morph.kind == STEM else 0
    labels = _LABEL.sub(lambda label: f"\\textsc{{{label[0].lower()}}}", latex_text(morph.gloss[start:]))
    return latex_text(morph.gloss[:start]) + labels


def _column(word: str) -> str:
    """gb4e parts its columns at spaces."""
    word = word.translate(_SIGNS)
    return f"{{{word}}}" if " " in word or not word else word
