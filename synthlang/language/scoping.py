"""How a rule runs under `where` and `rate`, with no code of its own for them.

Which words `rate` draws depends neither on the rule's other keys nor on other rules, but for an earlier one
with the same name and `where`. Ordering any head by the tree also joins up the sentence's other broken
phrases.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from difflib import SequenceMatcher
from functools import partial
from itertools import compress, count
from operator import ne
from typing import Any

from synthlang.draws import Draws
from synthlang.language.rules import Rule, Slip, scope_of
from synthlang.realization.confinement import confined
from synthlang.realization.selection import Match, Search, Selection
from synthlang.realization.tree import Realization
from synthlang.trees.sentence import ROOT, Sentence

# How the purpose of every draw for `rate` starts.
DOSE = "\0rate"
_DECLARED = [name for name, value in vars(Rule).items() if name[0] != "_" and not callable(value)]
Action = Callable[[Realization], None]


def scoped(rules: Sequence[Rule], written: Collection[str | None]) -> Iterator[Rule]:
    """Give the rules as they are to run. Those that need nothing of this module stay as they are.

    A pattern sees the spellings that the `written` rules give, but not those of controls or pseudo-words.
    """
    last_where = max((at for at, rule in enumerate(rules) if scope_of(rule).where), default=0)
    seen: Counter[str] = Counter()
    are_real = True
    for at, rule in enumerate(rules):
        scope = scope_of(rule)
        are_real &= not rule.hides_spellings
        is_watched = (
            at < last_where and rule.rule_name in written and (are_real or rule.rule_stage == "words")
        )
        # Not by its other keys, so that SOV and VSO at one rate act on the same sentences.
        kind = f"{_name_of(rule)} {scope.where and scope.where.signature}"
        seen[kind] += not scope.is_everything
        is_plain = scope.is_everything and not is_watched
        yield rule if is_plain else Scoped(rule, f"{DOSE} {kind} {seen[kind]}", is_watched)


def _name_of(rule: Rule) -> str:
    return str(rule.rule_name or getattr(rule.declared, "__name__", type(rule.declared).__name__))


class Scoped(Rule):
    """A rule that acts on some words or sentences. It declares only what still holds of it."""

    def __init__(self, rule: Rule, purpose: str, is_watched: bool) -> None:
        vars(self).update((name, getattr(rule, name)) for name in _DECLARED if name != "declared")
        self._rule, self._purpose, self.is_watched = rule, purpose, is_watched
        self.search_key = _name_of(rule), purpose
        self._where_and_rate = self._scope = scope = scope_of(rule)
        self._is_by_relation = scope.is_by_relation
        self._by_sentence = rule.selects_sentences or (scope.where is None and rule.doses_sentences)
        # Whether a sentence either gets the plain rule or is left alone, by its dose and nothing else.
        self.is_all_or_nothing = self._by_sentence and scope.where is None and not is_watched
        if not scope.is_everything:
            if rule.marks_every_argument:
                # Which arguments have a marker may show their roles, even if the markers do not.
                self.cues = [*rule.cues, "markers"]
            self.hides_order = self.marks_every_argument = False
        if scope.where:
            self.needs_tree |= scope.where.needs_tree
            self.needs_relations |= scope.where.needs_tree
        if scope.rate == 0:
            self.cues, self.marks_roles, self.lexicon_used = (), False, None

    @property
    def declared(self) -> Any:
        return self._rule.declared

    def describe(self) -> str:
        return self._rule.describe()

    def __call__(self, out: Realization, draws: Draws) -> None:
        self._run(lambda own: self._rule(own, draws), draws, out)

    def carry(self, out: Realization, draws: Draws, good: Realization) -> None:
        self._run(lambda bad: self._rule.carry(bad, draws, good), draws, out)

    def slips(self, violation: str, out: Realization, draws: Draws) -> Iterable[Slip]:
        selection = self._selection(out, draws)
        if not selection.found or (self._by_sentence and not self.takes_sentence(draws)):
            return []
        with _selecting(out, None if self._by_sentence else selection):
            slips = list(self._rule.slips(violation, out, draws))
        return [slip._replace(write=partial(self._run, slip.write, draws)) for slip in slips]

    def _run(self, act: Action, draws: Draws, out: Realization) -> None:
        if not self.is_watched:
            self._act(act, draws, out)
            return
        tree = out.tree
        before = {"forms": tree.forms.copy(), "lemmas": tree.lemmas.copy()}
        self._act(act, draws, out)
        for column, cells in before.items():
            if cells != (now := getattr(tree, column)):
                changed = compress(count(), map(ne, cells, now))
                out.respelt = out.respelt | {(column, word): now[word] for word in changed}

    def _act(self, act: Action, draws: Draws, out: Realization) -> None:
        if self._scope.is_everything or self.is_all_or_nothing:
            if self.takes_sentence(draws):
                act(out)
            return
        selection = self._selection(out, draws)
        search = out.searches.get(self.search_key)
        before = search and search.found and not search.is_optional and _state(out)
        if self._by_sentence:
            # The members of a pair have one fate, whichever of them would match.
            if self._has_match(out.twin or out) and self.takes_sentence(draws):
                act(out)
        elif selection.found:
            with _selecting(out, selection):
                if self.picks_words:
                    act(out)
                else:
                    confined(act, out, selection, partial(self.takes_sentence, draws))
        if search and before and before != _state(out):
            out.searches = out.searches | {self.search_key: search._replace(has_changed=True)}

    def _has_match(self, out: Realization) -> bool:
        return self._scope.where is None or bool(self._found_in(out))

    def _found_in(self, out: Realization) -> dict[int, Match]:
        search = out.searches.get(self.search_key)
        return search.found if search else {}

    def _selection(self, out: Realization, draws: Draws) -> Selection:
        tree, good = out.tree, out.twin
        if self._scope.where is None:
            found = {word: {"X": word} for word in out.order}
        elif good is not None and _shares_tree(good.source, out.source):
            matches = self._found_in(good).items()
            found = {word: match for word, match in matches if {ROOT, *tree.present} >= set(match.values())}
        else:
            found = self._search(out)
        if self._scope.rate == 0:
            found = {}
        is_dosed = partial(self._takes_word, draws, _keys(out, good)) if self._scope.rate < 1 else None
        return Selection(found, is_dosed, len(tree.forms), self._is_by_relation, not self.picks_words)

    def _search(self, out: Realization) -> dict[int, Match]:
        where = self._scope.where
        assert where
        sentence, words = _as_seen(out, with_spellings=where.reads_spellings)
        if self._by_sentence:
            found: dict[int, Match] = {ROOT: {}} if words and where.found_in(sentence) else {}
        else:
            found = where.first_matches(sentence, "X", words) if words else {}
        search = Search(where, sentence, found, self._scope.rate, self._scope.optional)
        out.searches = out.searches | {self.search_key: search}
        return found

    def takes_sentence(self, draws: Draws) -> bool:
        return self._is_dosed(draws, "")

    def _takes_word(self, draws: Draws, keys: list[str], word: int) -> bool:
        return self._is_dosed(draws, keys[word])

    def _is_dosed(self, draws: Draws, key: str) -> bool:
        rate = self._scope.rate
        if rate in (0, 1):
            return bool(rate)
        if draws.turn:
            # The purpose says which rule this is, so its turn among others of its kind must not count.
            draws = copy(draws)
            draws.turn = 0
        return draws.choice(f"{self._purpose} {key}", {True: rate, False: 1 - rate})


@contextmanager
def _selecting(out: Realization, selection: Selection | None) -> Iterator[None]:
    out.selection = selection
    try:
        yield
    finally:
        out.selection = None


def _as_seen(out: Realization, *, with_spellings: bool) -> tuple[Sentence, list[int]]:
    """Give the tree as a sentence in its present order, and the index in the tree of each of its words."""
    words = out.order
    sentence = out.tree.sentence_of(words)
    if out.respelt and with_spellings:
        sentence = sentence.twin()
        sentence.forms, sentence.lemmas = sentence.forms.copy(), sentence.lemmas.copy()
        places = {word: at for at, word in enumerate(words)}
        for (column, word), text in out.respelt.items():
            if word in places:
                getattr(sentence, column)[places[word]] = text
    return sentence, words


def _keys(out: Realization, good: Realization | None) -> list[str]:
    """Name each word for its draw, in a way that other rules' added words do not shift.

    In the bad member of a pair, a word has the name of its counterpart in the `good` one.
    """
    tree, size = out.tree, len(out.source)
    places = range(size) if good is None else out.twin_places or _counterparts(good.source, out.source)
    keys = list(map(str, places))
    added: Counter[str] = Counter()
    for word in range(size, len(tree.forms)):
        head = tree.parents[word]
        key = f"{keys[head] if 0 <= head < word else ''}+{tree.deprels[word]}"
        added[key] += 1
        keys.append(f"{key} {added[key]}")
    return keys


def _counterparts(good: Sentence, bad: Sentence) -> list[int]:
    """Give each bad word's place in `good`. Words are known by their spelling, and the rest paired in order.

    A word that has no counterpart gets a negative number of its own.
    """
    ours, theirs = ([form.lower() for form in each.forms] for each in (good, bad))
    if len(ours) == len(theirs):
        places = {at: at for at, form in enumerate(theirs) if form == ours[at]}
    else:
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        places = {at + step: place + step for place, at, size in blocks for step in range(size)}
    spare = sorted(set(range(len(ours))).difference(places.values()))
    for at, form in enumerate(theirs):
        if at not in places and (alike := [place for place in spare if ours[place] == form]):
            places[at] = alike[0]
            spare.remove(alike[0])
    rest = iter(spare)
    return [places[at] if at in places else next(rest, -1 - at) for at in range(len(theirs))]


def _shares_tree(good: Sentence, bad: Sentence) -> bool:
    """Equal heads are not enough: *had he left* and *he had left* have them too."""
    return good.parents == bad.parents and _counterparts(good, bad) == list(range(len(bad)))


def _state(out: Realization) -> object:
    """Give all that a rule may change, to be compared."""
    tree = out.tree
    columns = (tree.feats, tree.lemmas, tree.xpos, tree.deprels, tree.parents, tree.misc)
    cells = [list(column) for column in columns]
    return cells, tree.spelt_out(), out.order, out.flag, out.is_over_pieces and out.ids
