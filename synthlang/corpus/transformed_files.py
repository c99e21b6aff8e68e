"""`transform` over the files that a user names: one to a file, or several to a folder."""

import os
import warnings
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synthlang import registry
from synthlang.corpus.formats import View, format_for, view_of
from synthlang.corpus.formats.jsonl import with_arguments
from synthlang.corpus.formats.text import continued_source, text
from synthlang.corpus.inputs import Inputs
from synthlang.corpus.kinds import is_binary, kind_of_name
from synthlang.corpus.records import FORMATS, RecordFile
from synthlang.corpus.records.joining import SameRecord
from synthlang.corpus.rendering import Progress, Render
from synthlang.corpus.shards import Shard, rereadable
from synthlang.corpus.source import Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.workers import Workers
from synthlang.errors import SettingError, SynthlangError, SynthlangWarning
from synthlang.files.bundled import MARKUPS
from synthlang.files.compression import content_suffix
from synthlang.files.fields import converted
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike, read_text, split_lines
from synthlang.files.writing import Output, Outputs
from synthlang.language.definition import Language, as_language
from synthlang.parsers import ParserSettings
from synthlang.reads import files_read, watching_reads
from synthlang.realization.passage import Passage

_SIGNATURE = ".synthlang-signature"
_DEFAULT_WORKERS = Workers()
_WHOLE = Shard()
_TELLING_SHARD = 1000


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
        return tally

    def _one(self, source: Source, outputs: list[Output]) -> Tally:
        form = self._format(source, outputs[0].name)
        original = None
        if isinstance(form, SameRecord) and is_binary(source.record_kind):
            original = self._original(source)
        if self.records and (source.is_raw or not original):
            raise SettingError("--records is only for writing Parquet from its saved parse.")
        views = [form, _alignment_of_text if form is text else Passage.to_pharaoh][: len(outputs)]
        span = source.span(self.shard) if self.shard.of > 1 else None
        tally = Tally()
        with closing(self._rendered(source, span, views, outputs[1:], tally)) as pieces:
            if original:
                original.rewrite(split_lines(pieces), outputs[0], span.start if span else 0, span is None)
            else:
                for data in pieces:
                    outputs[0].write(data)
        is_header_alone = not tally.lines and source.heading and (span is None or not source.count())
        if is_header_alone and self.shard.number == 1 and isinstance(form, SameRecord):
            outputs[0].write(source.heading.encode())
        has_parsed = source.is_raw and tally.sentences > tally.passed_through.total()
        if has_parsed and self.signature == self.language.signature:
            # Before the output appears, since this reads the models that only workers have loaded.
            self.signature += f"|{self.inputs.parser.signature}"
        return tally

    def _rendered(
        self, source: Source, span: range | None, views: list[View], others: list[Output], total: Tally
    ) -> Generator[bytes, None, None]:
        """Give each chunk in the first view. Write the other views, and add its tally to `total`."""
        render = Render([self.language], views, stops=not source.keep_broken)
        with closing(self.workers.map(render, source.chunks(self.workers.chunk_size, span))) as results:
            for (first, *rest), tally in results:
                total += tally
                total.survey.judge_start([self.language], source.file.name)
                for output, data in zip(others, rest):
                    output.write(data)
                if self.progress:
                    self.progress(tally.lines, total.lines / len(span) if span else source.file.fraction_read)
                yield first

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

    In a folder, hidden files, a `README`, a `LICENSE` and the like, and what programs leave behind, such as
    `_SUCCESS`, are not read unless you name them.

    A field's name matches in any letter case, unless another matches exactly. In a table, an unquoted `NA`,
    `NULL`, `NaN` or the like is a missing value. The cells of a CSV file may be parted by commas, semicolons,
    tabs or bars. In a TSV file, quotation marks are text unless every one stands where a spreadsheet would
    put it. Parquet cannot come from a pipe. With several fields, the output must be records or CoNLL-U.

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
