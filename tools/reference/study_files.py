"""The page of family and experiment files and their folders, from the modules that read and write them."""

from collections.abc import Iterator

from . import api
from .docstrings import Docstring, parsed
from .markdown import code, prose, table

INTRODUCTION = """# Study files

These are the keys of a [family's](../families.md) or an [experiment's](../experiments.md) file, and the
files of their folders. A word in capitals stands for a name that varies."""
SECTIONS = {
    "The family file": "families.description",
    "Sources and targets": "families.parts",
    "Documents": "families.splitting.documents",
    "Languages": "families.named_languages",
    "Factors": "families.crossing",
    "Training sets": "families.training_sets.treatments",
    "The experiment file": "experiments.grid",
    "Controls": "families.controls",
    "Translation": "experiments.translation",
    "Language models": "experiments.language_model",
    "Minimal pairs": "experiments.targeted",
    "Parsers and taggers": "experiments.transfer.description",
    "The family folder": "families.planning",
    "Exports": "families.exporters",
    "The experiment folder": "experiments.running",
    "Pictures": "experiments.plots",
    "Hidden files": "files.folders",
}


def docs() -> dict[str, Docstring]:
    """By heading. The modules are not imported, since some need PyTorch."""
    return {heading: parsed(api.package()[name].docstring.value) for heading, name in SECTIONS.items()}


def page() -> Iterator[str]:
    yield INTRODUCTION
    for heading, doc in docs().items():
        yield f"## {heading}"
        # The first paragraph is the module's job, which is for its maintainers.
        yield from map(prose, doc.paragraphs[1:])
        for header, entries in ((["Key", "Meaning"], doc.keys), (["File", "Contents"], doc.files)):
            rows = ([", ".join(map(code, names.split(", "))), prose(text)] for names, text in entries.items())
            yield table(header, rows)
