"""A sentence as one language has it: an order of its words, and their forms."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from synthlang.errors import SettingError
from synthlang.realization.agreement_records import agreement_records
from synthlang.realization.glosses import Morph, affix_morphs, gloss_items
from synthlang.realization.insertions import AFTER, AFTER_PHRASE, BEFORE, Insertion, with_insertions
from synthlang.realization.placing import framed
from synthlang.realization.spacing import natural_text
from synthlang.realization.subwords import Subwords
from synthlang.realization.writer import Columns, sent_id_of, to_conllu
from synthlang.syntax.clause import CORE, Argument, Clause, ClauseFinder
from synthlang.syntax.frame import is_undisturbed
from synthlang.syntax.fronting import with_fronted_first
from synthlang.syntax.other_languages import cased_like
from synthlang.syntax.spans import retagged
from synthlang.syntax.units import last_piece
from synthlang.trees.context import context_of
from synthlang.trees.offsets import word_offsets
from synthlang.trees.sentence import ROOT, SPACED, Sentence

# In MISC: how many characters at each end of a word are markup, as in <i>this</i>.
_WRAPPED = re.compile(r"\bWrapped=(\d{1,9}),(\d{1,9})")
_NOTHING: frozenset[Any] = frozenset()


class _NoIdsError(SettingError, AttributeError):
    """So that `hasattr` and debuggers can still look at any realization."""


class Realization:
    """A realization is one sentence as a language has it: an order of its words, and their forms.

    Rules change it, and text, CoNLL-U and alignments are views of it. Reading it never changes it. A word is
    always addressed by its index in the source, from 0, so ordering and marking cannot disturb each other.

    Attributes:
        source: The `Sentence` that it was made from.
        index: The sentence's place in the corpus, from 0.
        drawn_order: The order that the sentence got, such as `SOV` or `shuffle`, or a list of them if each
            clause drew its own. It is `None` if no rule chose one.
        flag: A reason to leave the sentence out, or `None`. If a rule sets it, `build` drops the sentence
            from every variant.
        forms: The present form of each source word, without its affixes. A rule may assign to its items.
        suffixes: A dict from a word's index to the text that is added after it. That text is never
            lower-cased.
        prefixes: A dict from a word's index to the text that is added before it. That text is never
            lower-cased.
    """

    __slots__ = (
        "_dropped", "_families", "_glosses", "_ids", "_misc", "_order", "clauses_reordered", "core",
        "drawn_order", "feats", "flag", "forms", "index", "insertions", "known_lexicon", "lemmas", "marked",
        "prefixes", "removed", "source", "spacing", "splits_units", "subwords", "suffixes", "xpos",
    )  # fmt: skip

    def __init__(self, source: Sentence, index: int = 0, core: ClauseFinder = CORE) -> None:
        self.source = source
        self.index = index
        self.core = core
        self.forms = source.forms.copy()
        self.suffixes: dict[int, str] = {}
        self.prefixes: dict[int, str] = {}
        self.insertions: list[Insertion] = []
        self.drawn_order: str | list[str] | None = None
        self.flag: str | None = None
        self.clauses_reordered = 0
        self.lemmas, self.xpos, self.feats = source.lemmas, source.xpos, source.feats
        self.subwords: Subwords | None = None
        self._ids: list[int] | None = None
        # For each argument with a case marker, the word that carries it.
        self.marked: dict[int, int] = {}
        self.removed = self._dropped = _NOTHING
        self.known_lexicon: str | None = None
        self.splits_units, self.spacing = False, "words"
        self._glosses: list[tuple[int, bool, str, str]] = []
        self._families: list[list[int]] | None = None
        self._order: list[int] | None = None
        self._misc: list[str] | None = None

    @property
    def clauses(self) -> list[Clause]:
        """The clauses of the source, each as a `Clause`."""
        return self.source.derived(self.core).clauses

    @property
    def arguments(self) -> list[Argument]:
        """The subjects and objects that a noun, name, pronoun or numeral heads, each as an `Argument`."""
        return self.source.derived(self.core).arguments

    @property
    def all_arguments(self) -> list[Argument]:
        """The `arguments`, together with their conjuncts and with the arguments that have no noun."""
        return self.core.all_arguments(self.source)

    @property
    def units(self) -> list[range]:
        """The runs of words that move as one word, such as names, each as a range of indices."""
        return list(self.source.derived(self.core.frames[False]).units.values())

    @property
    def lang(self) -> str:
        """The code of the source's language, such as `en`."""
        return self.core.lang

    def gather(self) -> None:
        """Order by the tree from here on, so that each phrase is unbroken. `arrange` does this too."""
        if self._families is None:
            self._families = self.source.families.copy()
            if self._order is not None:
                position = {word: at for at, word in enumerate(self._order)}
                self._families = [sorted(family, key=position.__getitem__) for family in self._families]
        self._order = None

    def family(self, head: int) -> list[int]:
        """Give the indices of a head and its dependents, in their present order.

        Args:
            head: The index of the head.
        """
        if self._families is None and self._order is not None:
            return sorted(self.source.families[head], key=self._order.index)
        return (self._families or self.source.families)[head].copy()

    def arrange(self, head: int, members: Iterable[int], *, keep_fronted: bool = True) -> None:
        """Give a head and its dependents a new order. Each dependent takes its subtree along.

        Whatever the order, units stay whole and punctuation finds its own place.

        Args:
            head: The index of the head.
            members: The indices that `family(head)` gives, in their new order. If one is missing or repeated,
                `ValueError` is raised.
            keep_fronted: Whether a question or relative phrase at the left edge of its clause stays there.
        """
        members = list(members)
        if sorted(members) != self.source.families[head]:
            raise ValueError(f"arrange({head}, ...) needs that word and each of its dependents once")
        if self._families is None or self._order is not None:
            self.gather()
        if keep_fronted and (fronted := self.source.derived(self.core).fronted.get(head)):
            members = with_fronted_first(members, fronted)
        self._families[head] = members  # type: ignore[index]

    def respell(self, word: int, form: str) -> None:
        """Change a word's form, and keep its capitals. A word that was typed in pieces stays in pieces.

        Args:
            word: The index of the word.
            form: Its new form.
        """
        source, old = self.source, self.source.forms[word]
        if wrapped := _WRAPPED.search(source.misc[word]):
            first, end = int(wrapped[1]), len(old) - int(wrapped[2])
            bare = form.removeprefix(old[:first]).removesuffix(old[end:])
            self.forms[word] = old[:first] + cased_like(old[first:end], bare, self.core.lang) + old[end:]
            return
        form = cased_like(old, form, self.core.lang)
        if (
            "goeswith" not in source.relations[word + 1 : word + 2]
            or (last := last_piece(source, word)) == word
        ):
            self.forms[word] = form
            return
        start = "".join(source.forms[word:last]).lower()
        if form.lower().startswith(start) and len(form) > len(start):
            self.forms[last] = form[len(start) :]

    def affix(self, word: int, text: str, gloss: str, *, before: bool = False) -> None:
        """Add a suffix or a prefix to a word.

        Args:
            word: The index of the word.
            text: The affix, which is added to the word's entry in `suffixes` or `prefixes`.
            gloss: What the affix means, such as `NOM.SG`. CoNLL-U output shows it in MISC.
            before: Whether the affix is a prefix.
        """
        affixes = self.prefixes if before else self.suffixes
        affixes[word] = affixes[word] + text if word in affixes else text
        self._glosses.append((word, before, text, gloss))

    def retag(self, word: int, xpos: str, feats: str) -> None:
        """Change the tags that a word has in CoNLL-U output.

        Args:
            word: The index of the word.
            xpos: Its new XPOS.
            feats: Its whole new FEATS column, such as `Number=Sing`, or `_` for none.
        """
        if self.xpos is self.source.xpos:
            self.xpos, self.feats = self.xpos.copy(), self.feats.copy()
        self.xpos[word], self.feats[word] = xpos, feats

    def drop(self, words: Iterable[int]) -> None:
        """Leave words out of the output. What depended on such a word moves up to that word's head.

        Args:
            words: The indices of the words.
        """
        self._dropped = self._dropped.union(words)

    def insert(self, form: str, place: str, word: int, *, head: int | None = None, **labels: str) -> None:
        """Add a word beside a source word. It follows that word wherever it moves.

        Args:
            form: The new word, with no white space in it.
            place: `before` or `after` the source word, or `after phrase` for the end of that word's phrase.
            word: The index of the source word.
            head: The index of the new word's head in the tree. By default it is `word`.
            **labels: The new word's `deprel`, `upos` and `gloss` in CoNLL-U. By default it is a `PART` with
                the relation `dep` and no gloss.
        """
        added = Insertion(form, word, place, word if head is None else head, **labels)
        words = range(len(self.forms))
        if place not in (BEFORE, AFTER, AFTER_PHRASE) or word not in words or added.head not in words:
            raise ValueError("insert needs 'before', 'after' or 'after phrase', and the index of a word")
        if any(text.split() != [text] for text in (form, added.deprel, added.upos)):
            raise ValueError(f"insert needs one word with no white space, not {form!r}")
        self.insertions.append(added)

    def set_misc(self, word: int, key: str, value: str) -> None:
        """Write `key=value` in a word's MISC column.

        Args:
            word: The index of the word.
            key: The name of the entry. An entry that already has this name is replaced.
            value: The text of the entry.
        """
        if not re.fullmatch(r"[^\s|=]+=[^\t\n\r|]*", item := f"{key}={value}") or "=" in key:
            raise ValueError(f"MISC cannot hold {item!r}")
        self._misc = self._misc or self.source.misc.copy()
        self._misc[word] = _with_items(self._misc[word], {key: str(value)})

    @property
    def order(self) -> list[int]:
        """The source's indices, in the order of the output.

        A rule may assign to it, to reorder without regard to the tree. An order that loses or repeats a word
        raises `ValueError`.
        """
        order = self._full_order()
        return [word for word in order if word not in self._dropped] if self._dropped else order

    @order.setter
    def order(self, order: Iterable[int]) -> None:
        order = [*order, *self._dropped]
        if sorted(order) != list(range(len(self.forms))):
            raise ValueError("An order must hold each word's index once")
        self._families, self._order = None, order

    def _full_order(self) -> list[int]:
        if self._order is None:
            if self._families is None:
                return list(range(len(self.forms)))
            self._order = linearize(self._families)
            if self.core.keep_together or not is_undisturbed(self._order, self.source):
                frame = self.source.derived(self.core.frames[self.splits_units])
                self._order = framed(self._order, frame, self.source)
        return self._order

    @property
    def slots(self) -> list[int]:
        """`order` with any inserted words, which are numbered on from the source's."""
        if self._ids is not None:
            raise SettingError(
                "This language moves subwords, so it has no trees or alignments. Use --to ids."
            )
        if not self.insertions:
            return self.order
        slots = with_insertions(self._full_order(), self.insertions, self.source, self.core.keep_together)
        return [slot for slot in slots if slot not in self._dropped]

    def morphs(self, word: int) -> list[Morph]:
        """A word's prefixes, stem and suffixes, each with its gloss."""
        return self._morphs(word, [noted for noted in self._glosses if noted[0] == word])

    def _morphs(self, word: int, noted: list[tuple[int, bool, str, str]]) -> list[Morph]:
        prefixes, suffixes = (
            affix_morphs(affixes.get(word, ""), [Morph(*entry[2:]) for entry in noted if entry[1] == before])
            for affixes, before in ((self.prefixes, True), (self.suffixes, False))
        )
        return [*prefixes, Morph(self.forms[word], self.forms[word]), *suffixes]

    @property
    def ids(self) -> list[int]:
        """The ids of the text's pieces. Only a language with a tokenizer has them.

        Once a rule has set them, the realization has no words but those pieces, and no tree or alignment.
        """
        if self.subwords is None:
            raise _NoIdsError(
                "Ids need a tokenizer. Pass --tokenizer NAME, or choose a language that has one."
            )
        return self.subwords.encode(self.text) if self._ids is None else self._ids.copy()

    @ids.setter
    def ids(self, ids: Iterable[int]) -> None:
        self._ids = list(ids)

    @property
    def is_over_pieces(self) -> bool:
        return self._ids is not None

    @property
    def words(self) -> list[str]:
        """The words of the output, in order and with their affixes."""
        if self._ids is not None and self.subwords:
            return self.subwords.pieces(self._ids)
        forms = self.forms.copy()
        for word, suffix in self.suffixes.items():
            forms[word] += suffix
        if not (self.prefixes or self.insertions):
            return [forms[word] for word in self.order]
        for word, prefix in self.prefixes.items():
            forms[word] = prefix + forms[word]
        forms += [insertion.form for insertion in self.insertions]
        return [forms[slot] for slot in self.slots]

    @property
    def source_ids(self) -> list[int | None]:
        """Each output word's CoNLL-U id in the source, from 1, or `None` if a rule inserted it."""
        if self._ids is not None:
            return [None] * len(self._ids)
        size = len(self.source)
        return [slot + 1 if slot < size else None for slot in self.slots]

    @property
    def text(self) -> str:
        """The output as one line. Unless spacing is natural, one space stands between all words."""
        if self._ids is not None and self.subwords:
            return self.subwords.decode(self._ids)
        if self.spacing != "words":
            return natural_text(self)
        words = self.words
        line = " ".join(words)
        if line.count(" ") >= len(words) or not line.isprintable():
            misc = self.source.misc
            spaces = (" " if found and SPACED in misc[found - 1] else "_" for found in self.source_ids)
            return " ".join(space.join(word.split()) or "_" for space, word in zip(spaces, words))
        return line

    def to_conllu(self) -> str:
        """Give the sentence and its tree as CoNLL-U, in the new order and with the new forms."""
        slots, misc = self.slots, list(self._misc or self.source.misc)
        noted: dict[int, list[tuple[int, bool, str, str]]] = {}
        for word, column in enumerate(self.source.misc):
            # The source's segmentation would bring back what the rules took away.
            if ("MSeg=" in column or "MGloss=" in column) and self._is_changed(word):
                misc[word] = _with_items(misc[word], {}, without=("MSeg", "MGloss"))
        for entry in self._glosses:
            noted.setdefault(entry[0], []).append(entry)
        for word in {*self.prefixes, *self.suffixes}:
            if len(morphs := self._morphs(word, noted.get(word, []))) > 1:
                misc[word] = _with_items(misc[word], gloss_items(morphs))
        columns = Columns(self.lemmas, self.xpos, self.feats, retagged(misc, slots))
        return to_conllu(self.source, self.index, slots, self.words, self.insertions, columns)

    def _is_changed(self, word: int) -> bool:
        return (self.forms[word], self.feats[word]) != (self.source.forms[word], self.source.feats[word])

    def to_json(self, *, arguments: bool = False) -> str:
        """Give one line of JSON, with the keys `text`, `words`, `source_ids`, `order` and `sent_id`.

        Where they apply, it also has `offsets`, `ids`, `unparsed` and `flag`.

        Args:
            arguments: Whether to list each verb's arguments and their attractors, under the key `verbs`.
        """
        return json_line(self.as_dict(arguments))

    def as_dict(self, arguments: bool) -> dict[str, object]:
        record: dict[str, object] = {
            "text": self.text,
            "words": self.words,
            "source_ids": self.source_ids,
            "order": self.drawn_order,
            "sent_id": sent_id_of(self.source, self.index),
        }
        if offsets := word_offsets(self.source, len(context_of(self.source).before)):
            record["offsets"] = [offsets[found - 1] if found else None for found in self.source_ids]
        if self.subwords:
            record["ids"] = self.ids
        if self.source.unparsed:
            record["unparsed"] = self.source.unparsed
        if self.flag:
            record["flag"] = self.flag
        if arguments:
            record["verbs"] = agreement_records(self.source, self.arguments, self.slots, self.lang)
        return record

    def to_pharaoh(self) -> str:
        """Give the word alignment, with `i-j` for source word i at output position j. Both count from 0."""
        links = sorted((i, j) for j, i in enumerate(self.slots))
        return " ".join(f"{i}-{j}" for i, j in links if i < len(self.source))

    def _repr_html_(self) -> str:
        from synthlang.realization.arcs import html_fragment

        return html_fragment([self])

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Realization {self.text!r}>"


def _with_items(misc: str, items: dict[str, str], without: Sequence[str] = ()) -> str:
    others = [other for other in misc.split("|") if other.partition("=")[0] not in (*items, *without)]
    return "|".join([*others, *(f"{key}={value}" for key, value in items.items())])


def json_line(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Legal in JSON, but `splitlines` would break the record at them.
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def linearize(families: Sequence[list[int]], top: int = ROOT) -> list[int]:
    """The words of a tree in the order that its families give. Iterative, since trees can be deep."""
    unopened: list[list[int] | None] = list(families)
    unopened[top] = None
    stack = families[top].copy()
    order = []
    while stack:
        word = stack.pop()
        family = unopened[word]
        if family is None or len(family) == 1:
            order.append(word)
        else:
            unopened[word] = None
            stack += family
    order.reverse()
    return order
