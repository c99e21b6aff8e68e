"""The toy corpora of Bisazza et al. (2021), section 4."""

from typing import Literal, get_args

from synthlang.draws import Draws
from synthlang.errors import one_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike
from synthlang.grammar.engine import Grammar
from synthlang.grammar.sets.splits import split_sizes
from synthlang.language.definition import Language
from synthlang.realization.tree import Realization

Variant = Literal["vso", "vos", "mixed", "mixed-unmarked"]


def _role_suffixes(out: Realization, draws: Draws) -> None:
    for word, role, *_ in out.arguments:
        out.suffixes[word] = "#S" if role == "nsubj" else "#O"


def toy(variant: str, directory: PathLike, *, seed: int = 0) -> dict[str, int]:
    """Write a toy English-to-Dutch corpus of Bisazza et al. (2021), as `{train,valid,test}.{src,tgt}`.

    Args:
        variant: The English side. `vso` and `vos` have one order. `mixed` has each in half of its sentences,
            with the suffixes `#S` and `#O`, and `mixed-unmarked` is the same without them.
        directory: The folder to write to.
        seed: The number that decides the split and the mixed orders. For one seed, line N has the same
            meaning in every variant.

    Returns:
        The number of sentences in each set, by its name.
    """
    variant = one_of("toy variant", variant, get_args(Variant))
    orders = ("VSO", "VOS") if variant.startswith("mixed") else (variant,)
    rules = [_role_suffixes] if variant == "mixed" else []
    languages = [Language(order, agreement="keep", controlled=False, rules=rules) for order in orders]
    derivations = list(Grammar.load("toy").enumerate())
    draws = Draws(seed, 0)
    # Dealt rather than drawn, so that exactly half are in each order.
    dealt = draws.permutation("toy order", len(derivations))
    shuffled = iter(draws.permutation("toy split", len(derivations)))
    sizes = split_sizes("80/10/10", len(derivations))
    contents = {}
    for name, size in sizes.items():
        chosen = [next(shuffled) for _ in range(size)]
        contents[f"{name}.src"] = [
            languages[dealt[at] % len(languages)].apply(derivations[at].sentence(), at).text for at in chosen
        ]
        contents[f"{name}.tgt"] = [derivations[at].text(1) for at in chosen]
    with OutputFolder(directory, "toy") as folder:
        folder.write(contents)
    return sizes
