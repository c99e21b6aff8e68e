"""Raw text to CoNLL-U files, in a way that survives being killed."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO

from synthlang.corpus import migrations
from synthlang.corpus.chunks import Chunk
from synthlang.corpus.inputs import Inputs
from synthlang.corpus.kinds import kind_of_name
from synthlang.corpus.rendering import Progress
from synthlang.corpus.shards import Shard, rereadable
from synthlang.corpus.source import Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.errors import SynthlangError
from synthlang.files.compression import SUFFIXES, content_suffix
from synthlang.files.digests import file_digest
from synthlang.files.folders import OutputFolder
from synthlang.files.json_files import read_json, write_json
from synthlang.files.reading import PathLike
from synthlang.files.writing import Outputs, cannot_write, is_stream
from synthlang.parsers.text.lines import block_of
from synthlang.trees.blocks import PARSE_VERSION
from synthlang.trees.context import context_of

_FORMAT, _VERSION = "synthlang parse checkpoint", 2
_DONE, _DONE_FORMAT = "unfinished.json", "synthlang parsed files"
_RECORD, _BLOCKS = "checkpoint.json", "blocks.conllu"


def _parse_chunk(chunk: Chunk) -> tuple[bytes, Tally]:
    lines = list(chunk.lines())
    # A checkpoint counts lines, however many sentences they hold.
    tally = Tally(sentences=len(lines))
    data = bytearray()
    if not chunk.first_index:
        version = PARSE_VERSION if context_of(lines[0][0]).parts else 1
        data += f"# global.synthlang = {version}\n".encode()
    for sentence in chain.from_iterable(lines):
        data += block_of(sentence).encode()
        tally.passed_through.update(filter(None, [sentence.unparsed]))
    return bytes(data), tally


class _Checkpoint:
    """The blocks parsed so far, and a record of how many of their bytes are known to be whole."""

    def __init__(self, folder: Path, settings: Mapping[str, object], blocks: IO[bytes]) -> None:
        self._record, self._settings, self.blocks = folder / _RECORD, settings, blocks
        self.tally, size = Tally(), 0
        if self._record.exists():
            saved = read_json(self._record, _FORMAT, _VERSION)
            earlier = migrations.checkpoint_settings(saved["version"], saved["settings"], settings)
            if changed := [key for key in {**settings, **earlier} if earlier.get(key) != settings.get(key)]:
                raise SynthlangError(
                    f"{folder} holds an unfinished parse, but the {' and the '.join(changed)} changed.\n"
                    "Go back to the earlier command to resume it, or pass --restart to discard it."
                    + migrations.checkpoint_advice(saved["version"])
                )
            if saved["bytes"] <= os.fstat(blocks.fileno()).st_size:
                self.tally.sentences, size = saved["lines"], saved["bytes"]
                self.tally.passed_through.update(saved["unparsed"])
        blocks.truncate(size)

    def add(self, data: bytes, tally: Tally) -> None:
        try:
            while data:
                data = data[self.blocks.write(data) :]
            os.fsync(self.blocks.fileno())
        except OSError as error:
            failure = cannot_write(self._record.parent, error)
            raise SynthlangError(f"{failure}\nThe same command will resume.") from None
        self.tally += tally
        size = os.fstat(self.blocks.fileno()).st_size
        done = {"lines": self.tally.sentences, "bytes": size, "unparsed": self.tally.passed_through}
        write_json(self._record, {"format": _FORMAT, "version": _VERSION, "settings": self._settings, **done})


@contextmanager
def _checkpoint(output: Path, settings: Mapping[str, object], restart: bool) -> Iterator[_Checkpoint]:
    path = output.with_name(f"{output.name}.unfinished")
    with OutputFolder(path, "parse") as folder:
        folder.claim([_RECORD, _BLOCKS])
        if restart:
            folder.remove([_RECORD])
        with open(path / _BLOCKS, "a+b", buffering=0) as blocks:
            yield _Checkpoint(path, settings, blocks)
        folder.remove([_RECORD])
        folder.remove(folder.own)
    with suppress(OSError):
        path.rmdir()


def parse_key(source: Source, shard: Shard) -> Mapping[str, object]:
    """All that decides the parse."""
    record = {"format": source.kind, "field": source.field} if source.record_kind else {}
    table = {"header": source.has_header, "delimiter": source.delimiter}
    return {
        "input": file_digest(source.file.path),
        "shard": list(shard),
        **source.parser.fingerprint(),
        **record,
        **{key: value for key, value in table.items() if value},
    }


def parse_file(
    source: Source,
    output: PathLike,
    workers: Workers,
    shard: Shard,
    restart: bool = False,
    progress: Progress | None = None,
    is_state: bool = True,
) -> tuple[Tally, int]:
    """Gives the whole file's tally, and the number of lines that an earlier run had already parsed.

    `is_state` is as in `Outputs`: a folder's own parse may have been read, and found damaged.
    """
    outputs = Outputs([source.file.path], is_state)
    if not source.is_raw:
        raise SynthlangError(f"{source.file.name} is already CoNLL-U. If it is text, pass --from text.")
    span = source.span(shard)

    def parsed(done: int) -> Iterator[tuple[bytes, Tally]]:
        with closing(workers.map(_parse_chunk, source.chunks(workers.chunk_size, span[done:]))) as results:
            left = len(span) - done
            for data, tally in results:
                yield data, tally
                left -= tally.sentences
                if progress:
                    progress(tally.sentences, 1 - left / (len(span) - done))

    if is_stream(output):
        total = Tally()
        with outputs:
            file = outputs.open(output)
            for data, tally in parsed(0):
                file.write(data)
                total += tally
        return total, 0

    key = parse_key(source, shard)
    # The key has read the models, so this need not wait for the parse to end.
    outputs.refuse_input(output)
    with _checkpoint(Path(output), key, restart) as checkpoint:
        resumed_at = checkpoint.tally.sentences
        for data, tally in parsed(resumed_at):
            checkpoint.add(data, tally)
        checkpoint.blocks.seek(0)
        with outputs:
            file = outputs.open(output)
            while data := checkpoint.blocks.read(1 << 20):
                file.write(data)
    return checkpoint.tally, resumed_at


def parse_inputs(
    inputs: Inputs, output: PathLike, workers: Workers, shard: Shard, restart: bool, progress: Progress | None
) -> tuple[Tally, int]:
    """Gives the tally, and the number of lines that an earlier run had already parsed."""
    if (files := inputs.for_folder(output)) is None:
        with rereadable(inputs.paths[0], output) as file:
            source = inputs.source(file, inputs.paths[0])
            return parse_file(source, output, workers, shard, restart, progress, is_state=False)
    names = {_parse_name(name): path for name, path in files.items()}
    if len(names) < len(files):
        raise SynthlangError(
            "Two inputs differ only in their extensions, so their parses would share a name."
        )
    total, resumed = Tally(), 0
    with OutputFolder(output, "parse-files", inputs=files.values()) as folder:
        folder.claim([*names, _DONE])
        record = folder.path / _DONE
        done = read_json(record, _DONE_FORMAT, 1).get("files", {}) if record.exists() and not restart else {}
        for name, path in names.items():
            source, target = inputs.source(path), folder.path / name
            key, earlier = parse_key(source, shard), done.get(name, {})
            if (
                earlier.get("settings") == key
                and target.exists()
                and file_digest(target) == earlier["sha256"]
            ):
                tally, before = Tally(sentences=earlier["lines"]), earlier["lines"]
                tally.passed_through.update(earlier["unparsed"])
            else:
                tally, before = parse_file(source, target, workers, shard, restart, progress)
                counts = {"lines": tally.sentences, "unparsed": tally.passed_through}
                done[name] = {"settings": key, "sha256": file_digest(target), **counts}
                write_json(record, {"format": _DONE_FORMAT, "version": 1, "files": done})
            total += tally
            resumed += before
        folder.remove([_DONE])
    return total, resumed


def _parse_name(name: str) -> str:
    """`a.conllu.gz` for `a.txt.gz`. Any other extension may be a language's, and stays."""
    stem, compression = os.path.splitext(name) if name.lower().endswith(SUFFIXES) else (name, "")
    if kind_of_name(stem) or content_suffix(stem) == ".txt":
        stem = os.path.splitext(stem)[0]
    return f"{stem}.conllu{compression}"
