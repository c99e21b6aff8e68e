"""A parsed sentence as columns, and a view of one of its words."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from synthlang.trees.labels import UPOS, scheme_of_labels, standard_relations, standard_tags

if TYPE_CHECKING:
    from synthlang.trees.context import Context

T = TypeVar("T")
ROOT = -1
# The reasons why a line can have no words at all.
BLANK, MARKUP = "blank line", "markup"
# How the reasons start for which a parser can give no tree.
PARSER_FAILURES = TOO_LONG, NOT_ONE, CHANGED = (
    "over",
    "not tokenized as one sentence",
    "the parser changed the text",
)
# In MISC, this says that the spaces in a word are the text's own, and are written as they are.
SPACED = "Spaced=Yes"
_PLACEHOLDERS = ("_", "", "-pron-", "<unknown>", "<unk>", "@card@", "@ord@", "--")
_BOUNDARIES = "#+_=|"


class Range(NamedTuple):
    """A multiword token, over word indices `first` to `last` inclusive."""

    first: int
    last: int
    form: str
    misc: str = "_"


class Sentence:
    """A sentence is a list of words with their dependency tree. Treat it as read-only.

    Every language shares the same sentence, so nothing may change it. `len(sentence)` counts its words, and
    iterating over it or indexing it from 0 gives each as a `Word`.

    Attributes:
        forms: Its words, as a list of strings.
        unparsed: The reason why it has no tree, or `None`. A sentence with no tree passes through every
            language as it is.
    """

    __slots__ = (
        "_derived", "_families", "comments", "context", "deprels", "feats", "forms", "has_unknown_tags",
        "lemmas", "misc", "parents", "place", "ranges", "relations", "scheme", "unparsed", "upos", "verbatim",
        "xpos",
    )  # fmt: skip

    def __init__(
        self,
        forms: list[str],
        lemmas: list[str],
        upos: list[str],
        xpos: list[str],
        feats: list[str],
        parents: list[int],
        deprels: list[str],
        misc: list[str],
        comments: str = "",
        ranges: Sequence[Range] = (),
    ) -> None:
        self.forms = forms
        self.lemmas = lemmas
        self.feats = feats
        self.parents = parents
        self.misc = misc
        self.comments = comments
        self.ranges = ranges
        self.deprels, self.relations = standard_relations(deprels, upos)
        # Labels that needed no translation are the same list.
        self.scheme = None if self.deprels is deprels else scheme_of_labels(set(deprels))
        self.has_unknown_tags = not UPOS.issuperset(upos)
        if self.has_unknown_tags:
            upos, xpos = standard_tags(upos, xpos, self.relations)
        self.upos = upos
        self.xpos = xpos
        self.unparsed: str | None = None
        self.verbatim: str | None = None
        # The file and line that it was read from.
        self.place: tuple[str, int] | None = None
        # What the comments say of its place in a line, once `context_of` has read them.
        self.context: Context | None = None
        self._families: list[list[int]] | None = None
        self._derived: dict[Any, Any] = {}

    @classmethod
    def without_tree(cls, words: list[str], reason: str, comments: str = "") -> "Sentence":
        """Make a line that keeps its place in the corpus though it has no parse."""
        size = len(words)
        empty = ["_"] * size
        parents = [0 if word else ROOT for word in range(size)]
        deprels = ["dep" if word else "root" for word in range(size)]
        sentence = cls(words, empty, ["X"] * size, empty, empty, parents, deprels, empty, comments)
        sentence.unparsed = reason
        return sentence

    def derived(self, analysis: Callable[["Sentence"], T]) -> T:
        """Give `analysis(self)`, computed once however many languages ask for it."""
        found: T | None = self._derived.get(analysis)
        if found is None:
            found = self._derived[analysis] = analysis(self)
        return found

    @property
    def families(self) -> list[list[int]]:
        """For each word, itself among its dependents in source order. The last entry holds the roots."""
        if self._families is None:
            self._families = _families(self)
        return self._families

    def twin(self, analyses: Iterable[object] = ()) -> "Sentence":
        """Give a sentence with the same columns, some of which the caller will replace.

        It keeps the results of `analyses`, which must not depend on those columns.
        """
        new = Sentence.__new__(Sentence)
        # Spelt out, since `copy` takes ten times as long.
        new.forms, new.lemmas, new.upos, new.xpos = self.forms, self.lemmas, self.upos, self.xpos
        new.feats, new.misc, new.parents, new.ranges = self.feats, self.misc, self.parents, self.ranges
        new.deprels, new.relations, new.scheme = self.deprels, self.relations, self.scheme
        new.comments, new.context, new.place = self.comments, self.context, self.place
        new.has_unknown_tags, new.unparsed, new.verbatim = self.has_unknown_tags, self.unparsed, self.verbatim
        new._families, new._derived = self._families, {}
        if known := self._derived:
            new._derived = {analysis: known[analysis] for analysis in analyses if analysis in known}
        return new

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        state = {name: getattr(self, name) for name in self.__slots__}
        return None, state | {"_derived": {}, "_families": None}

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, index: int) -> "Word":
        return Word(self, range(len(self.forms))[index])

    def __iter__(self) -> Iterator["Word"]:
        return (Word(self, index) for index in range(len(self.forms)))

    def __repr__(self) -> str:
        return f"<Sentence {' '.join(self.forms)!r}>"


def _families(sentence: Sentence) -> list[list[int]]:
    families: list[list[int]] = [[] for _ in sentence.parents]
    families.append([])
    for index, parent in enumerate(sentence.parents):
        families[index].append(index)
        families[parent].append(index)
    return families


def word_in_cycle(parents: list[int]) -> int | None:
    """Find a word that is its own ancestor, if there is one. All parents must be in range."""
    # Each round doubles how far up the tree every word points.
    if len(parents) < 128:
        # As bytes, a round is one `translate`.
        pointers = array("b", parents).tobytes()
        for _ in range(len(parents).bit_length()):
            pointers = pointers.translate(pointers.ljust(256, b"\xff"))
            if not pointers.strip(b"\xff"):
                return None
    above: Sequence[int] = [*parents, ROOT]
    size = len(above)
    for _ in range(size.bit_length()):
        if above.count(ROOT) == size:
            return None
        above = itemgetter(*above)(above)
    return min((word for word in above if word != ROOT), default=None)


@lru_cache(maxsize=8192)
def parse_features(column: str) -> Mapping[str, str]:
    pairs = (feature.partition("=") for feature in column.split("|"))
    return MappingProxyType({name: value for name, equals, value in pairs if equals})


class Word:
    """A word is a read-only view of one row of a `Sentence`.

    Attributes:
        index: Its place in the sentence, from 0.
    """

    __slots__ = ("index", "sentence")

    def __init__(self, sentence: Sentence, index: int) -> None:
        self.sentence, self.index = sentence, index

    @property
    def form(self) -> str:
        """Its spelling, without any affix that a rule added."""
        return self.sentence.forms[self.index]

    @property
    def lemma(self) -> str:
        """The lemma, or the form where the source gives none."""
        return lemma_of(self.sentence, self.index)

    @property
    def upos(self) -> str:
        """Its universal part of speech, such as `NOUN`."""
        return self.sentence.upos[self.index]

    @property
    def xpos(self) -> str:
        """Its language-specific tag, such as `NNS`."""
        return self.sentence.xpos[self.index]

    @property
    def feats(self) -> Mapping[str, str]:
        """Its FEATS column as a mapping, such as `{"Number": "Plur"}`."""
        return parse_features(self.sentence.feats[self.index])

    @property
    def misc(self) -> Mapping[str, str]:
        """The `key=value` entries of its MISC column, as a mapping."""
        return parse_features(self.sentence.misc[self.index])

    @property
    def deprel(self) -> str:
        """Its relation to its head, with any subtype, such as `nsubj:pass`."""
        return self.sentence.deprels[self.index]

    @property
    def relation(self) -> str:
        """Its relation to its head, without any subtype, such as `nsubj`."""
        return self.sentence.relations[self.index]

    @property
    def parent(self) -> "Word | None":
        """Its head, or `None` for the root."""
        parent = self.sentence.parents[self.index]
        return None if parent == ROOT else Word(self.sentence, parent)

    @property
    def children(self) -> list["Word"]:
        """Its dependents, in the order of their indices."""
        family = self.sentence.families[self.index]
        return [Word(self.sentence, member) for member in family if member != self.index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Word) and (other.sentence, other.index) == (self.sentence, self.index)

    def __hash__(self) -> int:
        return hash((self.sentence, self.index))

    def __repr__(self) -> str:
        return f"<Word {self.index} {self.form!r} {self.deprel}>"


def lemma_of(sentence: Sentence, word: int) -> str:
    form = sentence.forms[word]
    lemma = sentence.lemmas[word]
    if lemma.isalpha():
        return lemma
    if "+" in lemma and "+" in sentence.xpos[word] and "+" not in form:
        return _stem_of_morphemes(form, lemma, sentence.xpos[word]) or form
    return usable_lemma(lemma, form) or form


def _stem_of_morphemes(form: str, lemma: str, xpos: str) -> str:
    """Strip the particles, which are tagged J, from a Korean lemma that spells the whole word: *복수+를*."""
    morphemes, tags = lemma.split("+"), xpos.upper().split("+")
    while len(morphemes) == len(tags) > 1 and tags[-1].startswith("J"):
        del morphemes[-1], tags[-1]
    # Morphemes that fused in writing would not make a word.
    return stem if form.startswith(stem := "".join(morphemes)) else form


def usable_lemma(lemma: str, form: str) -> str:
    """Give a lemma without the boundary marks that some treebanks put in it, or "" for a placeholder."""
    if lemma.lower() in _PLACEHOLDERS:
        return ""
    if lemma.isalpha():
        return lemma
    return "".join(letter for letter in lemma if letter not in _BOUNDARIES or letter in form)
