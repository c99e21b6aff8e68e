"""Annotate or reorder a file, one sentence out for each sentence in."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice

from synthlang.errors import one_of
from synthlang.files.reading import PathLike
from synthlang.realization.tree import Realization
from synthlang.reorder.batches import Words
from synthlang.reorder.embeddings.vectors import Embeddings
from synthlang.reorder.inputs import read_input
from synthlang.reorder.loading import Loaded, load, require_bag
from synthlang.trees.blocks import COLUMNS, Record
from synthlang.trees.reader import cells_of, is_comment
from synthlang.trees.sentence import Sentence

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
    """Parse or tag a file, and give each sentence lazily as CoNLL-U, with the predicted columns replaced.

    Args:
        folder: The model folder that `reorder.train` wrote.
        path: A CoNLL-U file. A parser needs UPOS tags in it. A tagger also takes text that is split into
            words.
        embeddings: Word vectors in place of those that the model was trained with, such as the aligned `.vec`
            file of the target language.
        vector_cache: A folder in which the vectors of `embeddings="mbert"` are kept for later calls.
        device: Where the model runs, such as `cpu`, `cuda`, `cuda:1` or `mps`. `auto` takes a GPU if there is
            one.
    """
    loaded = load(folder, "model", embeddings, device, vector_cache)
    assert loaded.model
    for pool in _pools(loaded, path, tags=loaded.task == "dep"):
        found = iter(loaded.model.predict([s for _, s in pool if not s.unparsed], loaded.teacher))
        for record, sentence in pool:
            if sentence.unparsed:
                yield record.data.decode() + "\n\n"
                continue
            labels, heads = next(found)
            tree = {"HEAD": list(map(str, heads))} if heads else {}
            yield _with_columns(record, {_COLUMNS[loaded.task]: labels, **tree})


def _with_columns(record: Record, values: Mapping[str, Sequence[str]]) -> str:
    """Replace columns in a block that reads without error. New heads outdate DEPS and empty nodes."""
    columns = record.columns or COLUMNS
    rows = []
    for row, content in enumerate(record.data.decode().split("\n")):
        if not content:
            continue
        if is_comment(content, columns):
            if "global.columns" not in content.partition("=")[0]:
                rows.append(content)
            continue
        cells = dict(zip(COLUMNS, cells_of(content, columns, row)))
        if "HEAD" in values:
            if "." in cells["ID"]:
                continue
            cells["DEPS"] = "_"
        if cells["ID"].isdigit():
            cells |= {column: found[int(cells["ID"]) - 1] for column, found in values.items()}
        rows.append("\t".join(cells.values()))
    return "\n".join(rows) + "\n\n"


def restore(
    folder: PathLike,
    path: PathLike,
    *,
    to: str = "text",
    embeddings: Embeddings | None = None,
    vector_cache: PathLike | None = None,
    device: str = "auto",
) -> Iterator[str]:
    """Put the words of each sentence into the order that a teacher has learnt, lazily.

    Args:
        folder: The model folder that `train_teacher` wrote.
        path: A file of CoNLL-U, or of text that is split into words.
        to: With `text`, each result is one line with its newline. With `conllu`, it is the reordered tree,
            and the input must have trees.
        embeddings: Word vectors in place of those that the model was trained with, such as the aligned `.vec`
            file of the target language.
        vector_cache: A folder in which the vectors of `embeddings="mbert"` are kept for later calls.
        device: Where the model runs, such as `cpu`, `cuda`, `cuda:1` or `mps`. `auto` takes a GPU if there is
            one.
    """
    as_trees = one_of("output format", to, ("text", "conllu")) == "conllu"
    require_bag(folder)
    loaded = load(folder, "teacher", embeddings, device, vector_cache)
    teacher, indices = loaded.teacher, count()
    assert teacher
    for read in _pools(loaded, path, trees=as_trees):
        pool = [Realization(sentence, next(indices)) for _, sentence in read]
        usable = [out for out in pool if not out.source.unparsed]
        for out, order in zip(usable, teacher.orders([Words.of(out.source, tagged=True) for out in usable])):
            out.order = order
        yield from (out.to_conllu() if as_trees else out.text + "\n" for out in pool)


def _pools(loaded: Loaded, path: PathLike, **required: bool) -> Iterator[list[tuple[Record, Sentence]]]:
    items = read_input(path, **required)
    pool = list(islice(items, _POOL_SENTENCES))
    loaded.require_own_language([sentence for _, sentence in pool], path)
    while pool:
        yield pool
        pool = list(islice(items, _POOL_SENTENCES))
