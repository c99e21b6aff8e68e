"""The words of a sentence as the rules have left them so far, and the views of their syntax."""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from itertools import count, filterfalse
from operator import itemgetter
from typing import Any, NamedTuple

from synthlang.realization.glosses import inflected_gloss
from synthlang.realization.insertions import Tie, with_tied_words
from synthlang.realization.morphs import STEM, WORD, Morph, Sounds, spelt, with_inner
from synthlang.syntax.clause import Argument, Clause, ClauseFinder
from synthlang.syntax.english import THIRD_SINGULAR_TAG
from synthlang.trees.labels import VERBAL
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT, Sentence, Word, lemma_of

SHARED_COLUMNS = ("lemmas", "upos", "xpos", "feats", "parents", "deprels", "relations", "misc")
_USUAL_SOUNDS = Sounds()


class Snapshot(NamedTuple):
    """The tree as a plain sentence, which `syntax` can analyse. Its word `at` is the tree's `words[at]`.

    It has the present words, heads and tags, but the order and spelling of the source as edits left it, since
    the tables of negations, pronouns and the like list real words.
    """

    sentence: Sentence
    words: Sequence[int]


class Tree(Sentence):
    """The working tree. Its length and its iteration cover only the words that are present.

    A word keeps its index for good, so the columns also have a row for each dropped word. Apart from `forms`,
    a column is the source's own list until a rule edits it.
    """

    __slots__ = (
        "_plain",
        "_snapshot",
        "added_forms",
        "agreed",
        "base",
        "expressed",
        "finder",
        "glosses",
        "in_place",
        "inner",
        "is_glossed",
        "markers",
        "prefixes",
        "present",
        "real",
        "sounds",
        "source",
        "stripped",
        "suffixes",
        "ties",
    )  # fmt: skip

    def __init__(self, source: Sentence, finder: ClauseFinder) -> None:
        self.source = source
        # The source with the words that `replace` gave, and the order that `move` gave. Later rules take
        # these for what the text said.
        self.real = source
        self.base: list[int] | None = None
        self.finder = finder
        self.forms = source.forms.copy()
        self.lemmas = source.lemmas
        self.upos = source.upos
        self.xpos = source.xpos
        self.feats = source.feats
        self.parents = source.parents
        self.deprels = source.deprels
        self.relations = source.relations
        self.misc = source.misc
        self.present: range | dict[int, None] = range(len(self.forms))
        self.prefixes: dict[int, list[Morph]] = {}
        self.suffixes: dict[int, list[Morph]] = {}
        # Infixes and reduplicants, the added words that are markers, and the features that markers show.
        self.inner: dict[int, list[Morph]] = {}
        self.markers: dict[int, Morph] = {}
        self.expressed: dict[int, frozenset[str]] = {}
        # The word and feature that a word's feature was copied from, and the words that `strip` was given.
        self.agreed: dict[tuple[int, str], tuple[int, str]] = {}
        self.stripped: set[int] = set()
        # Whether CoNLL-U glosses every word, and the sounds of the language.
        self.is_glossed = False
        self.sounds = _USUAL_SOUNDS
        # Where each present added word was put, and what each added word means.
        self.ties: dict[int, Tie] = {}
        self.glosses: dict[int, str] = {}
        self.added_forms: dict[int, str] = {}
        # The question phrases that a rule has taken from the left edge, and that later orders leave alone.
        self.in_place: frozenset[int] = frozenset()
        self._families = None
        # By their words, the plain sentences that were made since anything but FEATS last changed.
        self._plain: dict[tuple[int, ...], Sentence] | None = None
        self._snapshot: Snapshot | None = Snapshot(source, self.present)

    def __len__(self) -> int:
        return len(self.present)

    def __iter__(self) -> Iterator[Word]:
        return iter([Word(self, index) for index in self.present])

    def __getstate__(self) -> Any:
        return object.__getstate__(self)

    @property
    def families(self) -> list[list[int]]:
        """For each word, itself among its present dependents, by index. The last entry holds the roots."""
        return self._families or self.source.families

    def is_added(self, word: int) -> bool:
        return word in self.glosses

    def is_marker(self, word: int) -> bool:
        """Tell whether a word was added as grammar, and not as one more word of the source language."""
        return self.is_added(word) and (self.upos[word] == "PART" or bool(self.glosses[word]))

    def morphs(self, word: int) -> list[Morph]:
        """Give a word's prefixes, reduplicants, infixes, stem and suffixes."""
        form, gloss = self.forms[word], self.glosses.get(word)
        if word in self.markers:
            stem = self.markers[word]._replace(text=form)
        else:
            stem = Morph(form, gloss or self.stem_gloss(word), STEM)
        if stem.kind == WORD or gloss:
            # With affixes of its own, a marker is their stem.
            has_affixes = word in self.prefixes or word in self.suffixes or word in self.inner
            stem = stem._replace(kind=STEM if has_affixes else WORD)
        return [*self.prefixes.get(word, ()), *self._with_inner(word, stem), *self.suffixes.get(word, ())]

    def _with_inner(self, word: int, stem: Morph) -> list[Morph]:
        inner = self.inner.get(word)
        return with_inner(stem, inner, self.sounds.vowels, self.finder.lang) if inner else [stem]

    def stem_gloss(self, word: int) -> str:
        """Give a word's real lemma, with the features that its stem still expresses, as in `see.PST`."""
        lemma, form = self.real_lemma(word), self.forms[word].lower()
        if self.is_added(word):
            return self.added_forms.get(word, lemma)
        real, own = self.real.forms[word].lower(), lemma_of(self, word).lower()
        if form == own:
            return lemma
        upos, is_english = self.upos[word], self.finder.lang == "en"
        if upos not in VERBAL:
            agrees = "Case=" in self.feats[word]
        elif own == lemma.lower() and not is_english:
            real, agrees = form, form == real
        else:
            # Only the tags tell if agreement is lost, where spellings are hidden or *is* serves every person.
            is_marked = "Person" in self.expressed.get(word, ()) and self.xpos[word] != THIRD_SINGULAR_TAG
            agrees = "Person=" in self.feats[word] and not (is_english and is_marked)
            if own == lemma.lower():
                real, agrees = form, agrees and (form == real or not real.isalpha())
        return inflected_gloss(lemma, real, upos, self.real.feats[word], agrees, is_english)

    def spelt_out(self) -> list[str]:
        """Give each word with its affixes, by index."""
        words = self.forms.copy()
        for word in self.inner:
            words[word] = spelt(self._with_inner(word, Morph(words[word], "", STEM)))
        for word, morphs in self.suffixes.items():
            for morph in morphs:
                words[word] += morph.text
        for word, morphs in self.prefixes.items():
            words[word] = "".join(morph.text for morph in morphs) + words[word]
        return words

    def real_form(self, word: int) -> str:
        return (self if self.is_added(word) else self.real).forms[word]

    def real_lemma(self, word: int) -> str:
        """Give the lemma that a word came with, by which lexicons and draws know it."""
        return lemma_of(self if self.is_added(word) else self.real, word)

    def writable(self, name: str) -> list[Any]:
        """Give a column that may be edited, which is first copied if it is still the source's."""
        if name != "feats":
            self._plain = {}
        if getattr(self, name) is getattr(self.source, name):
            setattr(self, name, getattr(self, name).copy())
        column: list[Any] = getattr(self, name)
        return column

    def retag(self, word: int, xpos: str, feats: str) -> None:
        if xpos != self.xpos[word]:
            self._snapshot, self.writable("xpos")[word] = None, xpos
        if feats != (old := self.feats[word]):
            self._snapshot, self.writable("feats")[word] = None, feats
            # It is the one feature that units depend on.
            if ("Polarity=Neg" in feats) != ("Polarity=Neg" in old):
                self._plain = {}

    def replace(self, word: int, form: str, lemma: str) -> None:
        """Make it another word, as if the source had had that one."""
        self._snapshot = None
        self.forms[word], self.writable("lemmas")[word] = form, lemma
        if self.is_added(word):
            self.added_forms[word] = lemma
            return
        if self.real is self.source:
            self.real = copy(self.source)
            self.real.forms, self.real.lemmas = self.source.forms.copy(), self.source.lemmas.copy()
        self.real.forms[word], self.real.lemmas[word] = form, lemma

    def rebase(self, order: list[int]) -> None:
        self._snapshot, self.base = None, order

    def attach(self, word: int, head: int, deprel: str) -> None:
        """Give a word a new head and relation. The head must not be in its phrase."""
        families = self._reshape()
        families[self.parents[word]].remove(word)
        insort(families[head], word)
        self.writable("parents")[word] = head
        self.writable("deprels")[word] = deprel
        self.writable("relations")[word] = deprel.partition(":")[0]

    def add(self, form: str, tie: Tie, head: int, deprel: str, upos: str, gloss: str) -> int:
        word, families = len(self.forms), self._reshape()
        row = (form, upos, "_", "_", head, deprel, deprel.partition(":")[0], "Inserted=Yes")
        for name, value in zip(SHARED_COLUMNS, row):
            self.writable(name).append(value)
        self.forms.append(form)
        families.insert(word, [word])
        families[head].append(word)
        self.present[word] = None  # type: ignore[index]
        self.ties[word] = tie
        self.glosses[word], self.added_forms[word] = gloss, form
        return word

    def remove(self, words: set[int]) -> None:
        """Take present words out. Their dependents move up, and a root's highest one takes its place."""
        if all(len(self.families[word]) == 1 and self.parents[word] != ROOT for word in words):
            families = self._reshape()
            for word in words:
                families[self.parents[word]].remove(word)
            self._forget(words)
            return
        downwards, families = top_down(self.families), self._reshape()
        parents, stand_in = self.writable("parents"), {ROOT: ROOT}
        root = next((word for word in families[ROOT] if word not in words), None)
        for word in downwards:
            was_root, parents[word] = parents[word] == ROOT, stand_in[parents[word]]
            stand_in[word] = parents[word] if word in words else word
            if word in words or was_root or parents[word] != ROOT:
                continue
            if root is None:
                root = word
                self.writable("deprels")[word] = self.writable("relations")[word] = "root"
            else:
                parents[word] = root
        self._forget(words)
        families[:] = [[] if word in self.present else [word] for word in range(len(self.forms))] + [[]]
        for word in self.present:
            families[word].append(word)
            families[parents[word]].append(word)

    def _forget(self, words: set[int]) -> None:
        self.present = dict.fromkeys(filterfalse(words.__contains__, self.present))
        self.ties = {word: tie for word, tie in self.ties.items() if word not in words}

    def _reshape(self) -> list[list[int]]:
        """Give families that may be edited, for a change in which words there are or in their arcs."""
        self._snapshot, self._plain = None, {}
        if self._families is None:
            self._families = list(map(list.copy, self.source.families))
            self.present = dict.fromkeys(self.present)
        return self._families

    def snapshot(self) -> Snapshot:
        """Give the tree for analysis. An added word with the bare relation `dep` plays no part in that."""
        if self._snapshot is None:
            bare = [word for word in self.ties if self.deprels[word] == "dep"]
            self._snapshot = self.snapshot_of(set(self.present).difference(bare) if bare else None)
        return self._snapshot

    def snapshot_of(self, kept: set[int] | None) -> Snapshot:
        """Give a snapshot of the words that are `kept`, or of all."""
        source, size, words = self.source, len(self.source), self.base_order()
        if kept is not None:
            words = [word for word in words if word in kept]
        if words != list(range(size)):
            return Snapshot(self.sentence_of(words), words)
        columns = ("feats", "xpos", "deprels", "parents")
        if self.real is source and all(
            getattr(self, name)[:size] == getattr(source, name) for name in columns
        ):
            return Snapshot(source, range(size))
        return Snapshot(self.sentence_of(words), range(size))

    def base_order(self) -> list[int]:
        """Give the present words in the order that analysis sees."""
        if self.base is not None:
            words = [word for word in self.base if word in self.present]
        elif self.ties:
            words = [word for word in self.present if word not in self.ties]
        else:
            return list(self.present)
        return with_tied_words(words, self.ties, self)

    def sentence_of(self, words: Sequence[int]) -> Sentence:
        """Give these words as a plain sentence, in this order and with their real spellings. It is read-only.

        A change of features is common, and leaves the other columns and the units as they were.
        """
        if self._plain is None:
            self._plain = {tuple(range(len(self.source))): self.source}
        key = tuple(words)
        # With one index, `itemgetter` would give no tuple.
        pick = itemgetter(*key) if len(key) > 1 else lambda column: [column[word] for word in key]
        sentence = self._plain.get(key)
        if sentence is None or (self.ties and sentence.forms != list(map(self.real_form, key))):
            sentence = self._made(key, pick)
        elif (feats := [*pick(self.feats)]) != sentence.feats:
            sentence = sentence.twin(self.finder.frames)
            sentence.feats = feats
        self._plain[key] = sentence
        return sentence

    def _made(self, words: tuple[int, ...], pick: Callable[[list[Any]], Iterable[Any]]) -> Sentence:
        real, size = self.real, len(self.source)
        sentence = real.twin()
        sentence._families = None
        sentence.forms = [*pick(real.forms + self.forms[size:])]
        sentence.lemmas = [*pick(real.lemmas + self.lemmas[size:])]
        sentence.upos, sentence.xpos = [*pick(self.upos)], [*pick(self.xpos)]
        sentence.feats, sentence.misc = [*pick(self.feats)], [*pick(self.misc)]
        sentence.deprels, sentence.relations = [*pick(self.deprels)], [*pick(self.relations)]
        if real.ranges and words != tuple(range(size)):
            sentence.ranges = ()
        places = dict(zip((ROOT, *words), count(ROOT)))
        sentence.parents = []
        for head in pick(self.parents):
            while head not in places:
                head = self.parents[head]
            sentence.parents.append(places[head])
        return sentence

    @property
    def clauses(self) -> list[Clause]:
        return self._clauses(lambda sentence: sentence.derived(self.finder).clauses)

    @property
    def bare_clauses(self) -> list[Clause]:
        return self._clauses(self.finder.bare_clauses)

    def _clauses(self, find: Callable[[Sentence], list[Clause]]) -> list[Clause]:
        sentence, words = self.snapshot()
        clauses = find(sentence) if words else []
        if isinstance(words, range):
            return clauses
        return [Clause(words[each.head], [words[at] for at in each.members], each.layout) for each in clauses]

    def arguments(self, *, complete: bool) -> list[Argument]:
        if complete:
            return self._found(lambda sentence: sentence.derived(self.finder.all_arguments).copy())
        return self._found(lambda sentence: sentence.derived(self.finder).arguments)

    @property
    def understood(self) -> list[Argument]:
        return self._found(lambda sentence: sentence.derived(self.finder.understood))

    def has_object(self, subject: int, verb: int | None) -> bool:
        sentence, words = self.snapshot()
        return self.finder.has_object(
            sentence, words.index(subject), None if verb is None else words.index(verb)
        )

    def _found(self, find: Callable[[Sentence], list[Argument]]) -> list[Argument]:
        sentence, words = self.snapshot()
        found = find(sentence) if words else []
        if isinstance(words, range):
            return found
        return [
            each._replace(word=words[each.word], verb=None if each.verb is None else words[each.verb])
            for each in found
        ]

    def fronted(self, head: int) -> list[int]:
        """Give the question and relative phrases that stand at the left edge of this head's clause."""
        sentence, words = self.snapshot()
        fronted = sentence.derived(self.finder).fronted if words else {}
        if not fronted or head not in words:
            return []
        return [words[at] for at in fronted.get(words.index(head), ()) if words[at] not in self.in_place]

    @property
    def units(self) -> dict[int, Sequence[int]]:
        """The words of each unit, under the highest of them."""
        sentence, words = self.snapshot()
        units = sentence.derived(self.finder.frames[False]).units if words else {}
        return {words[top]: words[unit.start : unit.stop] for top, unit in units.items()}
