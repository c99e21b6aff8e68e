"""A corpus from any grammar."""

from collections.abc import Collection, Iterator

from synthlang.errors import SettingError
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike
from synthlang.files.writing import Outputs
from synthlang.grammar.derivation import Derivation, resolve
from synthlang.grammar.engine import Grammar
from synthlang.grammar.sets.splits import by_position, by_text, split_sizes
from synthlang.realization.tree import Realization


def generate(
    grammar: Grammar | PathLike,
    directory: PathLike | None = None,
    *,
    n: int | None = None,
    seed: int = 0,
    depth: int | None = None,
    unique: bool = False,
    split: str | None = None,
    switches: Collection[str] = (),
    switch_side: int | str = 0,
) -> dict[str, int]:
    """Write a corpus from a grammar.

    Each set gets a text file for each side. It also gets gold trees if the grammar names heads, and word
    alignments if it has two sides or more.

    Args:
        grammar: A `Grammar`, the name of a bundled grammar, or the path of a grammar file.
        directory: The folder to write to. Without it, the sides go to standard output with tabs between them.
        n: The number of sentences to sample. Without it, the whole language is written.
        seed: The number that decides the sample and the split.
        depth: The most rules that may stand between the root and any word, from 1 to 150.
        unique: Whether to sample uniformly and without repeats, instead of by the rules' weights.
        split: The shares of the training, validation and test sets, such as `80/10/10`. Without it, there is
            one set, called `corpus`.
        switches: The names of switches. Each reverses the rules that are tagged with it.
        switch_side: The name or number of the side that the switches apply to.

    Returns:
        The number of sentences in each set, by its name.
    """
    if not isinstance(grammar, Grammar):
        grammar = Grammar.load(grammar)
    switched = resolve(grammar.definition, switch_side, switches)
    by_side = [switches if side == switched else () for side in range(len(grammar.sides))]
    if n is not None and not 0 <= n <= 10**12:
        raise SettingError(f"The number of sentences must be from 0 to 10^12, not {n}.")
    if split and directory is None:
        raise SettingError("A split needs a directory to write its files to.")
    sizes, derivations = _derivations(grammar, n, seed, depth, unique, split)

    if directory is None:
        with Outputs(grammar.definition.files) as outputs:
            rows = ("\t".join(d.text(*side) for side in enumerate(by_side)) for _, d in derivations)
            outputs.open("-").write_lines(rows)
        return sizes

    has_trees, has_target = grammar.has_trees, len(grammar.sides) > 1
    endings = list(grammar.sides)
    if has_trees:
        endings.append("conllu")
    if has_target:
        endings.append("align")
    with (
        OutputFolder(directory, "generate", inputs=grammar.definition.files) as folder,
        folder.writing([f"{name}.{end}" for name in sizes for end in endings]) as open_draft,
    ):
        files = {name: [open_draft(f"{name}.{end}") for end in endings] for name in sizes}
        written = dict.fromkeys(sizes, 0)
        for name, derivation in derivations:
            lines = [derivation.text(*side) for side in enumerate(by_side)]
            if has_trees:
                lines.append(Realization(derivation.sentence(0, by_side[0]), written[name]).to_conllu()[:-1])
            if has_target:
                lines.append(" ".join(f"{i}-{j}" for i, j in derivation.alignment(0, 1, *by_side[:2])))
            for file, line in zip(files[name], lines):
                file.write(f"{line}\n".encode())
            written[name] += 1
    return written


def _derivations(
    grammar: Grammar, n: int | None, seed: int, depth: int | None, unique: bool, split: str | None
) -> tuple[dict[str, int], Iterator[tuple[str, Derivation]]]:
    if n is None:
        derivations, total = grammar.enumerate(depth), int(grammar.count(depth))
    else:
        derivations, total = grammar.sample(n, seed=seed, depth=depth, unique=unique), n
    if not split:
        return {"corpus": total}, (("corpus", derivation) for derivation in derivations)
    sizes = split_sizes(split, total)
    if n is None or unique:
        return sizes, by_position(derivations, sizes, seed)
    return sizes, by_text(grammar.sample(seed=seed, depth=depth), sizes, seed)
