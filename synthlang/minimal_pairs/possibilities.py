"""What a language could say for one tree, whatever it draws."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.plugins import is_ours
from synthlang.realization.tree import Realization
from synthlang.trees.context import draw_key
from synthlang.trees.sentence import Sentence

T = TypeVar("T")
_MAX_OUTCOMES = 256


def spelling(out: Realization) -> str:
    """What a model would see, with spaces between its units."""
    return " ".join(map(str, out.ids)) if out.is_over_pieces else " ".join(out.words)


class _Scripted(Draws):
    """Makes the choices that a script dictates, and notes the others that could have been made."""

    __slots__ = ("explored", "is_exhaustive", "open", "script")

    def __init__(self, seed: int, index: int | str, script: dict[str, Any], explored: str) -> None:
        super().__init__(seed, index)
        self.script, self.explored = script, explored
        self.open: list[dict[str, Any]] = []
        self.is_exhaustive = True

    def choice(self, purpose: str, weights: Mapping[T, float]) -> T:
        if not purpose.startswith(self.explored):
            self.is_exhaustive = False
            return Draws(self.seed, self.index).choice(purpose, weights)
        # One purpose is one draw, but two rules may cut it in different places.
        key = f"{purpose} {dict(weights)}"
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
        texts, is_exhaustive, scripts = set(), True, [dict[str, Any]()]
        for _ in range(_MAX_OUTCOMES):
            draws = _Scripted(language.seed, draw_key(sentence, index), scripts.pop(), explored)
            out = language.prepared(Realization(sentence, index, language.core))
            for rule in language.rules:
                # Any draw of a user's rule may change the words, so none can be passed over.
                draws.explored = explored if is_ours(rule) else ""
                rule(out, draws)
            texts.add(spelling(out))
            is_exhaustive &= draws.is_exhaustive
            scripts += draws.open
            if not scripts and is_exhaustive:
                return texts.__contains__
            if not scripts:
                bags = [sorted(text.split()) for text in texts]
                return lambda text: sorted(text.split()) in bags
    return lambda text: True
