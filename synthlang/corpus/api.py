"""The library's verbs over streams of sentences."""

import operator
import os
from collections.abc import Iterable, Iterator
from functools import partial
from io import IOBase
from itertools import chain, count, islice
from typing import Any

from synthlang.corpus.chunks import Chunk, raw_chunks
from synthlang.corpus.records import Row
from synthlang.corpus.rendering import Render
from synthlang.corpus.source import Source
from synthlang.corpus.tally import Tally
from synthlang.corpus.text_rows import text_rows
from synthlang.corpus.workers import Workers
from synthlang.errors import one_of
from synthlang.files.fields import converted
from synthlang.files.reading import PathLike
from synthlang.language import definition
from synthlang.parsers import BATCH_LINES, AssumingEnglish, ParserSettings
from synthlang.realization.passage import Passage, in_lines
from synthlang.trees.convert import (
    as_batch,
    as_sentence,
    as_sentences,
    is_missing,
    looks_like_conllu,
    refuse_table,
)
from synthlang.trees.sentence import Sentence


def read(path: PathLike, *, on_error: str = "stop") -> Iterator[Sentence]:
    """Read the sentences of a CoNLL-U file, one at a time.

    Lemmas, FEATS and XPOS may be missing, and a sentence may have several roots. `# global.columns` may name
    other columns, and spaces may stand for tabs if they give ten columns. Extra blank lines are ignored, even
    between two rows whose ids run on. Comments with no words join the next sentence, unless their `text` is
    empty or that sentence repeats their `sent_id` or `text` key. They are then an empty sentence.

    Labels of UD version 1 and of spaCy's English models, and Penn tags in place of UPOS, are converted to UD
    version 2, which also changes the shape of some trees.

    A sentence is broken if it has a cycle, a bad head or id, a missing column, invalid UTF-8, or a newline in
    a token or comment. One that is kept has its order and capitals, with U+FFFD for invalid bytes. If it is
    unclear whether a blank line ends a sentence, even `keep` raises `InputError`, since later lines could
    slip out of step.

    Args:
        path: The file, which may be compressed.
        on_error: With `stop`, a broken sentence raises `InputError`. With `keep`, it stays in its place and
            passes through every language unchanged.
    """
    return Source(path, "conllu", on_error).sentences()


def parse(
    lines: Iterable[str],
    *,
    lang: str | None = None,
    model_dir: PathLike | None = None,
    device: str = "auto",
    pretokenized: bool = False,
    max_words: int = 300,
    parser: str = "stanza",
    workers: int = 1,
    model: str | None = None,
    split_sentences: bool = True,
    markup: str | Iterable[str] = (),
    protect: str | Iterable[str] = (),
    unwrap: bool | None = None,
) -> Iterator[Sentence]:
    """Parse lines of raw text, and give their sentences lazily.

    A line may give several sentences, and `transform` puts them together again. A blank line or a missing
    value gives one with no words, so that it keeps its place.

    Stanza splits sentences with its own model. spaCy ends one at each stop before a capital, except in an
    abbreviation, and may end one at other punctuation than a comma. `none`, and Stanza with `pretokenized`,
    end one at a stop that no lower-case letter follows or that has a space on both sides, except after an
    initial or a common English title. With any parser, a sentence ends at a stop between a word in lower case
    and a capital, or between a name and a word such as `The`.

    A sentence of more than `max_words` is cut at its strongest mark, as near its middle as can be. From the
    strongest, the marks are stops, semicolons, colons, dashes, commas, and closing quotes and brackets. If it
    has none, or splitting is off, it gets no tree.

    Text looks wrapped if most lines fill one width of 30 to 200 characters and stop in mid-sentence. A file
    is judged by its first 1,000 lines. Any other newline ends a sentence and stays.

    A word that markup has in pieces, such as `3 @.@ 5`, counts as one word. The parser sees straight quotes
    in place of curly ones, and a common noun in place of protected text that is no plain word.

    Args:
        lines: The lines, such as a list of strings, a column of a table or an open file. Open a file with
            `newline="\\n"`, or a lone carriage return will end a line too and the numbers will drift.
        lang: The code of the text's language. Without it, text that is plainly not English is refused.
        model_dir: A folder of Stanza models. If it is given, nothing is downloaded.
        device: Where the parser runs, such as `cpu`, `cuda` or `mps`. `auto` takes a GPU if there is one.
        pretokenized: Whether the text is already split into words by spaces.
        max_words: A sentence with more words than this is cut at its strongest punctuation.
        parser: `stanza`, `spacy`, `none`, or a parser that you registered. `none` only splits the text at
            white space and punctuation, and gives no tags or trees.
        workers: The number of processes that parse.
        model: The name of a spaCy pipeline, or of a Stanza package such as `default_fast`.
        split_sentences: Whether to split each line into sentences, or take it for one.
        markup: Markup to recognise besides that which no prose holds. Each is `europarl`, `childes` or the
            path of a markup file. With `none`, all text is prose.
        protect: One or more regular expressions. Text that matches one stays whole and unchanged.
        unwrap: Whether to join the lines of prose that was wrapped at a fixed width. By default they are
            joined inside an item that looks wrapped, and an open file that does is refused.
    """
    if isinstance(lines, str | os.PathLike):
        raise TypeError("parse takes an iterable of lines, such as a list or an open file, not one string")
    refuse_table(lines)
    given = {
        "name": parser,
        "lang": lang or "en",
        "model_dir": model_dir,
        "device": device,
        "pretokenized": bool(pretokenized),
        "max_words": operator.index(max_words),
        "model": model,
        "split_sentences": split_sentences,
        "markup": markup,
        "protect": protect,
        "unwrap": unwrap,
    }
    settings = converted(given, ParserSettings if lang else AssumingEnglish)
    rows: Iterator[Row] = map(_row, lines, count(1))
    if isinstance(lines, IOBase):
        rows = text_rows((row.data.removesuffix(b"\n") for row in rows), "The text", settings)
    chunks = raw_chunks("The text", rows, settings)
    return chain.from_iterable(Workers(workers).map(_sentences_of, chunks))


def _row(line: object, number: int) -> Row:
    line = "" if is_missing(line) else line
    if not isinstance(line, str):
        raise TypeError(f"Line {number} is {line!r}, and parse takes strings")
    return Row(number, line.lstrip("\ufeff").encode(errors="surrogatepass"))


def _sentences_of(chunk: Chunk) -> list[Sentence]:
    return list(chain.from_iterable(chunk.lines()))


def transform(
    sentences: Any, language: definition.Language | PathLike, *, workers: int = 1, on_error: str = "stop"
) -> Iterator[Any]:
    """Put sentences into a language, lazily and in order, with one result for each line.

    That is a `Realization` for a lone sentence, and a `Passage` for a line that `parse` split into several or
    that has markup around it.

    A sentence's random draws come from its words and its place among the others.

    Args:
        sentences: The result of `read` or `parse`, a Stanza `Document`, a spaCy `Doc`, or their sentences. It
            may also be `conllu.TokenList` objects, or one CoNLL-U string for each sentence. In a list, each
            `Doc` or `Span` must be one sentence, so that result N belongs to item N.
        language: A `Language`, the name of a bundled language, or the path of a language file.
        workers: The number of processes. More than one saves time only if the rules are slow.
        on_error: With `stop`, a sentence for which the parser gave no tree raises `InputError`. With `keep`,
            it passes through unchanged.
    """
    render = _rendering(definition.as_language(language), on_error)
    passages = _transformed(_lines(as_sentences(sentences)), render, Workers(workers))
    return (line.sentences[0] if line.is_one_sentence else line for line in passages)


def _rendering(language: definition.Language, on_error: str) -> Render:
    return Render([language], stops=one_of("on_error", on_error, ("stop", "keep")) == "stop")


def _lines(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    return in_lines(sentences, lambda sentence: sentence)


def _transformed(lines: Iterator[list[Sentence]], render: Render, workers: Workers) -> Iterator[Passage]:
    # In this process, each line is given back before the next is asked for.
    size = 1 if workers.count == 1 else BATCH_LINES
    groups = iter(lambda: list(islice(lines, size)), [])
    chunks = (Chunk("the sentences", index, given=group) for index, group in zip(count(0, size), groups))
    total = Tally()
    results: Iterator[tuple[list[Passage], Tally | None]]
    if workers.count == 1:
        # Counted in place, since adding up a tally for each line would be slow.
        results = ((some, None) for chunk in chunks for (some,) in render.variants(chunk, total))
    else:
        results = workers.map(partial(_passages, render), chunks)
    for passages, tally in results:
        if tally:
            total += tally
        total.survey.judge_start(render.languages, "The input")
        yield from passages
    total.survey.judge(render.languages, "The input")


def _passages(render: Render, chunk: Chunk) -> tuple[list[Passage], Tally]:
    tally = Tally()
    return [line for (passages,) in render.variants(chunk, tally) for line in passages], tally


class Language(definition.Language):
    # The public class. It adds the one method that needs a parser, which the rooms below cannot import.
    __doc__ = definition.Language.__doc__

    def __call__(self, text: Any, index: int | None = None, *, on_error: str = "stop", **parsing: Any) -> Any:
        """Put one text, or a list of them, into this language. Raw text is parsed first.

        Args:
            text: Raw text, a parsed sentence of any kind that `transform` takes, or a list of those. A column
                of pandas, `datasets` or Arrow counts as a list, and a missing value as an empty text.
            index: The place in the corpus, from 0, of the text or of the list's first item. The random
                draws come from it and the words. Without it every item counts as the first, so rows can be
                done in any order.
            on_error: With `stop`, a sentence for which the parser gave no tree raises `InputError`. With
                `keep`, it passes through unchanged.
            **parsing: The options of `parse`, such as `parser` or `model_dir`.

        Returns:
            A `Realization` for a lone sentence, and a `Passage` for a text with several or with markup around
            it. With `split_sentences=True`, `markup` or `protect`, every result is a `Passage`. A list gives
            a list, with one result for each item.
        """
        batch = as_batch(text)
        items = ["" if is_missing(item) else item for item in ([text] if batch is None else batch)]
        raw = {
            at: item for at, item in enumerate(items) if isinstance(item, str) and not looks_like_conllu(item)
        }
        found = dict(zip(raw, _lines(parse(raw.values(), **{"lang": self.lang, **parsing}))))
        lines = [found.get(at) or [as_sentence(item, at)] for at, item in enumerate(items)]
        language = self.without_trees() if raw and parsing.get("parser") == "none" else self
        render, tally = _rendering(language, on_error), Tally()
        if index is None:
            chunks = [Chunk("the text", 0, given=[line]) for line in lines]
        else:
            chunks = [Chunk("the text", operator.index(index), given=lines)]
        passages = [line for chunk in chunks for (some,) in render.variants(chunk, tally) for line in some]
        tally.survey.require_english([language], "The text")
        is_joined = any(parsing.get(key) for key in ("split_sentences", "markup", "protect"))
        outs = [
            passage if is_joined or (at in raw and not passage.is_one_sentence) else passage.sentences[0]
            for at, passage in enumerate(passages)
        ]
        return outs[0] if batch is None else outs
