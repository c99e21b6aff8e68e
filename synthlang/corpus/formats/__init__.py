"""Output formats. Each is one module here, with a function of a `Passage` in `registry.formats`."""

from collections.abc import Callable

from synthlang import registry
from synthlang.files.compression import content_suffix
from synthlang.files.reading import PathLike
from synthlang.plugins import is_ours
from synthlang.realization.passage import Passage

# Each gives the output of one line, less its final newline.
View = Callable[[Passage], str]
Format = Callable[..., str]


def view_of(form: Format) -> View:
    """Our formats take a whole line. A user's is promised one `Realization` at a time."""
    return form if is_ours(form) else lambda passage: " ".join(map(form, passage.sentences))


def format_for(path: PathLike) -> str:
    """The format that a file's extension names, else text."""
    name = content_suffix(str(path))[1:]
    return "conllu" if name == "conll" else name if name in registry.formats else "text"
