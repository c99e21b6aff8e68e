"""Finds the ways to give a request's names to the words of a sentence."""

import operator
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from synthlang.syntax.patterns.planning import Step, names_of, plan, word_share
from synthlang.syntax.patterns.request import Block, Clause, Comparison, Head, Link, Node, Request, Term
from synthlang.syntax.patterns.selecting import global_value, judge_of, selector_of, value_of
from synthlang.trees.sentence import ROOT, Sentence

# How many words a request may try in one sentence. It is a count, so every machine refuses alike.
MAX_TRIES = 2_000_000
# Past this size, a pool is hashed and the tree is walked. Below it, a scan is faster.
_SMALL = 32
_OPERATORS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class TooManyTries(Exception):
    """A search was given up. The pattern says where."""


class _State:
    """One search of one sentence. `words` are those found so far, in the order of the steps."""

    __slots__ = ("found", "pools", "sentence", "tries", "words")

    def __init__(
        self, sentence: Sentence, pools: list[Collection[int]], found: list[list[int]] | None
    ) -> None:
        self.sentence, self.found = sentence, found
        # By the number of a block, the words that could have each of its names.
        self.pools = {0: pools}
        self.words: list[int] = []
        self.tries = 0


_Check = Callable[[_State], bool]


class _Phrases(NamedTuple):
    """The words in a walk from the top, each one's place in it, and the size of each one's phrase."""

    walk: list[int]
    places: list[int]
    sizes: list[int]


def _phrases(sentence: Sentence) -> _Phrases:
    # Node 0 is the last entry of each list by word, where `ROOT` finds it.
    families, parents = sentence.families, sentence.parents
    places, sizes = [0] * len(families), [1] * len(families)
    walk = [ROOT]
    waiting = list(families[ROOT])
    while waiting:
        walk.append(word := waiting.pop())
        places[word] = len(walk) - 1
        waiting += [member for member in families[word] if member != word]
    for word in reversed(walk[1:]):
        sizes[parents[word]] += sizes[word]
    return _Phrases(walk, places, sizes)


def _is_above(sentence: Sentence, upper: int, lower: int) -> bool:
    _, places, sizes = sentence.derived(_phrases)
    return 0 < places[lower] - places[upper] < sizes[upper]


def _term(term: Term, slots: dict[str, int]) -> Callable[[_State], int | str | None]:
    if term.kind == "number":
        return lambda state: term.number
    first, last = slots[term.names[0]], slots[term.names[-1]]
    if term.kind == "feature":
        return lambda state: value_of(state.sentence, state.words[first], term.feature)
    if term.kind == "proj_size":
        return lambda state: state.sentence.derived(_phrases).sizes[state.words[first]]
    if term.kind == "delta":
        return lambda state: state.words[last] - state.words[first]
    return lambda state: abs(state.words[last] - state.words[first])


def _check(clause: Link | Comparison, slots: dict[str, int]) -> _Check:
    if isinstance(clause, Comparison):
        left, right = _term(clause.left, slots), _term(clause.right, slots)
        compare: Callable[..., bool] = _OPERATORS[clause.operator]
        return lambda state: None not in (sides := (left(state), right(state))) and compare(*sides)
    first, second = slots[clause.first], slots[clause.second]
    if clause.kind == "<":
        return lambda state: state.words[first] + 1 == state.words[second]
    if clause.kind == "<<":
        return lambda state: state.words[first] < state.words[second]
    if clause.kind == "->>":
        return lambda state: _is_above(state.sentence, state.words[first], state.words[second])
    return lambda state: (
        state.words[second] != ROOT and state.sentence.parents[state.words[second]] == state.words[first]
    )


def _follower(step: Step, slots: dict[str, int]) -> Callable[[_State, Collection[int]], Iterable[int]]:
    """Make the function that gives the words of a pool to which the step's link leads."""
    link = step.link
    if link is None:
        return lambda state, pool: pool
    forward = step.name == link.second
    source = slots[link.first if forward else link.second]

    def beside(state: _State, pool: Collection[int]) -> Iterable[int]:
        word = state.words[source] + (1 if forward else -1)
        return (word,) if word in pool else ()

    def head(state: _State, pool: Collection[int]) -> Iterable[int]:
        word = state.words[source]
        return (parent,) if word != ROOT and (parent := state.sentence.parents[word]) in pool else ()

    def dependents(state: _State, pool: Collection[int]) -> Iterable[int]:
        parents, parent = state.sentence.parents, state.words[source]
        if len(pool) <= _SMALL:
            return [word for word in pool if parents[word] == parent and word != ROOT]
        return among(state, state.sentence.families[parent], pool)

    def ancestors(state: _State, pool: Collection[int]) -> Iterable[int]:
        parents, word, above = state.sentence.parents, state.words[source], []
        while word != ROOT:
            above.append(word := parents[word])
        return among(state, above, pool)

    def descendants(state: _State, pool: Collection[int]) -> Iterable[int]:
        (walk, places, sizes), word = state.sentence.derived(_phrases), state.words[source]
        return among(state, walk[places[word] + 1 : places[word] + sizes[word]], pool)

    def among(state: _State, words: list[int], pool: Collection[int]) -> Iterable[int]:
        state.tries += len(words) // 8
        return [word for word in words if word in pool]

    forwards, backwards = {"<": (beside, beside), "->": (dependents, head), "->>": (descendants, ancestors)}[
        link.kind
    ]
    return forwards if forward else backwards


class _Block:
    """A block that is ready to search. It calls `finish` at each match, and stops when that is true."""

    def __init__(self, block: Block, number: int, outer: tuple[str, ...], finish: _Check) -> None:
        steps = plan(block, outer)
        self.number = number
        self.names = (*outer, *(step.name for step in steps))
        slots = {name: slot for slot, name in enumerate(self.names)}
        unary = [clause for clause in block.clauses if isinstance(clause, Node | Head)]
        tested = {clause.name for clause in unary}
        self._selectors = [
            (slots[name], selector_of([clause for clause in unary if clause.name == name]))
            for name in sorted(self.names, key=lambda name: word_share(block, name))
            if name in tested or name in block.names
        ]
        self._outer_slots = [slots[name] for name in outer if name in tested]
        self._outer_checks = [
            _check(clause, slots)
            for clause in block.clauses
            if isinstance(clause, Link | Comparison) and names_of(clause).issubset(outer)
        ]
        self.search = finish
        for step in reversed(steps):
            self.search = self._step(step, slots, self.search)

    def pools(self, sentence: Sentence) -> list[Collection[int]] | None:
        """Give the words that could have each name, or None as soon as one has none."""
        pools: list[Collection[int]] = [()] * len(self.names)
        for slot, select in self._selectors:
            if not (pool := select(sentence, None)):
                return None
            pools[slot] = pool if len(pool) <= _SMALL else dict.fromkeys(pool)
        return pools

    def extends(self, state: _State) -> bool:
        """Say whether this block can be matched around the main block's words."""
        if (pools := state.pools.get(self.number)) is None:
            pools = state.pools[self.number] = self.pools(state.sentence) or []
        state.tries += 1 + len(self._outer_checks)
        return (
            bool(pools)
            and all(state.words[slot] in pools[slot] for slot in self._outer_slots)
            and all(check(state) for check in self._outer_checks)
            and self.search(state)
        )

    def _step(self, step: Step, slots: dict[str, int], proceed: _Check) -> _Check:
        number, slot, follow = self.number, slots[step.name], _follower(step, slots)
        checks = [_check(clause, slots) for clause in step.checks]
        cost = 1 + len(checks)

        def search(state: _State) -> bool:
            words = state.words
            for word in follow(state, state.pools[number][slot]):
                state.tries += cost
                if state.tries > MAX_TRIES:
                    raise TooManyTries(f"over {MAX_TRIES:,} tries")
                if word in words:
                    continue
                words.append(word)
                for check in checks:
                    if not check(state):
                        break
                else:
                    if proceed(state):
                        words.pop()
                        return True
                words.pop()
            return False

        return search


class Search:
    def __init__(self, request: Request) -> None:
        self._globals = [(test.feature, judge_of(test)) for test in request.globals]
        self._main = _Block(request.main, 0, (), self._finish)
        self._names = {name: self._main.names.index(name) for name in request.main.names}
        wanted = [(block, True) for block in request.withs] + [(block, False) for block in request.withouts]
        self._filters = [
            (_Block(block, number, self._main.names, lambda state: True), is_wanted)
            for number, (block, is_wanted) in enumerate(wanted, 1)
        ]
        self._is_lone = (
            len(self._names) == 1
            and not (self._globals or self._filters)
            and all(isinstance(clause, Node | Head) for clause in request.main.clauses)
        )
        # A sentence with no tree has forms and an order. The rest of it is filler.
        self._needs_parse = (
            any(test.feature != "form" for test in request.word_tests)
            or any(test.feature in ("lemma", "upos", "xpos") for test in request.globals)
            or any(map(_reads_edges, request.clauses))
        )

    def _finish(self, state: _State) -> bool:
        for block, is_wanted in self._filters:
            if block.extends(state) != is_wanted:
                return False
        if state.found is None:
            return True
        # A match takes memory as well as time.
        state.tries += len(self._names)
        state.found.append([state.words[slot] for slot in self._names.values()])
        return False

    def run(self, sentence: Sentence, found: list[list[int]] | None = None) -> bool:
        """Say whether there is a match. With `found`, add every match to it instead."""
        if sentence.unparsed and (self._needs_parse or not sentence.forms):
            return False
        for key, judge in self._globals:
            if not judge(global_value(sentence, key)):
                return False
        pools = self._main.pools(sentence)
        return pools is not None and self._main.search(_State(sentence, pools, found))

    def matches(self, sentence: Sentence) -> list[dict[str, int]]:
        found: list[list[int]] = []
        self.run(sentence, found)
        return [dict(zip(self._names, words)) for words in sorted(found)]

    def lone_words(self, sentence: Sentence) -> Collection[int] | None:
        """Give the matches of a request that only tests one word, which needs no search. Else give None."""
        if not self._is_lone or sentence.unparsed:
            return None
        pools = self._main.pools(sentence)
        return pools[0] if pools else ()


def _reads_edges(clause: Clause) -> bool:
    if isinstance(clause, Comparison):
        return "proj_size" in (clause.left.kind, clause.right.kind)
    return isinstance(clause, Link) and clause.kind.startswith("->")
