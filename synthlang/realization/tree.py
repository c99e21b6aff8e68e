"""A sentence as one language has it: what rules can do to the working tree, and how it is written out."""

import json
import re
from collections.abc import Iterable, MutableMapping, Sequence
from typing import TYPE_CHECKING, Any

from synthlang.errors import SettingError
from synthlang.realization.agreement_records import agreement_records
from synthlang.realization.arcs import html_fragment
from synthlang.realization.insertions import (
    AFTER,
    BEFORE,
    PLACES,
    Tie,
    with_tied_members,
    with_tied_words,
)
from synthlang.realization.morphs import PREFIX, SUFFIX, Affixes, Morph
from synthlang.realization.placing import framed
from synthlang.realization.spacing import TOKEN_CAPITALS, natural_text
from synthlang.realization.subwords import Subwords
from synthlang.realization.working_tree import Tree
from synthlang.realization.writer import sent_id_of, to_conllu, with_items
from synthlang.syntax.clause import CORE, Argument, Clause, ClauseFinder
from synthlang.syntax.frame import is_undisturbed
from synthlang.syntax.fronting import with_fronted_first
from synthlang.syntax.other_languages import cased_like
from synthlang.syntax.units import last_piece
from synthlang.trees.context import context_of
from synthlang.trees.offsets import word_offsets
from synthlang.trees.sentence import ROOT, SPACED, Sentence

if TYPE_CHECKING:
    from synthlang.realization.selection import Search, Selection

# In MISC: how many characters at each end of a word are markup, as in <i>this</i>.
_WRAPPED = re.compile(r"\bWrapped=(\d{1,9}),(\d{1,9})")
_NOTHING: frozenset[str] = frozenset()
# Shared, and so only ever replaced.
_NO_ENTRIES: dict[Any, Any] = {}


class _NoIdsError(SettingError, AttributeError):
    """So that `hasattr` and debuggers can still look at any realization."""


class Realization:
    """A realization is one sentence as a language has it: a tree of words, their order and their morphs.

    Each rule edits it, and sees it as the last rule left it. Text, CoNLL-U and alignments are views of it,
    and reading it never changes it. A word keeps its index wherever it moves. The source's words count from
    0, and added words take the next indices.

    Attributes:
        source: The `Sentence` that it was made from.
        tree: The words that are present, each as a `Word` with its present form, tags and head. Iterate over
            it, or take one word as `out.tree[index]`.
        index: The sentence's place in the corpus, from 0.
        drawn_order: The order that the sentence got, such as `SOV` or `shuffle`, or a list of them if each
            clause drew its own. It is `None` if no rule chose one.
        flag: A reason to leave the sentence out, or `None`. If a rule sets it, `build` drops the sentence
            from every variant.
    """

    __slots__ = (
        "_families", "_ids", "_order", "_orders_source", "clauses_reordered", "core", "drawn_order", "flag",
        "index", "marked", "matched", "removed", "removed_from", "respelt", "scrambled_by", "searches",
        "selection", "source", "spacing", "splits_units", "subwords", "tree", "twin", "twin_places",
    )  # fmt: skip

    def __init__(
        self,
        source: Sentence,
        index: int = 0,
        core: ClauseFinder = CORE,
        spacing: str = "words",
        subwords: Subwords | None = None,
    ) -> None:
        self.source = source
        self.index = index
        self.core = core
        self.spacing = spacing
        self.subwords = subwords
        self.tree = Tree(source, core)
        self.drawn_order: str | list[str] | None = None
        self.flag: str | None = None
        self.clauses_reordered = 0
        self.splits_units = False
        # The rule that broke up the phrases, which ordering by the tree would undo.
        self.scrambled_by: str | None = None
        # For each argument with a case marker, the word that carries it.
        self.marked: dict[int, int] = {}
        # What the forms have lost, such as agreement, and the digests of the lexicons that matched a word.
        self.removed = self.matched = _NOTHING
        # What only some words have lost, to a rule with `where` or `rate`.
        self.removed_from: dict[int, frozenset[str]] = _NO_ENTRIES
        # The new forms and lemmas that patterns see, by column and word, and what each pattern found.
        self.respelt: dict[tuple[str, int], str] = _NO_ENTRIES
        self.searches: dict[tuple[str, str], Search] = _NO_ENTRIES
        self.selection: Selection | None = None
        # In the bad member of a pair, the good one, whose matches and doses it takes.
        self.twin: Realization | None = None
        # Each source word's index in `twin`, if that is known and need not be guessed from spellings.
        self.twin_places: list[int] | None = None
        # The order is a list, or families that give one. Either may lack added words, which then follow ties.
        self._order: list[int] | None = None
        self._families: list[list[int]] | None = None
        # Whether the families were arranged before any edit that could change the units.
        self._orders_source = True
        self._ids: list[int] | None = None

    @property
    def forms(self) -> list[str]:
        """The present form of each word by its index, without its affixes. A rule may assign to its items."""
        return self.tree.forms

    @forms.setter
    def forms(self, forms: list[str]) -> None:
        self.tree.forms[: len(forms)] = forms

    @property
    def suffixes(self) -> MutableMapping[int, str]:
        """A dict from a word's index to the text that is added after it. That text is never lower-cased."""
        return Affixes(self.tree.suffixes, SUFFIX)

    @property
    def prefixes(self) -> MutableMapping[int, str]:
        """A dict from a word's index to the text that is added before it. That text is never lower-cased."""
        return Affixes(self.tree.prefixes, PREFIX)

    @property
    def clauses(self) -> list[Clause]:
        """The clauses of the present tree, each as a `Clause`."""
        return self.tree.clauses

    @property
    def arguments(self) -> list[Argument]:
        """The subjects and objects that a noun, name, pronoun or numeral heads, each as an `Argument`."""
        return self.tree.arguments(complete=False)

    @property
    def all_arguments(self) -> list[Argument]:
        """The `arguments`, together with their conjuncts and with the arguments that have no noun."""
        return self.tree.arguments(complete=True)

    @property
    def units(self) -> list[Sequence[int]]:
        """The runs of words that move as one word, such as names, each as a range or list of indices."""
        return list(self.tree.units.values())

    @property
    def lang(self) -> str:
        """The code of the source's language, such as `en`."""
        return self.core.lang

    @property
    def matches(self) -> list[dict[str, int]]:
        """The matches that `where` and `rate` leave to the running rule, as dicts from name to index.

        There is one for each `X`, in the order that the words had when the rule began. Without `where`, each
        word is an `X`.
        """
        if self.selection is None:
            return [{"X": word} for word in self.order]
        if self.selection.is_dosed is None:
            return list(self.selection.found.values())
        return [match for word, match in self.selection.found.items() if word in self.selection]

    def is_chosen(self, word: int) -> bool:
        """Say whether a word is the `X` of one of the `matches`.

        Args:
            word: The index of the word.
        """
        return self.selection is None or word in self.selection

    def gather(self) -> None:
        """Order by the tree from here on, so that each phrase is unbroken. `arrange` does this too."""
        if self.selection and self.selection.confines:
            # The rule may arrange no word that was selected, and must then change nothing.
            self.scrambled_by = None
        else:
            self._gather()

    def _gather(self) -> None:
        tree = self.tree
        self.scrambled_by = None
        if self._families is None and self._order is None and not tree.ties:
            self._families = tree.families.copy()
        elif self._families is None:
            position = {word: at for at, word in enumerate(self._untied_order())}
            self._families = [
                sorted(position.keys() & family, key=position.__getitem__) for family in tree.families
            ]
            for word in set(range(len(tree.forms))).difference(position):
                self._families[word] = [word]
        self._order = None
        self._orders_source = tree.snapshot().sentence is self.source

    def family(self, head: int) -> list[int]:
        """Give the indices of a head and its dependents, in their present order.

        Args:
            head: The index of the head.
        """
        family = self.tree.families[head]
        if self._families is not None:
            if len(self._families[head]) == len(family):
                return self._families[head].copy()
            return with_tied_members(self._families[head], head, self.tree.ties, self.tree)
        if len(family) == 1 or (self._order is None and not self.tree.ties):
            return family.copy()
        return sorted(family, key=self.order.index)

    def arrange(self, head: int, members: Iterable[int], *, keep_fronted: bool = True) -> None:
        """Give a head and its dependents a new order. Each dependent takes its subtree along.

        Whatever the order, units stay whole and punctuation finds its own place.

        Args:
            head: The index of the head.
            members: The indices that `family(head)` gives, in their new order. An added word that is left out
                follows the word that it stands beside. If another is missing or repeated, `ValueError` is
                raised.
            keep_fronted: Whether a question or relative phrase at the left edge of its clause stays there.
        """
        if self.scrambled_by:
            raise SettingError(f"A rule orders by the tree, {would_undo(self.scrambled_by)}")
        if self.selection and self.selection.spares(head):
            return
        tree, members = self.tree, list(members)
        if sorted(members) != tree.families[head]:
            if head not in tree.present:
                return
            members = self._checked(members, tree.families[head], f"arrange({head}, ...)")
            self._tie_to_head(head, members)
        if self._families is None or self._order is not None or tree.snapshot().sentence is not self.source:
            self._gather()
        if keep_fronted and (fronted := tree.fronted(head)):
            members = with_fronted_first(members, set(fronted), tree.base)
        self._families[head] = members  # type: ignore[index]

    def _checked(self, given: list[int], wanted: Iterable[int], name: str) -> list[int]:
        """Give a new order of `wanted`, without any dropped words. It may lack added words, but no others."""
        tree, wanted = self.tree, set(wanted)
        order = [word for word in given if word in tree.present or word not in range(len(tree.forms))]
        found = set(order)
        if len(found) < len(order) or not wanted - tree.ties.keys() <= found <= wanted:
            raise ValueError(f"{name} needs the index of each of its words once")
        return order

    def _tie_to_head(self, head: int, members: list[int]) -> None:
        """Keep on its side of the head each added word that an earlier rule placed and `members` lacks."""
        placed = self._families[head] if self._families else []
        if head in placed:
            for word in set(placed) - {head, *members}:
                self.tree.ties[word] = Tie(BEFORE if placed.index(word) < placed.index(head) else AFTER, head)

    def respell(self, word: int, form: str, *, lemma: str | None = None) -> None:
        """Change a word's form, and keep its capitals. A word that was typed in pieces stays in pieces.

        Args:
            word: The index of the word.
            form: Its new form.
            lemma: Its new lemma. Give one if the stem changes, since `case` and `hop` build on the lemma.
        """
        if lemma is not None:
            self.tree.writable("lemmas")[word] = lemma
        source, forms = self.tree.real, self.tree.forms
        if self.tree.is_added(word):
            forms[word] = cased_like(forms[word], form, self.core.lang)
            return
        old = source.forms[word]
        if "Wrapped=" in source.misc[word]:
            start, end = markup_around(self.tree, word)
            old, form = (text.removeprefix(start).removesuffix(end) for text in (old, form))
            forms[word] = start + cased_like(old, form, self.core.lang) + end
            return
        form = cased_like(old, form, self.core.lang)
        if (
            "goeswith" not in source.relations[word + 1 : word + 2]
            or (last := last_piece(source, word)) == word
        ):
            forms[word] = form
            return
        start = "".join(source.forms[word:last]).lower()
        if form.lower().startswith(start) and len(form) > len(start):
            forms[last] = form[len(start) :]

    def affix(self, word: int, text: str, gloss: str, *, before: bool = False) -> None:
        """Add a suffix or a prefix to a word.

        Args:
            word: The index of the word.
            text: The affix, which is added to the word's entry in `suffixes` or `prefixes`.
            gloss: What the affix means, such as `NOM.SG`. CoNLL-U output shows it in MISC.
            before: Whether the affix is a prefix.
        """
        affixes = self.tree.prefixes if before else self.tree.suffixes
        if text:
            affixes.setdefault(word, []).append(Morph(text, gloss, PREFIX if before else SUFFIX, base=text))

    def retag(self, word: int, xpos: str, feats: str) -> None:
        """Change a word's tags, for later rules and in CoNLL-U output.

        Args:
            word: The index of the word.
            xpos: Its new XPOS.
            feats: Its whole new FEATS column, such as `Number=Sing`, or `_` for none.
        """
        if not isinstance(feats, str):
            raise TypeError(f"retag takes features as a string such as 'Number=Sing', not {feats!r}")
        self.tree.retag(word, xpos, "|".join(sorted(feats.split("|"), key=str.lower)) or "_")

    def relabel(self, word: int, deprel: str) -> None:
        """Change a word's relation to its head, for later rules and in CoNLL-U output. The root stays `root`.

        Args:
            word: The index of the word.
            deprel: Its new relation, such as `obl`.
        """
        if deprel.split() != [deprel] or deprel == "root":
            raise ValueError(f"relabel needs a relation other than 'root', not {deprel!r}")
        if self.selection and self.selection.spares(word):
            return
        if word in self.tree.present and self.tree.parents[word] != ROOT:
            self.tree.attach(word, self.tree.parents[word], deprel)

    def drop(self, words: Iterable[int]) -> None:
        """Remove words from the tree. Their added dependents go with them, and their other ones move up.

        Args:
            words: The indices of the words.
        """
        tree = self.tree
        gone = {word for word in words if word in tree.present}
        if self.selection:
            gone = {word for word in gone if not self.selection.spares(word)}
        if not gone:
            return
        for word in tree.ties:
            if tree.parents[word] in gone:
                gone.add(word)
        if tree.ties or self._families is not None or self._order is not None:
            # The words that stay keep their places, so those whose anchor goes are tied to a neighbour.
            line, untied = self.order, self._untied_order()
            self._order = [word for word in untied if word not in gone]
            self._families = None
            line = [word for word in line if word not in gone]
            # A word that becomes the root takes in the others, so the edges of its phrase move.
            loses_root = not gone.isdisjoint(tree.families[ROOT])
            for at, word in enumerate(line):
                tie = tree.ties.get(word)
                if tie and (tie.anchor in gone or (loses_root and tie.place not in (BEFORE, AFTER))):
                    following = next((other for other in line if other not in tree.ties), word)
                    tree.ties[word] = Tie(AFTER, line[at - 1]) if at else Tie(BEFORE, following)
        tree.remove(gone)
        self.marked = {word: host for word, host in self.marked.items() if word not in gone}

    def insert(
        self,
        form: str,
        place: str,
        word: int,
        *,
        head: int | None = None,
        deprel: str = "dep",
        upos: str = "PART",
        gloss: str = "",
    ) -> int | None:
        """Add a word beside another. It follows that word until a rule gives it a place of its own.

        Args:
            form: The new word, with no white space in it.
            place: `before` or `after` the other word, or `before phrase` or `after phrase` for an edge of
                that word's phrase.
            word: The index of the other word.
            head: The index of the new word's head in the tree. By default it is `word`.
            deprel: The new word's relation to its head.
            upos: Its part of speech. A `PART`, or a word with a gloss, is a marker, which keeps its capitals
                and its spelling under `pseudo-words`.
            gloss: What it means, such as `NOM.SG`. CoNLL-U output shows it in MISC.

        Returns:
            The new word's index, or `None` if its head has been dropped, in which case nothing is added.
        """
        tree, head = self.tree, word if head is None else head
        indices = range(len(tree.forms))
        if place not in PLACES or word not in indices or head not in indices:
            raise ValueError(f"insert needs one of the places {PLACES}, and the index of a word")
        if any(text.split() != [text] for text in (form, deprel, upos)):
            raise ValueError(f"insert needs one word with no white space, not {form!r}")
        if head not in tree.present:
            return None
        added = tree.add(form, Tie(place, word if word in tree.present else head), head, deprel, upos, gloss)
        if self._families is not None:
            self._families.insert(added, [added])
        if self.selection:
            self.selection.added[added] = head, word
        return added

    def set_misc(self, word: int, key: str, value: str) -> None:
        """Write `key=value` in a word's MISC column.

        Args:
            word: The index of the word.
            key: The name of the entry. An entry that already has this name is replaced.
            value: The text of the entry.
        """
        if not re.fullmatch(r"[^\s|=]+=[^\t\n\r|]*", item := f"{key}={value}") or "=" in key:
            raise ValueError(f"MISC cannot hold {item!r}")
        misc = self.tree.writable("misc")
        misc[word] = with_items(misc[word], {key: str(value)})

    @property
    def order(self) -> list[int]:
        """The indices of the present words, added ones among them, in the order of the output.

        A rule may assign to it, to reorder without regard to the tree. An added word that is left out follows
        the word that it stands beside. An order that loses or repeats another word raises `ValueError`.
        """
        tree = self.tree
        if not tree.ties:
            return self._untied_order().copy()
        return with_tied_words(self._untied_order(), tree.ties, tree, self.core.keep_together).copy()

    @order.setter
    def order(self, order: Iterable[int]) -> None:
        if self.selection and self.selection.confines:
            # Such a rule is run again, on the whole line or not at all.
            self.selection.sets_line = True
            order = filter(self.tree.present.__contains__, dict.fromkeys([*order, *self.order]))
        self._order = self._checked(list(order), self.tree.present, "An order")
        self._families = None

    def _untied_order(self) -> list[int]:
        """Give the order without the added words that still follow their ties."""
        if self._order is not None:
            return self._order
        if self._families is None:
            return [word for word in self.tree.present if word not in self.tree.ties]
        order = linearize(self._families)
        if self._orders_source and (not self.tree.ties or len(order) == len(self.source)):
            self._order = self._framed(order, self.source)
        else:
            sentence, words = self.tree.snapshot_of(set(order))
            places = {word: at for at, word in enumerate(words)}
            self._order = [words[at] for at in self._framed([places[word] for word in order], sentence)]
        return self._order

    def _framed(self, order: list[int], sentence: Sentence) -> list[int]:
        if not order or (not self.core.keep_together and is_undisturbed(order, sentence)):
            return order
        return framed(order, sentence.derived(self.core.frames[self.splits_units]), sentence)

    def written_order(self) -> list[int]:
        """Give `order`, for a view that needs the output to be words."""
        if self._ids is not None:
            raise SettingError(
                "This language moves subwords, so it has no trees or alignments. Use --to ids."
            )
        return self.order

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
        if self.selection:
            self.selection.sets_line = True
        self._ids = list(ids)

    @property
    def is_over_pieces(self) -> bool:
        return self._ids is not None

    @property
    def words(self) -> list[str]:
        """The words of the output, in order and with their affixes."""
        if self._ids is not None and self.subwords:
            return self.subwords.pieces(self._ids)
        return list(map(self.tree.spelt_out().__getitem__, self.order))

    @property
    def source_ids(self) -> list[int | None]:
        """Each output word's CoNLL-U id in the source, from 1, or `None` if a rule inserted it."""
        if self._ids is not None:
            return [None] * len(self._ids)
        size = len(self.source)
        return [word + 1 if word < size else None for word in self.order]

    @property
    def text(self) -> str:
        """The output as one line. Unless spacing is natural, one space stands between all words."""
        if self._ids is not None and self.subwords:
            return self.subwords.decode(self._ids)
        if self.spacing != "words":
            return natural_text(self.tree, self.order, TOKEN_CAPITALS in self.removed)
        words = self.words
        line = " ".join(words)
        if line.count(" ") >= len(words) or not line.isprintable() or "" in words:
            misc = self.source.misc
            spaces = (" " if found and SPACED in misc[found - 1] else "_" for found in self.source_ids)
            return " ".join(space.join(word.split()) or "_" for space, word in zip(spaces, words))
        return line

    def to_conllu(self) -> str:
        """Give the sentence and its tree as CoNLL-U, in the new order and with the new forms.

        In MISC, `SourceId` is each word's old id, and a marked word has its segments and gloss, as in
        `MSeg=cat-kar` and `MGloss=cat-NOM.SG`. The lemma and tags still describe the source word, except that
        a controlled language takes out the features that its forms have lost. `# text` is rebuilt, and a
        multiword token survives while its words stay adjacent, in order and unchanged.

        Annotation that would point at the wrong words is dropped: DEPS, empty nodes, extra columns, and the
        MISC keys for spacing and offsets, with `Entity`, `Bridge`, `Split`, `SplitAnte`, `CxnElt`, `CopyOf`,
        `Discourse`, `PDTB` and `XML`. A blank or unparsed line is a placeholder tree with the comment
        `# unparsed = REASON`, which is read back as that line.
        """
        return to_conllu(self.tree, self.index, self.written_order())

    def to_json(self, *, arguments: bool = False) -> str:
        """Give one line of JSON, with the keys `text`, `words`, `source_ids`, `order` and `sent_id`.

        `order` is the `drawn_order`. A list of them follows the source order of the clauses' heads. Where
        they apply, it also has `offsets`, `ids`, `unparsed` and `flag`. `offsets` gives each word's start and
        end among the characters of the source line or `# text`, or null for an added word.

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
            record["verbs"] = agreement_records(self.tree, self.written_order())
        return record

    def to_pharaoh(self) -> str:
        """Give the word alignment, with `i-j` for source word i at output position j. Both count from 0."""
        links = sorted((i, j) for j, i in enumerate(self.written_order()))
        return " ".join(f"{i}-{j}" for i, j in links if i < len(self.source))

    def _repr_html_(self) -> str:
        return html_fragment([self])

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Realization {self.text!r}>"


def markup_around(tree: Tree, word: int) -> tuple[str, str]:
    """Give the markup at the start and at the end of a word, which a new spelling must keep."""
    form, wrapped = tree.real_form(word), _WRAPPED.search(tree.misc[word])
    return (form[: int(wrapped[1])], form[len(form) - int(wrapped[2]) :]) if wrapped else ("", "")


def would_undo(name: str) -> str:
    """Give the end of the message that refuses an order by the tree after the rule `name`."""
    return (
        f"which would undo {name!r}.\nList {name!r} after it in `rules`, and not under `order`. "
        "If you do mean to undo it, put the rule 'gather' between them."
    )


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
