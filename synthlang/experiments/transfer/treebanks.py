"""The source's treebanks as a grid trains on them: in a language, and without what it is tested on."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from synthlang.corpus.source import Source
from synthlang.errors import InputError
from synthlang.families.splitting.repeats import text_key
from synthlang.language.definition import Language
from synthlang.trees.context import placed


def repeated_lines(splits: Mapping[str, Path]) -> dict[str, set[int]]:
    """The lines of `dev` that `test` has too, and those of `train` that either has."""
    taken: set[int] = set()
    found = {}
    for split in ("test", "dev", "train"):
        lines = groupby(placed(Source(splits[split], "conllu").sentences()), itemgetter(0))
        keys = [text_key(sentence for _, sentence in line) for _, line in lines]
        found[split] = {line for line, key in enumerate(keys) if key in taken}
        if keys and len(found[split]) == len(keys):
            cause = f"all the sentences of {split!r} are in a later split too"
            raise InputError(str(splits[split]), None, cause, 'To allow that, say duplicates = "keep".')
        taken.update(keys)
    return found


def rewritten(path: Path, language: Language | None, omitted: Collection[int]) -> Iterator[str]:
    """Each sentence that stays, as CoNLL-U. With no language it is as it was written."""
    blocks, sentences = Source(path, "conllu").records(), Source(path, "conllu").sentences()
    for index, (block, (line, sentence)) in enumerate(zip(blocks, placed(sentences), strict=True)):
        if line not in omitted:
            text = language.apply(sentence, index).to_conllu() if language else block.data.decode()
            yield text.rstrip("\n") + "\n"
