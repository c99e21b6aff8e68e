import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import click

from synthlang.cli import options
from synthlang.cli.given import Given, inputs_from, language_from, workers_from
from synthlang.cli.help_pages import argument

if TYPE_CHECKING:
    from synthlang.corpus.inputs import Inputs
    from synthlang.language.definition import Language
    from synthlang.minimal_pairs.carrying import Carrier
    from synthlang.minimal_pairs.making import PairMaker

_EXAMPLE = "synthlang pairs corpus.conllu --order SOV --case overt -o pairs.jsonl"
_VIOLATIONS = ("case", "verb-marking", "concord", "order", "marker-position", "role-swap")


@click.command("pairs", epilog=f"Example: {_EXAMPLE}")
@argument(
    "path",
    "[INPUT]",
    "The corpus, or with --carry a file of pairs. Without it, standard input is read.",
    required=False,
)
@options.output
@options.plugin
@click.option(
    "--language",
    "names",
    multiple=True,
    metavar="NAME|FILE",
    help="A bundled language or a language file. Repeat it, and give a folder to -o, to get the same "
    "pairs in each language.",
)
@options.language_settings
@click.option(
    "--carry",
    is_flag=True,
    help="Read the pairs of a benchmark such as BLiMP, and put them into the language.",
)
@click.option(
    "--violation",
    "violations",
    multiple=True,
    type=options.choice(*_VIOLATIONS),
    help="What the twin gets wrong. Repeat it for several.  [default: all but role-swap]",
)
@options.input_kind
@options.on_error
@options.parser
@options.workers
@options.quiet
def command(
    path: str | None,
    output: str,
    names: list[str],
    carry: bool,
    violations: list[str],
    quiet: bool,
    **given: Unpack[Given],
) -> None:
    """Write minimal pairs in a language, as JSON Lines.

    Each pair is a sentence and a twin that breaks one rule. A twin is never something that the language
    could say for that meaning. So a shuffled language gives no order pairs, and a language without case
    gives no case pairs. The exception is role-swap, whose twin is the sentence for the reversed meaning.
    """
    from synthlang.files.reading import TextFile
    from synthlang.minimal_pairs.api import carried
    from synthlang.minimal_pairs.carrying import Carrier
    from synthlang.minimal_pairs.making import PairMaker
    from synthlang.minimal_pairs.reading import read_pairs
    from synthlang.minimal_pairs.violations import UNGRAMMATICAL

    each: list[Given] = [given | {"language": name} for name in names or [""]]
    languages = {Path(own["language"] or "").name.removesuffix(".toml"): language_from(own) for own in each}
    if len(languages) < len(each) or len({own["lang"] for own in each}) > 1 or (each[1:] and output == "-"):
        raise click.UsageError("Several languages need different names, one source language, and -o DIR.")
    inputs = inputs_from([path] if path else [], each[0], _EXAMPLE)
    read = [*inputs.paths, *(file for language in languages.values() for file in language.files)]
    if carry:
        if violations or given["field"] or given["kind"] not in (None, "jsonl", "csv", "tsv"):
            raise click.UsageError("--carry reads a file of pairs, and takes no --violation or --field.")
        carrier, name = Carrier(list(languages.values())), TextFile(inputs.paths[0]).name
        pairs, workers = read_pairs(inputs.paths[0]), workers_from(given)
        _write(carried(pairs, name, carrier, inputs.parser, workers), list(languages), output, read)
        summary = _survivors(carrier)
        parser = f"|{inputs.parser.signature}" * (not quiet)
    else:
        # In one order, so that the order of the flags changes no pair.
        languages = dict(sorted(languages.items(), key=lambda item: item[1].signature))
        maker = PairMaker(list(languages.values()), violations or UNGRAMMATICAL)
        _write(_made(maker, inputs, list(languages.values())), list(languages), output, read)
        for reason in maker.reasons() if violations or not maker.counts.total() else ():
            click.echo(f"Warning: {reason}", err=True)
        summary, parser = ", ".join(f"{name}: {count:,} pairs" for name, count in maker.counts.items()), ""
    if not quiet:
        click.echo(
            "\n".join([summary, *(f"Signature: {one.signature}{parser}" for one in languages.values())]),
            err=True,
        )


def _made(maker: "PairMaker", inputs: "Inputs", languages: list["Language"]) -> Iterator[Sequence[object]]:
    from synthlang.trees.context import placed

    for index, sentence in placed(inputs.sentences()):
        yield from maker(sentence, index)
    maker.survey.judge(languages, "The input")


def _survivors(carrier: "Carrier") -> str:
    from synthlang.corpus.tally import reasons
    from synthlang.minimal_pairs.reading import MIN_PAIRS
    from synthlang.realization.colouring import printable

    width = max(map(len, ["UID", *carrier.read]))
    lines = [f"{'UID':{width}}    read    kept  own parse"]
    for uid, count in carrier.read.items():
        kept, own = carrier.kept[uid], carrier.own_parses[uid]
        note = "  too few to score" * (max(own, kept - own) < MIN_PAIRS)
        lines.append(f"{printable(uid):{width}} {count:7,} {kept:7,} {own:10,}{note}")
    total = f"{carrier.kept.total():,} pairs kept, {carrier.dropped.total():,} dropped"
    return "\n".join([*lines, total + reasons(carrier.dropped)])


def _write(
    rows: Iterable[Sequence[object]], names: list[str], output: str, inputs: list[str | os.PathLike[str]]
) -> None:
    from contextlib import ExitStack

    from synthlang.corpus.records.json_lines import dumped
    from synthlang.errors import SynthlangError
    from synthlang.files.folders import OutputFolder
    from synthlang.files.writing import Outputs

    with ExitStack() as stack:
        if names[1:]:
            folder = stack.enter_context(OutputFolder(output, "pairs", inputs=inputs))
            names = [f"{name}.jsonl" for name in names]
            if others := sorted(folder.own.difference(names)):
                raise SynthlangError(
                    f"{output} holds {', '.join(others)} from an earlier run, whose pairs would not match "
                    "these.\nName those languages too, remove their files, or write to another folder."
                )
            files = list(map(stack.enter_context(folder.writing(names)), names))
        else:
            files = [stack.enter_context(Outputs(inputs)).open(output)]
        for row in rows:
            for file, pair in zip(files, row):
                file.write_lines([dumped(pair)])
