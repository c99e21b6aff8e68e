import click

# With the default seed, the random languages happen to draw the source's own order.
_SEED = 2


@click.command("languages")
def command() -> None:
    """List the bundled languages, each with an example."""
    from synthlang.api import read
    from synthlang.files.bundled import bundled_file, bundled_names
    from synthlang.language import Language
    from synthlang.language_file import open_language
    from synthlang.views.terminal import coloured

    sentence = next(read(bundled_file("languages/example.conllu")))
    for name in bundled_names(".toml", "languages"):
        click.echo(f"{click.style(name, bold=True)}: {open_language(name).require('description', str)}")
        click.echo(f"    {coloured(Language.load(name, seed=_SEED).apply(sentence, 0))}")
