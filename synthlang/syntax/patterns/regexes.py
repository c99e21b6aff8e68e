r"""Regular expressions that take time in step with the text.

Python's `re` backtracks, so `(\w+ ?)+!` would never finish on a long sentence. Here it only judges single
characters. Like Grew's own engine, this has no lookaround and no backreferences.
"""

import re
import warnings
from collections.abc import Callable
from functools import reduce
from operator import getitem
from typing import NamedTuple

from synthlang.errors import SettingError
from synthlang.syntax.patterns.request import Regex

_MAX_DEPTH, _MAX_NODES, _MAX_MOVES = 50, 50_000, 20_000
_CLASS = r"\[\^?+\]?+(?:[^\]\\]|\\.)*+\]?"
_REPEAT = r"[*+?]|\{(?:[0-9]+|[0-9]*,[0-9]*)\}"
_TOKEN = re.compile(
    rf"(?P<repeat>{_REPEAT})[?+]?|\(\?.|{_CLASS}|\\(?:x..|u.{{4}}|U.{{8}}|N\{{[^}}]*+\}}?|0[0-7]{{0,2}}|.)|.",
    re.DOTALL,
)
_BOUNDS = {"*": "0,", "+": "1,", "?": "0,1"}
# What stands on each side of a place in the text.
_EDGE, _WORD, _OTHER = range(3)
_ANCHORS: dict[str, Callable[[int, int], bool]] = {
    "^": lambda before, after: before == _EDGE,
    r"\A": lambda before, after: before == _EDGE,
    "$": lambda before, after: after == _EDGE,
    r"\Z": lambda before, after: after == _EDGE,
    r"\b": lambda before, after: (before == _WORD) != (after == _WORD),
    r"\B": lambda before, after: (before == _WORD) == (after == _WORD),
}


def from_ocaml(source: str) -> str:
    """Respell the inside of `re"..."`, in which `|`, `(` and `{` are plain characters."""
    respelt = []
    for token in re.findall(r"\[\^?+\]?+[^\]]*+\]?|\\.|\)[*+?]|\{[0-9,]+\}|.", source):
        if re.fullmatch(r"\||\\[dDsSwW]|\)[*+?]|\{[0-9,]+\}", token):
            raise SettingError(
                f'{token} would be plain text, as re"..." has OCaml\'s syntax. Write /.../ instead'
            )
        if token in (r"\|", r"\(", r"\)"):
            token = token[1]
        elif token in "(){}":
            token = "\\" + token
        elif token.startswith("["):
            token = token.replace("\\", r"\\")
        elif token[1:].isalpha() and token != r"\b":
            token = token[1]
        respelt.append(token)
    return "".join(respelt)


class _Part(NamedTuple):
    """A character, an anchor or a group's `branches`, from `least` to `most` times."""

    token: str
    branches: "list[list[_Part]] | None" = None
    least: int = 1
    most: int | None = 1

    @property
    def size(self) -> int:
        inner = sum(part.size for branch in self.branches or () for part in branch) + len(
            self.branches or "1"
        )
        return inner * max(self.least + 1 if self.most is None else self.most, 1)


def parse(source: str, taken: int = 0) -> _Part:
    """Check an expression, and give it as one group. The pattern's others have `taken` some of the limit."""
    if not source:
        raise SettingError("there is nothing")
    groups: list[list[list[_Part]]] = [[[]]]
    for found in _TOKEN.finditer(source):
        token, branch = found[0], groups[-1][-1]
        if token in ("(", "(?:"):
            groups.append([[]])
        elif token in ("(?=", "(?!", "(?<"):
            raise SettingError(f"lookaround, {token}, is not supported. To rule values out, use <>")
        elif (
            token.startswith("(?")
            or re.fullmatch(r"\\[1-9]", token)
            or (found["repeat"] and "+" in token[1:])
        ):
            raise SettingError(
                f"{token} is not supported" + ". To ignore case, write /.../i" * (token == "(?i")
            )
        elif token.startswith("[") and re.search(r"\[:\w++:\]", token):
            raise SettingError(r"classes such as [:alpha:] are not supported. Write [a-z] or \w")
        elif token == "|":
            groups[-1].append([])
        elif token == ")" and len(groups) > 1:
            branches = groups.pop()
            groups[-1][-1].append(_Part("", branches))
        elif found["repeat"] and branch:
            least, comma, most = _BOUNDS.get(found["repeat"], found["repeat"][1:-1]).partition(",")
            # Any count of ten digits is over the limit.
            least, most = (count.lstrip("0")[:10] or count[:1] for count in (least, most if comma else least))
            branch[-1] = branch[-1]._replace(least=int(least or 0), most=int(most) if most else None)
        else:
            branch.append(_Part(token))
        if len(groups) > _MAX_DEPTH:
            raise SettingError(f"groups are nested more than {_MAX_DEPTH} deep")
    whole = _Part("", groups[0])
    if taken + whole.size > _MAX_NODES:
        raise SettingError(
            f"the pattern passes the limit of {_MAX_NODES:,} parts once repeats are written out"
        )
    try:
        _compiled(source, 0)
    except (re.error, OverflowError, ValueError) as error:
        raise SettingError(f"there is a fault: {getattr(error, 'msg', error)}") from None
    return whole


def _compiled(source: str, flags: int) -> re.Pattern[str]:
    # Python warns that it may one day read `[[(]` otherwise.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        return re.compile(source, flags)


class _State(dict[str, "_State"]):
    """The nodes that the text so far leads to. It maps a character to the next state, found at first need."""

    def __init__(self, automaton: "Automaton", nodes: frozenset[int], before: int) -> None:
        self.automaton, self.nodes, self.before = automaton, nodes, before
        self.is_final = 0 in automaton.reached(self, _EDGE)

    def __missing__(self, letter: str) -> "_State":
        state = self[letter] = self.automaton.move(self, letter)
        return state


class Automaton:
    """Thompson's construction, made deterministic as far as the texts that it is given need."""

    def __init__(self, regex: Regex) -> None:
        # Each node's token, which is empty for a fork, and the nodes after it. Node 0 is the end.
        self._nodes: list[tuple[str, list[int]]] = [("", [])]
        self._first = frozenset([self._add(parse(regex.source), 0)])
        flags = re.DOTALL | (re.IGNORECASE if regex.ignores_case else 0)
        tokens = {token for token, _ in self._nodes if token and token not in _ANCHORS}
        self._characters = {token: _compiled(token, flags) for token in tokens}
        self._forget()

    def _forget(self) -> None:
        self._moves = 0
        self._states: dict[tuple[frozenset[int], int], _State] = {}
        self._start = _State(self, self._first, _EDGE)

    def _node(self, token: str, *after: int) -> int:
        self._nodes.append((token, list(after)))
        return len(self._nodes) - 1

    def _add(self, part: _Part, after: int) -> int:
        start = after
        if part.most is None:
            start = self._node("", after)
            self._nodes[start][1].append(self._add_once(part, start))
        else:
            for _ in range(part.most - part.least):
                start = self._node("", self._add_once(part, start), after)
        for _ in range(part.least):
            start = self._add_once(part, start)
        return start

    def _add_once(self, part: _Part, after: int) -> int:
        if part.branches is None:
            return self._node(part.token, after)
        starts = [
            reduce(lambda rest, last: self._add(last, rest), branch[::-1], after) for branch in part.branches
        ]
        return self._node("", *starts)

    def reached(self, state: _State, after: int) -> set[int]:
        """Give the nodes that need no further character to reach."""
        reached, waiting = set(), list(state.nodes)
        while waiting:
            if (node := waiting.pop()) not in reached:
                reached.add(node)
                token, following = self._nodes[node]
                if not token or (token in _ANCHORS and _ANCHORS[token](state.before, after)):
                    waiting += following
        return reached

    def move(self, state: _State, letter: str) -> _State:
        if self._moves > _MAX_MOVES:
            self._forget()
        kind = _WORD if letter.isalnum() or letter == "_" else _OTHER
        fitting = {token for token, character in self._characters.items() if character.match(letter)}
        steps = (self._nodes[node] for node in self.reached(state, kind))
        nodes = frozenset(following[0] for token, following in steps if token in fitting)
        self._moves += 1
        if (nodes, kind) not in self._states:
            self._moves += len(nodes) // 8
            self._states[nodes, kind] = _State(self, nodes, kind)
        return self._states[nodes, kind]

    def accepts(self, text: str) -> bool:
        """Say whether the whole text matches."""
        last: _State = reduce(getitem, text, self._start)
        return last.is_final
