"""Annotate or reorder a file, one sentence out for each sentence in."""

from collections.abc import Iterator
from itertools import islice

from synthlang.errors import one_of
from synthlang.files.reading import PathLike
from synthlang.reorder.batches import Words
from synthlang.reorder.inputs import read_input
from synthlang.reorder.loading import load
from synthlang.reorder.vectors import Embeddings
from synthlang.trees.annotating import with_columns
from synthlang.trees.realization import Realization

_POOL_SENTENCES = 5000
_COLUMNS = {"dep": "DEPREL", "upos": "UPOS", "morph": "FEATS"}


def predict(
    folder: PathLike,
    path: PathLike,
    *,
    embeddings: Embeddings | None = None,
    vector_cache: PathLike | None = None,
    device: str = "auto",
) -> Iterator[str]:
    """Each sentence as CoNLL-U, with the model's columns replaced and all else kept."""
    loaded = load(folder, "model", embeddings, device, vector_cache)
    assert loaded.model
    items = read_input(path, tags=loaded.task == "dep")
    while pool := list(islice(items, _POOL_SENTENCES)):
        found = iter(loaded.model.predict([s for _, s in pool if not s.unparsed], loaded.teacher))
        for record, sentence in pool:
            if sentence.unparsed:
                yield record.data.decode() + "\n\n"
                continue
            labels, heads = next(found)
            tree = {"HEAD": list(map(str, heads))} if heads else {}
            yield with_columns(record, {_COLUMNS[loaded.task]: labels, **tree})


def restore(
    folder: PathLike,
    path: PathLike,
    *,
    to: str = "text",
    embeddings: Embeddings | None = None,
    vector_cache: PathLike | None = None,
    device: str = "auto",
) -> Iterator[str]:
    """Each sentence in the teacher's order: a line of text with its newline, or its tree as CoNLL-U."""
    as_trees = one_of("output format", to, ("text", "conllu")) == "conllu"
    teacher = load(folder, "teacher", embeddings, device, vector_cache).teacher
    assert teacher
    outs = (
        Realization(sentence, index) for index, (_, sentence) in enumerate(read_input(path, trees=as_trees))
    )
    while pool := list(islice(outs, _POOL_SENTENCES)):
        usable = [out for out in pool if not out.source.unparsed]
        for out, order in zip(usable, teacher.orders([Words.of(out.source, tagged=True) for out in usable])):
            out.order = order
        yield from (out.to_conllu() if as_trees else out.text + "\n" for out in pool)
