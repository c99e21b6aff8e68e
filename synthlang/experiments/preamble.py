"""What results.md says before its scores: the design, what was dropped, the confounds and the parser."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import TypedDict

from synthlang.audit.ledger import Confound, audit
from synthlang.display.escaping import code
from synthlang.errors import SynthlangError, SynthlangWarning
from synthlang.experiments.caching import cached
from synthlang.experiments.cells import Cell, Setup
from synthlang.families.factors import Factor
from synthlang.families.manifest import Manifest
from synthlang.families.sampling import Placed
from synthlang.files.folders import OutputFolder
from synthlang.language.definition import Language

CHECK = "check.json"
# Some 1,000 sentences, which show a confound that is in one of a hundred.
CHECKED_WORDS = 20_000
_MOST_NAMES = 8
OF_TOY_DATA = "**Data.** The toy grammar wrote it. Nothing was dropped or parsed, and `check` was not run."


class _Checked(TypedDict):
    """`failure` says why there was no check."""

    sentences: int
    confounds: list[Confound]
    failure: str


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Iterable[object], most: int = _MOST_NAMES) -> str:
    shown = [code(str(name)) for name in dict.fromkeys(names)]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if shown[most:] else "")


def by_reason(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in Counter(counts).most_common() if count)


def design_of(factors: Sequence[Factor], cells: Sequence[Cell]) -> str:
    crossed = " by ".join(f"{code(factor.name)} ({listed(factor.levels)})" for factor in factors)
    parts = [f"**Design.** {crossed}.", f"Models: {listed(cell.model for cell in cells)}."]
    if cells[0].target:
        parts.append(f"Targets: {listed(cell.target for cell in cells)}.")
    seeds = ", ".join(map(str, dict.fromkeys(cell.seed for cell in cells)))
    return " ".join([*parts, f"Seeds: {seeds}. That makes {counted(len(cells), 'run')}."])


def data_of(manifest: Manifest) -> str:
    counts, words = manifest["counts"], manifest["words"]
    largest = max((name for name in counts if name.startswith("train-")), key=counts.__getitem__)
    splits = {"train": largest, "valid": "valid", "test": "test"}
    sizes = ", ".join(f"{split} {counts[name]:,} ({words[name]:,})" for split, name in splits.items())
    lines, sentences = (
        sum(map(Counter, by_part.values()), Counter[str]())
        for by_part in (manifest["dropped"], manifest["dropped_sentences"])
    )
    lost = []
    if lines:
        lost.append(f"{lines.total():,} of {sum(manifest['read'].values()):,} lines ({by_reason(lines)})")
    if sentences:
        lost.append(f"{counted(sentences.total(), 'sentence')} within lines ({by_reason(sentences)})")
    dropped = f"Dropped from every language alike: {' and '.join(lost)}. `data/lines/` lists them."
    return f"**Data.** Lines (source words): {sizes}. {dropped if lost else 'Nothing was dropped.'}"


def parser_of(manifest: Manifest | None) -> str:
    if not manifest or manifest["parser"] is None:
        return "**Parser.** None was run on the corpus, which came with its trees."
    parser = next(iter(manifest["corpora"].values()))["signature"].rpartition("|parser:")[2]
    return f"**Parser.** {code(parser)}."


def confounds_of(
    setup: Setup,
    key: object,
    sample: Callable[[], Placed],
    languages: Mapping[str, Language],
    controls: Mapping[str, str],
) -> str:
    """Run `check` on a sample of the training source, unless it has been run, and warn of what it finds."""
    over_pieces = [name for name, each in languages.items() if each.subwords and each.counts_positions]
    own = {name: each for name, each in languages.items() if name not in over_pieces}
    against = {name: controls[name] if controls[name] in own else name for name in own}

    def check() -> _Checked:
        with setup.stage(f"Checking {counted(len(own), 'language')}") if setup.stage else nullcontext():
            sentences = [sentence for _, sentence in sample()]
            # The build has judged the whole corpus. A sample may lack what a rule needs, by chance.
            try:
                with warnings.catch_warnings(action="ignore", category=SynthlangWarning):
                    found = audit(sentences, own, against)["confounds"]
            except SynthlangError as error:
                return _Checked(sentences=0, confounds=[], failure=str(error).partition("\n")[0])
        return _Checked(sentences=len(sentences), confounds=found, failure="")

    if not own:
        return "**Confounds.** `check` was not run, since it is about words and the languages move subwords."
    with OutputFolder(setup.directory, "check", wait=True) as folder:
        checked = cached(folder, CHECK, [key, against], _Checked, check)
    if checked["failure"]:
        return f"**Confounds.** `check` could not judge a sample of the corpus: {code(checked['failure'])}"
    items = _items(checked["confounds"], languages)
    opening = f"**Confounds.** In {counted(checked['sentences'], 'training sentence')}, `check` found"
    unchecked = f" It cannot judge {listed(over_pieces)}, where subwords move." if over_pieces else ""
    if not items:
        return f"{opening} none.{unchecked}"
    advice = f"{CHECK} has an example of each, and what closes it."
    if len(languages) == 1:
        advice += " The cells have one language, so these do not set them apart."
    else:
        found = f"The languages differ in more than you chose. {folder.path / advice}"
        warnings.warn("\n".join([found, *items]), SynthlangWarning, stacklevel=1)
    return "\n".join([f"{opening} these.{unchecked} {advice}\n", *items])


def _items(confounds: Iterable[Confound], languages: Collection[str]) -> list[str]:
    """One line for each kind, however many languages have it."""
    kinds: dict[str, list[Confound]] = {}
    for each in sorted(confounds, key=lambda each: -each["share"]):
        kinds.setdefault(each["description"], []).append(each)
    items = []
    for description, found in kinds.items():
        names = dict.fromkeys(each["language"] for each in found)
        where = "every language" if len(names) == len(languages) > 1 else listed(names, 3)
        items.append(
            f"- {description}: {'up to ' * (len(names) > 1)}{found[0]['share']:.1%} of sentences in {where}."
        )
    return items
