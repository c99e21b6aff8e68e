from pathlib import Path
from typing import Unpack

import click

from synthlang.cli import options
from synthlang.cli.given import Given, workers_from
from synthlang.cli.help_pages import argument
from synthlang.cli.progress import stages


@click.command("build", epilog="Example: synthlang build examples/sample.toml -o family")
@argument(
    "family",
    "FAMILY.toml",
    "The family file, which names the data, languages, seeds and sizes. An experiment's file or bundled "
    "name will do.",
)
@options.directory
@options.data
@click.option(
    "--model-dir", metavar="DIR", help="A folder of Stanza models, in place of the one that the file names."
)
@click.option("--device", help="Where the parser runs, in place of what the file says.")
@click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="NAME|FILE",
    help="Add a language to those in the file. Repeat it for several.",
)
@options.workers
@options.plugin
@options.quiet
def command(
    family: str,
    output: str,
    data: str | None,
    languages: list[str],
    device: str | None,
    quiet: bool,
    **given: Unpack[Given],
) -> None:
    """Build one corpus in several languages, line for line.

    The corpora are called a family, and come from one parse. Each is a folder DIR/LANGUAGE/seedS/TARGET/SIZE.
    A second run redoes only what changed.
    """
    from collections import Counter

    from synthlang.corpus.tally import reasons
    from synthlang.display.terminal import aligned
    from synthlang.families.building import Build
    from synthlang.families.description import Family
    from synthlang.families.training_sets.summary import summary_of

    described = Family.load(family, languages, data).with_parser(given["model_dir"], device)
    build = Build(described, Path(output), workers_from(given), stages(quiet))
    manifest = build.run()
    if not quiet:
        source = described.source_of("train")
        unit = "records" if source.has_records else "lines"
        options.report_sizes(manifest["counts"], unit)
        if manifest["training"]:
            click.echo(aligned(summary_of(manifest)), err=True)
        for name, treatment in manifest["treatments"].items():
            if found := ", ".join(f"{split}: {count:,}" for split, count in treatment["matching"].items()):
                click.echo(f"Matches of {name} in {found}", err=True)
        dropped = sum(map(Counter, manifest["dropped"].values()), Counter[str]())
        omitted = sum(map(Counter, manifest["dropped_sentences"].values()), Counter[str]())
        if omitted:
            click.echo(f"{omitted.total():,} sentences dropped from their lines{reasons(omitted)}", err=True)
        click.echo(
            f"{len(manifest['corpora']):,} corpora, {dropped.total():,} pairs dropped{reasons(dropped)}, "
            f"{build.files_written:,} of {len(manifest['outputs']):,} files written",
            err=True,
        )
