"""Raw text to a CoNLL-U file, in a way that survives being killed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from synthlang.corpus.shards import Shard
from synthlang.corpus.source import Chunk, Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.transforming import Progress
from synthlang.corpus.workers import Workers
from synthlang.errors import SynthlangError
from synthlang.files.digests import file_digest
from synthlang.files.reading import PathLike
from synthlang.files.settings import read_json, write_json
from synthlang.files.writing import Outputs, refuse_overwriting
from synthlang.trees.reader import unparsed_reason

_FORMAT, _VERSION = "synthlang parse checkpoint", 1


def _parse_chunk(chunk: Chunk) -> tuple[bytes, Tally]:
    blocks = chunk.parsed()
    tally = Tally(sentences=len(blocks))
    tally.passed_through.update(filter(None, map(unparsed_reason, blocks)))
    return "".join(blocks).encode(), tally


class _Checkpoint:
    """The blocks parsed so far, and a record of how many of their bytes are known to be whole."""

    def __init__(self, folder: Path, settings: dict[str, Any], blocks: IO[bytes]) -> None:
        self._record, self._settings, self.blocks = folder / "checkpoint.json", settings, blocks
        self.tally, size = Tally(), 0
        if self._record.exists():
            saved = read_json(self._record, _FORMAT, _VERSION)
            if changed := [key for key in settings if saved["settings"].get(key) != settings[key]]:
                raise SynthlangError(
                    f"{folder} holds an unfinished parse, but the {' and the '.join(changed)} changed.\n"
                    "Go back to the earlier command to resume it, or pass --restart to discard it."
                )
            if saved["bytes"] <= os.fstat(blocks.fileno()).st_size:
                self.tally.sentences, size = saved["lines"], saved["bytes"]
                self.tally.passed_through.update(saved["unparsed"])
        blocks.truncate(size)

    def add(self, data: bytes, tally: Tally) -> None:
        self.blocks.write(data)
        self.blocks.flush()
        os.fsync(self.blocks.fileno())
        self.tally += tally
        size = os.fstat(self.blocks.fileno()).st_size
        done = {"lines": self.tally.sentences, "bytes": size, "unparsed": self.tally.passed_through}
        write_json(self._record, {"format": _FORMAT, "version": _VERSION, "settings": self._settings, **done})


@contextmanager
def _checkpoint(output: Path, settings: dict[str, Any], restart: bool) -> Iterator[_Checkpoint]:
    folder = output.with_name(f"{output.name}.unfinished")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / "lock", timeout=0), open(folder / "blocks.conllu", "a+b") as blocks:
            if restart:
                (folder / "checkpoint.json").unlink(missing_ok=True)
            yield _Checkpoint(folder, settings, blocks)
            (folder / "checkpoint.json").unlink(missing_ok=True)
    except Timeout:
        raise SynthlangError(f"Another run is writing {output}.") from None
    except OSError as error:
        raise SynthlangError(f"{folder}: {error.strerror}.\nThe same command will resume.") from None
    shutil.rmtree(folder, ignore_errors=True)


def parse_file(
    source: Source,
    output: PathLike,
    workers: Workers,
    shard: Shard,
    restart: bool = False,
    progress: Progress | None = None,
) -> tuple[Tally, int]:
    """Gives the whole file's tally, and the number of lines that an earlier run had already parsed."""
    refuse_overwriting(output, [source.file.path])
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

    if output == "-" or (os.path.exists(output) and not os.path.isfile(output)):
        total = Tally()
        with Outputs() as outputs:
            file = outputs.open(output)
            for data, tally in parsed(0):
                file.write(data)
                total += tally
        return total, 0

    settings = {"input": file_digest(source.file.path), "shard": list(shard), **source.parser.fingerprint()}
    with _checkpoint(Path(output), settings, restart) as checkpoint:
        resumed_at = checkpoint.tally.sentences
        for data, tally in parsed(resumed_at):
            checkpoint.add(data, tally)
        checkpoint.blocks.seek(0)
        with Outputs() as outputs:
            file = outputs.open(output)
            while data := checkpoint.blocks.read(1 << 20):
                file.write(data)
    return checkpoint.tally, resumed_at
