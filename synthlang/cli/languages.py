import click

from synthlang.files.bundled import LANGUAGES

# With the default seed, the random languages happen to draw the source's own order.
EXAMPLE_SEED = 2


@click.command("languages")
def command() -> None:
    """List the bundled languages, each with an example."""
    from synthlang.corpus.api import read
    from synthlang.display.terminal import coloured
    from synthlang.language.definition import Language
    from synthlang.language.file_format import open_language

    sentence = next(read(LANGUAGES.path / "example.conllu"))
    for name in LANGUAGES.names():
        click.echo(f"{click.style(name, bold=True)}: {open_language(name).get('description', str)}")
        # An example over subwords would have to download their tokenizer.
        language = Language.load(name, seed=EXAMPLE_SEED)
        click.echo(f"    {'(use --to ids)' if language.subwords else coloured(language.apply(sentence, 0))}")
