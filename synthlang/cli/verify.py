import click

from synthlang.cli.help_pages import argument


@click.command("verify", epilog="Example: synthlang verify family")
@argument("directory", "DIR", "The folder that build wrote.")
def command(directory: str) -> None:
    """Check a built family against its manifest."""
    from synthlang.families.manifest import read_manifest, verify

    if problems := verify(directory):
        raise click.ClickException("\n  ".join([f"{directory} does not match its manifest.", *problems]))
    click.echo(f"All {len(read_manifest(directory)['outputs']):,} files match the manifest.")
