import json
from dataclasses import replace
from typing import Any, Unpack

import click
from click.core import ParameterSource

from synthlang.cli import options
from synthlang.cli.given import PARSER_KEYS, Given, chosen, inputs_from, parser_from
from synthlang.cli.help_pages import argument

_EXAMPLE = "synthlang check corpus.conllu --language sov --language random+overt"
_PARSER_KEYS = {"parser": "name"} | {key: key for key in ("model_dir", *PARSER_KEYS)}


@click.command("check", epilog=f"Example: {_EXAMPLE}")
@argument(
    "paths",
    "[INPUT...|FAMILY.toml]",
    "The corpus, or a family's or an experiment's file, or a bundled experiment's name. Without it, standard "
    "input is read.",
    nargs=-1,
)
@options.plugin
@options.data
@click.option(
    "--language",
    "names",
    multiple=True,
    metavar="NAME|FILE",
    help="A language to compare. Repeat it for each, with the control first.",
)
@click.option("--controlled/--no-controlled", default=None, help="Set this for every language.")
@click.option(
    "--per-clause", is_flag=True, default=None, help="Draw an order for each clause, in every language."
)
@click.option(
    "--keep-together",
    multiple=True,
    metavar="KEY",
    callback=lambda context, option, keys: keys or None,
    help="Move the BIO spans under this MISC key as one word. Repeat it for several.",
)
@click.option("--seed", type=int, help="The seed of every random choice.  [default: 0]")
@click.option("--tokenizer", metavar="NAME|DIR", help="Also count this Hugging Face tokenizer's pieces.")
@click.option(
    "--gold",
    metavar="TREEBANK",
    help="Parse this treebank's text, and give the share of its sentences that come out in each language "
    "as they do from its own trees.",
)
@options.as_json
@click.option("--fail", is_flag=True, help="Exit with status 1 if there is a confound.")
@options.input_kind
@options.on_error
@options.parser
def command(
    paths: list[str],
    names: list[str],
    data: str | None,
    tokenizer: str | None,
    gold: str | None,
    as_json: bool,
    fail: bool,
    **given: Unpack[Given],
) -> None:
    """Report the confounds in a comparison of languages.

    A confound is whatever differs between the languages besides the feature that you chose.
    """
    from synthlang.corpus.reparsing import reparsed
    from synthlang.display.appendix import appendix
    from synthlang.families.checking import compare, is_family, named_languages, opened_family

    overrides = chosen(given, ("controlled", "per_clause", "keep_together", "seed", "lang"))
    in_family = any(is_family(path, bool(names)) for path in paths)
    if in_family:
        if paths[1:] or given["field"] or given["kind"]:
            raise click.UsageError("A family file names its own source, with its format and field.")
        source, languages = opened_family(
            paths[0], names, overrides, _parser_changes(given), gold is not None, data
        )
        source.keep_broken |= given["on_error"] == "keep"
        sentences, parser = source.sentences(), source.parser
    elif data is not None:
        raise click.UsageError(
            "--data says where the paths in a family's file start, and there is no such file."
        )
    elif not names:
        raise click.UsageError(f"Name the languages, with the control first. For example:\n\n    {_EXAMPLE}")
    else:
        languages = named_languages(names, overrides)
        inputs = inputs_from(paths, given | {"lang": languages[names[0]].lang}, _EXAMPLE)
        languages = {name: inputs.parser.suited(language) for name, language in languages.items()}
        sentences, parser = replace(inputs, shares_parser=gold is not None).sentences(), inputs.parser
    trees = None if gold is None else reparsed(gold, parser)
    report = compare(sentences, languages, tokenizer, in_family, trees)
    click.echo(json.dumps(report, indent=1) if as_json else appendix(report), nl=as_json)
    if fail and (count := len(report["confounds"])):
        raise click.ClickException(f"Found {count} confound{'s' * (count > 1)}.")


def _parser_changes(given: Given) -> dict[str, Any]:
    """Only a flag that was typed replaces what the family says."""
    settings, source_of = parser_from(given), click.get_current_context().get_parameter_source
    typed = (field for key, field in _PARSER_KEYS.items() if source_of(key) is not ParameterSource.DEFAULT)
    return {field: getattr(settings, field) for field in typed}
