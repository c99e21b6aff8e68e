"""How a marker gets to its word. `case` and `mark` share this."""

from dataclasses import dataclass
from functools import lru_cache

from synthlang.realization.insertions import AFTER, BEFORE, BEFORE_PHRASE, Tie
from synthlang.realization.morphs import COPY, INFIX, PREFIX, SUFFIX, WORD, Morph
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import ClauseFinder
from synthlang.syntax.english import OWN_POSSESSIVES, SUBJECT_FORMS
from synthlang.syntax.morphology import is_negation
from synthlang.syntax.other_languages import cased_like
from synthlang.syntax.units import is_early_piece, last_piece
from synthlang.trees.sentence import Sentence, usable_lemma


def unit_hosts(out: Realization, *, at_start: bool) -> dict[int, int]:
    """Give the words whose markers go to another word, at the edge of their unit. Do not change it."""
    sentence, indices = out.tree.snapshot()
    hosts = sentence.derived(_UnitHosts(out.core, at_start))
    return (
        hosts
        if isinstance(indices, range)
        else {indices[word]: indices[host] for word, host in hosts.items()}
    )


@dataclass(frozen=True)
class _UnitHosts:
    """An analysis, so that the rules that see one tree share its result."""

    core: ClauseFinder
    at_start: bool

    def __call__(self, sentence: Sentence) -> dict[int, int]:
        hosts = {}
        for head, unit in sentence.derived(self.core.frames[False]).units.items():
            words = [word for word in unit if sentence.upos[word] != "PUNCT" or word == head]
            # A verb's marker does not move to its negation.
            if not is_negation(sentence, words[-1], self.core.lang) or sentence.upos[head] != "AUX":
                hosts[head] = words[0 if self.at_start else -1]
                if is_early_piece(sentence, head):
                    hosts |= dict.fromkeys(words, hosts[head])
        return hosts


def piece_hosts(out: Realization) -> dict[int, int]:
    """Give the last piece of each word, which is another only if it was typed with spaces in it."""
    sentence, indices = out.tree.snapshot()
    return {indices[at]: indices[last_piece(sentence, at)] for at in range(len(sentence))}


def add_affix(out: Realization, host: int, morph: Morph) -> None:
    """Add an affix outside those that the word has."""
    tree = out.tree
    if morph.kind == SUFFIX:
        tree.suffixes.setdefault(host, []).append(morph)
    elif morph.kind == PREFIX:
        tree.prefixes.setdefault(host, []).insert(0, morph)
    else:
        assert morph.kind in (INFIX, COPY)
        tree.inner.setdefault(host, []).append(morph)


def add_word(
    out: Realization, word: int, host: int, morph: Morph, place: str, deprel: str, upos: str
) -> None:
    """Add a marker of `word` as a word, beside its `host` or its phrase, and outside those that it has."""
    tree, anchor = out.tree, host if place in (BEFORE, AFTER) else word
    if place in (BEFORE, BEFORE_PHRASE):
        # Of two words that are tied alike, the earlier comes first.
        outermost = {tie: marker for marker, tie in reversed(tree.ties.items()) if marker in tree.markers}
        while Tie(place, anchor) in outermost:
            place, anchor = BEFORE, outermost[Tie(place, anchor)]
    added = out.insert(morph.text, place, anchor, head=word, deprel=deprel, upos=upos, gloss=morph.gloss)
    if added is not None:
        tree.markers[added] = morph._replace(kind=WORD)


@lru_cache(maxsize=1024)
def pronoun_stem(form: str, lemma: str, is_caseless: bool) -> str:
    """Give what an English pronoun is without its case."""
    usable = "" if form.lower() in OWN_POSSESSIVES else usable_lemma(lemma, form)
    stem = usable or form
    return cased_like(form, SUBJECT_FORMS.get(stem.lower(), stem) if is_caseless or not usable else stem)
