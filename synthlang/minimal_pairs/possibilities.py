"""What a language could say for one tree, whatever it draws."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.language.scoping import DOSE
from synthlang.plugins import is_ours
from synthlang.realization.tree import Realization
from synthlang.trees.context import draw_key
from synthlang.trees.sentence import Sentence

T = TypeVar("T")
_MAX_OUTCOMES = 256
# The option taken, by a draw's turn, purpose and weights.
_Script = dict[tuple[int, str, str], Any]


def spelling(out: Realization) -> str:
    """What a model would see, with spaces between its units."""
    return " ".join(map(str, out.ids)) if out.is_over_pieces else " ".join(out.words)


class _Scripted(Draws):
    """Makes the choices that a script dictates, and notes the others that could have been made."""

    __slots__ = ("explored", "is_exhaustive", "open", "script")

    def __init__(self, seed: int, index: int | str, script: _Script, others: list[_Script]) -> None:
        super().__init__(seed, index)
        self.script = script
        self.open = others
        self.explored = ""
        self.is_exhaustive = True

    def choice(self, purpose: str, weights: Mapping[T, float]) -> T:
        if not purpose.startswith((self.explored, DOSE)):
            self.is_exhaustive = False
            return Draws(self.seed, self.index, self.turn).choice(purpose, weights)
        # One purpose is one draw, but two rules may cut it in different places.
        key = (self.turn, purpose, repr(dict(weights)))
        if key not in self.script:
            first, *others = (option for option, weight in weights.items() if weight)
            self.open += [self.script | {key: other} for other in others]
            self.script[key] = first
        option: T = self.script[key]
        return option

    def uniform(self, purpose: str) -> float:
        """Both ends, which between them pass and fail any threshold."""
        return self.choice(purpose, {0.0: 1, 1 - 2**-53: 1})

    def integers(self, purpose: str, count: int) -> tuple[int, ...]:
        self.is_exhaustive = False
        return super().integers(purpose, count)


def could_produce(language: Language, sentence: Sentence, index: int) -> Callable[[str], bool]:
    """A test that errs only towards yes.

    It tries every outcome of every draw. Where there are too many orders for that, it takes any order
    of the right words to be possible.
    """
    for explored in ("", "marking"):
        texts, is_exhaustive, scripts = set(), True, [_Script()]
        for _ in range(_MAX_OUTCOMES):
            script, out = scripts.pop(), language.start(sentence, index)
            for rule, draws in language.steps(
                _Scripted(language.seed, draw_key(sentence, index), script, scripts)
            ):
                # Any draw of a user's rule may change the words, so none can be passed over.
                draws.explored = explored if is_ours(rule.declared) else ""
                rule(out, draws)
                is_exhaustive &= draws.is_exhaustive
            texts.add(spelling(out))
            if not scripts and is_exhaustive:
                return texts.__contains__
            if not scripts:
                bags = [sorted(text.split()) for text in texts]
                return lambda text: sorted(text.split()) in bags
    return lambda text: True
