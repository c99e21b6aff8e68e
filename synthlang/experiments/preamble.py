"""What results.md says before its scores: what was run, what was dropped, the confounds and the parser."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, TypedDict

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
from synthlang.training.settings import LoopSettings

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
    parts = [f"**Design.** {crossed}."]
    if cells[0].target:
        parts.append(f"Targets: {listed(cell.target for cell in cells)}.")
    seeds = ", ".join(map(str, dict.fromkeys(cell.seed for cell in cells)))
    return " ".join([*parts, f"Seeds: {seeds}. That makes {counted(len(cells), 'run')}."])


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{ {_entries(value)} }}" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=lambda each: str(getattr(each, "signature", each)))


def _entries(values: Mapping[Any, object]) -> str:
    keys = (key if re.fullmatch(r"[\w-]+", key) else _toml(key) for key in map(str, values))
    return ", ".join(f"{key} = {_toml(value)}" for key, value in zip(keys, values.values()))


def _as_given(title: str, file: Mapping[str, Any], keys: Iterable[str]) -> str:
    """Quote these keys of the experiment's file. A table of tables has a line for each."""
    lines = []
    for key in filter(file.__contains__, keys):
        value = file[key]
        is_nested = isinstance(value, Mapping) and all(isinstance(own, Mapping) for own in value.values())
        entries = {f"{key}.{name}": own for name, own in value.items()} if is_nested else {key: value}
        lines += [f"- {code(f'{name} = {_toml(own)}')}" for name, own in entries.items()]
    return "\n".join([f"**{title}.**\n", *lines]) if lines else ""


def what_was_run(setup: Setup, settings: Mapping[Cell, LoopSettings]) -> list[str]:
    """What the names of the levels stand for, the models with their budgets, and the corpus."""
    file = dict(setup.table.values)
    # A base language that was given by its name alone has since been put in a table.
    if isinstance(base := file.get("language"), Mapping) and list(base) == ["language"]:
        file["language"] = base["language"]
    models = []
    for model in dict.fromkeys(cell.model for cell in settings):
        given = {**file.get("teachers", {}), **file.get("models", {})}.get(model, {})
        budgets = {cell.corpus: _budget(own) for cell, own in settings.items() if cell.model == model}
        budget = "; ".join(f"{own} for {code(corpus)}" for corpus, own in budgets.items())
        if len(alike := set(budgets.values())) == 1:
            [budget] = alike
        models.append(f"- {code(model)}: {code(_toml(given))}. Budget: {budget}.")
    changed = f" The command changed every model's settings: {code(_entries(setup.settings))}."
    paragraphs = [
        _as_given("Levels", file, ("language", "languages", "controlled", "factors", "training")),
        "\n".join([f"**Models.**{changed if setup.settings else ''}\n", *models]),
        _as_given("Corpus", file, ("source", "targets", "splits", "treebanks", "filter", "challenge")),
    ]
    return list(filter(None, paragraphs))


def _budget(settings: LoopSettings) -> str:
    budget = counted(settings.max_steps, "step")
    if epochs := getattr(settings, "epochs", 0):
        budget = f"{epochs:g} epoch{'s' * (epochs != 1)}"
    elif words := getattr(settings, "words", 0):
        budget = counted(words, "source word")
    return budget + ", or less with early stopping" * bool(settings.patience)


def cautions_of(cautions: Sequence[str]) -> list[str]:
    return ["\n".join(["**Caution.**\n", *(f"- {each}" for each in cautions)])] if cautions else []


def data_of(manifest: Manifest, trained_on: Collection[str], held_out: Mapping[str, int]) -> str:
    """`trained_on` are the sizes or training sets that some model has."""
    counts, words = manifest["counts"], manifest["words"]
    splits = {
        f"train {code(name)}" if len(trained_on) > 1 else "train": f"train-{name}" for name in trained_on
    }
    splits |= {"valid": "valid", "test": "test"}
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
    said = [f"**Data.** Lines (source words): {sizes}."]
    said += [
        f"Whole documents made {split} larger than the {counted(wanted, 'line')} asked for."
        for split, wanted in held_out.items()
        if counts[split] > wanted
    ]
    return " ".join([*said, dropped if lost else "Nothing was dropped."])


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
    if len(languages) == 1:
        return "**Confounds.** `check` was not run, since all runs have the same language."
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
        where = "every language" if len(names) == len(languages) else listed(names, 3)
        items.append(
            f"- {description}: {'up to ' * (len(names) > 1)}{found[0]['share']:.1%} of sentences in {where}."
        )
    return items
