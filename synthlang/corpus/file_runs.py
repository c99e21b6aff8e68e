"""`transform` and `parse` over the files that a user names: one to a file, or several to a folder."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from synthlang import registry
from synthlang.corpus.formats import View, format_for, view_of
from synthlang.corpus.formats.jsonl import with_arguments
from synthlang.corpus.formats.text import continued_source, text
from synthlang.corpus.inputs import input_files
from synthlang.corpus.kinds import is_binary, kind_of_name
from synthlang.corpus.records import FORMATS, RecordFile
from synthlang.corpus.records.joining import SameRecord
from synthlang.corpus.rendering import Progress, transform_source
from synthlang.corpus.saved_parses import parse_file, parse_key
from synthlang.corpus.shards import Shard, rereadable
from synthlang.corpus.source import Fields, Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.errors import SettingError, SynthlangError, SynthlangWarning
from synthlang.files.bundled import MARKUPS
from synthlang.files.compression import SUFFIXES, content_suffix
from synthlang.files.digests import file_digest
from synthlang.files.fields import converted
from synthlang.files.folders import OutputFolder
from synthlang.files.json_files import read_json, write_json
from synthlang.files.reading import PathLike, read_text
from synthlang.files.writing import Output, Outputs
from synthlang.language.definition import Language, as_language
from synthlang.parsers import ParserSettings
from synthlang.reads import files_read, watching_reads
from synthlang.realization.passage import Passage
from synthlang.trees.sentence import Sentence

_DONE, _DONE_FORMAT = "unfinished.json", "synthlang parsed files"
_SIGNATURE = ".synthlang-signature"
_DEFAULT_PARSER, _DEFAULT_WORKERS, _WHOLE = ParserSettings(), Workers(), Shard()
_TELLING_SHARD = 1000


@dataclass(frozen=True)
class Inputs:
    """Files or folders, and how to read them."""

    paths: Sequence[PathLike]
    kind: str | None = None
    on_error: str = "stop"
    parser: ParserSettings = _DEFAULT_PARSER
    field: Fields = None
    header: bool = False
    delimiter: str | None = None

    def source(self, path: PathLike, shown_as: PathLike | None = None) -> Source:
        source = self._open(path, shown_as)
        if not source.is_raw and self.parser.options_for_raw_text and not self._has_raw_text:
            self.parser.refuse_for_parsed(source.file.name)
        return source

    @cached_property
    def _has_raw_text(self) -> bool:
        """Is one of the files raw? A pipe is not asked, since it can be read only once."""
        return any(self._open(file).is_raw for file in self._files() if file.is_file())

    def _files(self) -> Iterator[Path]:
        return chain.from_iterable(input_files([path]).values() for path in self.paths)

    def _open(self, path: PathLike, shown_as: PathLike | None = None) -> Source:
        return Source(
            path, self.kind, self.on_error, self.parser, shown_as, self.field, self.header, self.delimiter
        )

    def sentences(self) -> Iterator[Sentence]:
        return (sentence for file in self._files() for sentence in self.source(file).sentences())

    def for_folder(self, output: PathLike) -> dict[str, Path] | None:
        """The files by their names in the output, or None if that is one file."""
        is_several = len(self.paths) > 1 or os.path.isdir(self.paths[0])
        if not is_several and not (os.path.isdir(output) or os.fspath(output).endswith(("/", os.sep))):
            return None
        if output == "-" or "-" in self.paths:
            raise SettingError(
                "Several files go to a folder, and a folder needs named files. Pass both, with -o DIR."
            )
        for path in self.paths:
            if os.path.isdir(path) and Path(output).resolve().is_relative_to(Path(path).resolve()):
                raise SettingError(f"{output} is inside the input {path}, so a second run would read it.")
        return {name.removesuffix(".zip"): path for name, path in input_files(self.paths).items()}


def _warn(message: str) -> None:
    warnings.warn(message, SynthlangWarning, stacklevel=1)


@dataclass
class Transform:
    """`records` is the Parquet file that a saved parse came from."""

    inputs: Inputs
    language: Language
    to: str | None = None
    arguments: bool = False
    records: PathLike | None = None
    workers: Workers = _DEFAULT_WORKERS
    shard: Shard = _WHOLE
    progress: Progress | None = None
    warn: Callable[[str], None] = _warn

    def __post_init__(self) -> None:
        self.language = self.inputs.parser.suited(self.language)
        # Once raw text is met, the parser's is added.
        self.signature = self.language.signature

    def run(self, output: PathLike, alignments: PathLike | None = None) -> Tally:
        """All outputs appear, or none."""
        # From Python, these may have been read before the run began.
        markups = set(self.inputs.parser.markup).difference(MARKUPS.names(), ["none"])
        others = [*self.language.files, *markups, *files_read().values(), *filter(None, [self.records])]
        if (files := self.inputs.for_folder(output)) is None:
            path, names = self.inputs.paths[0], [output, *filter(None, [alignments])]
            # A shard must count the input before it can find its part.
            opening = rereadable(path, *names) if self.shard.of > 1 else nullcontext(path)
            with opening as file, Outputs([file, *others]) as outputs:
                source = self.inputs.source(file, path)
                return self._judged(self._one(source, list(map(outputs.open, names))), source.file.name)
        if alignments and Path(alignments).resolve() == Path(output).resolve():
            raise SettingError(
                "The alignments take the inputs' names too, so give them a folder of their own."
            )
        total = Tally()
        with ExitStack() as stack:
            openers = []
            for home in filter(None, (output, alignments)):
                folder = OutputFolder(home, "transform", inputs=[*files.values(), *others])
                self._refuse_mixing(stack.enter_context(folder), files)
                openers.append(stack.enter_context(folder.writing([*files, _SIGNATURE], outdated=())))
                openers[-1](_SIGNATURE).write_lines([self.language.signature])
            for name, path in files.items():
                drafts = [open_draft(name) for open_draft in openers]
                total += self._one(self.inputs.source(path), drafts)
                for draft in drafts:
                    draft.finish()
            return self._judged(total, ", ".join(map(str, self.inputs.paths[:3])))

    def _refuse_mixing(self, folder: OutputFolder, names: Iterable[str]) -> None:
        """A folder holds one language, so an earlier run's files may stay only if they are in this one."""
        left = sorted(folder.own.difference(names, [_SIGNATURE]))
        earlier = read_text(folder.path / _SIGNATURE).strip() if _SIGNATURE in folder.own else "unknown"
        if left and earlier != self.language.signature:
            raise SynthlangError(
                f"{folder.path} holds files in another language ({earlier}), which this run would leave.\n"
                f"There are {len(left):,}, such as {left[0]}. Delete them, or write to another folder."
            )

    def _judged(self, tally: Tally, name: str) -> Tally:
        # A small shard may lack what its corpus has.
        if self.shard.of == 1 or tally.sentences >= _TELLING_SHARD:
            tally.survey.judge([self.language], name)
        if tally.arguments_marked and self.language.core.lang != "en":
            self.warn(
                f"The native case of {self.language.lang!r} remains on pronouns, articles and adjectives."
            )
        return tally

    def _one(self, source: Source, outputs: list[Output]) -> Tally:
        form = self._format(source, outputs[0].name)
        original = None
        if isinstance(form, SameRecord) and is_binary(source.record_kind):
            original = self._original(source)
        if self.records and (source.is_raw or not original):
            raise SettingError("--records is only for writing Parquet from its saved parse.")
        targets = list(zip(outputs, [form, _alignment_of_text if form is text else Passage.to_pharaoh]))
        tally = transform_source(
            source, targets, self.language, self.workers, self.shard, self.progress, original
        )
        has_parsed = source.is_raw and tally.sentences > tally.passed_through.total()
        if has_parsed and self.signature == self.language.signature:
            # Before the output appears, since this reads the models that only workers have loaded.
            self.signature += f"|{self.inputs.parser.signature}"
        return tally

    def _original(self, source: Source) -> RecordFile:
        """Give the binary file whose rows are written again."""
        if source.is_raw:
            return source.record_file()
        if not self.records:
            raise SettingError(
                f"{source.file.name} is a parse of {FORMATS[str(source.record_kind)].title}. "
                "Name that file with --records, or choose a format with --to."
            )
        return Source(self.records, source.record_kind, field=source.fields).record_file()

    def _format(self, source: Source, name: str) -> View:
        to, named = self.to or format_for(name), kind_of_name(name)
        # Text that is decoded from pieces may not encode to them again, so it must be asked for.
        has_pieces = self.language.subwords is not None
        wants_text_records = has_pieces and self.to == "text" and named == source.record_kind
        keeps_records = source.record_kind and (
            wants_text_records or (not self.to and to in ("text", "jsonl"))
        )
        if self.arguments and (to != "jsonl" or keeps_records):
            raise SettingError("--arguments needs JSON Lines: add --to jsonl.")
        if not keeps_records:
            if source.has_several_texts and to != "conllu":
                raise SettingError(
                    f"A record has several texts, and a line of {to} holds one. Keep the records."
                )
            if named and is_binary(named) and not self.to:
                title = FORMATS[named].title
                raise SettingError(f"{name} is named as {title}, which is written only from {title}.")
            to = "ids" if has_pieces and not self.to and to == "text" else to
            return with_arguments if self.arguments else view_of(registry.formats[to])
        is_same_name = content_suffix(name) == content_suffix(source.file.name)
        if named not in (None, source.record_kind) and not is_same_name:
            raise SettingError(
                f"The records are {source.record_kind} and stay so, but {name} is named as {named}."
            )
        return SameRecord(has_pieces and not self.to)


def _alignment_of_text(passage: Passage) -> str:
    """A CHAT tier of several lines has all its links on the first."""
    return passage.to_pharaoh() + "\n" * continued_source(passage).count("\n")


@watching_reads()
def transform_file(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    language: Language | PathLike,
    *,
    field: str | int | Sequence[str | int] | None = None,
    header: bool = False,
    delimiter: str | None = None,
    kind: str | None = None,
    to: str | None = None,
    alignments: PathLike | None = None,
    records: PathLike | None = None,
    on_error: str = "stop",
    workers: int | None = None,
    parser: str = "stanza",
    **parsing: Any,
) -> str:
    """Read whole files, put them into a language, and write the result.

    Line N of the output belongs to line N of the input. The output appears only if the whole run succeeds.

    Args:
        paths: A file, several files or a folder, which may be compressed.
        output: The file to write, or the folder if there are several inputs.
        language: A `Language`, the name of a bundled language, or the path of a language file.
        field: In a file of records, the name of the field that holds the text, or the number of its column
            from 1, or a list of those. By default it is the field `text`.
        header: Whether a table's first row is a header. It always is if `field` has a name.
        delimiter: What parts the cells of a CSV file, if its content leaves a doubt.
        kind: The input format, which is `conllu`, `text`, `jsonl`, `csv`, `tsv` or `parquet`. By default the
            file's name and content decide.
        to: The output format, which is `text`, `conllu`, `jsonl`, `ids` or one that you registered. By
            default records stay records, and other input follows the extension of `output` or else becomes
            text. A language with a tokenizer writes ids in place of text.
        alignments: Where to write word alignments too, as `i-j` pairs in the Pharaoh format.
        records: The Parquet file that a saved parse came from. It is needed to write those records again.
        on_error: With `stop`, a broken sentence raises `InputError`. With `keep`, it stays in its place and
            passes through every language unchanged.
        workers: The number of processes. By default a large input gets every core.
        parser: The parser for raw text, which is `stanza`, `spacy`, `none` or one that you registered.
        **parsing: The other options of `parse`, such as `model_dir` or `split_sentences`.

    Returns:
        The language's signature, followed by the parser's if any text was parsed.
    """
    language = as_language(language)
    settings = converted({"name": parser, "lang": language.lang, **parsing}, ParserSettings)
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    job = Transform(
        Inputs(listed, kind, on_error, settings, field, header, delimiter),
        language,
        to,
        False,
        records,
        Workers(workers),
    )
    job.run(output, alignments)
    return job.signature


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
