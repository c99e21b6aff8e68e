"""A sentence without its punctuation, which every statistic leaves out."""

from collections.abc import Iterable, Iterator
from typing import Any

from synthlang.trees.convert import as_sentences
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT, Sentence


def without_punctuation(sentences: Iterable[Any]) -> Iterator[Sentence]:
    """Yield each parsed sentence without its marks. A word under a mark moves up to that mark's head."""
    for sentence in as_sentences(sentences):
        if sentence.unparsed:
            continue
        kept = [word for word, upos in enumerate(sentence.upos) if upos != "PUNCT"]
        renumbered = {ROOT: ROOT} | {word: at for at, word in enumerate(kept)}
        for word in top_down(sentence.families):
            renumbered.setdefault(word, renumbered[sentence.parents[word]])
        columns = (sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, sentence.feats)
        forms, lemmas, upos, xpos, feats = ([column[word] for word in kept] for column in columns)
        deprels, misc = ([column[word] for word in kept] for column in (sentence.deprels, sentence.misc))
        parents = [renumbered[sentence.parents[word]] for word in kept]
        yield Sentence(forms, lemmas, upos, xpos, feats, parents, deprels, misc)
