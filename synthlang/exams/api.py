"""Writing an exam."""

import re
import warnings
from collections.abc import Callable, Iterable

from synthlang.corpus.api import transform
from synthlang.errors import InputError, SettingError, SynthlangWarning
from synthlang.exams.choosing import Examples, chosen_items
from synthlang.exams.dictionary import as_tsv, dictionary
from synthlang.exams.sampling import blemishes, is_lower_case, sample
from synthlang.exams.sketch import Sketch, source_text
from synthlang.exams.tracing import Trace, traced
from synthlang.files.fields import Count, Positive, blaming, converted
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike
from synthlang.language.definition import Language, as_language
from synthlang.realization.colouring import glossed
from synthlang.realization.passage import join
from synthlang.realization.tree import Realization, json_line

ITEMS_VERSION = 1
_SAMPLE = 1000
_COMMENT = re.compile(r"^#(?! text = ).*\n", re.MULTILINE)


def describe(
    sentences: Iterable[object],
    language: Language | PathLike,
    output: PathLike,
    *,
    items: int = 100,
    words: int = 1000,
    on_error: str = "stop",
) -> dict[str, int]:
    """Write a language as an exam: `grammar.md`, `dictionary.tsv`, `items.jsonl` and `items.conllu`.

    Items are complete sentences of 6 to 15 tokens with no URL or marked typo, and a warning says if the
    corpus has too few. The grammar's tables show what occurs in a sample of 1,000 sentences or more, which
    includes the items, so a rare form may be missing. A rule of your own is described by the first paragraph
    of its docstring. The dictionary is sorted by gloss, with no digits or symbols that stay as they are, and
    a cell that a spreadsheet would run as a formula has a `'` before it.

    Args:
        sentences: The result of `read` or `parse`, or whatever else `transform` takes.
        language: A `Language`, the name of a bundled language, or the path of a language file.
        output: The folder to write to.
        items: How many sentences to set for translation. At most half of the corpus is set.
        words: The dictionary has every stem of the items and examples, and common others up to this many.
        on_error: With `stop`, a sentence for which the parser gave no tree raises `InputError`. With `keep`,
            it is left out.

    Returns:
        The numbers of `rules`, `examples`, dictionary `entries` and `items`.
    """
    with blaming("items"):
        items = converted(items, Positive)
    with blaming("words"):
        words = converted(words, Count)
    return write_exam(sentences, as_language(language), output, items, words, on_error)


def write_exam(
    sentences: Iterable[object],
    language: Language,
    output: PathLike,
    items: int,
    words: int,
    on_error: str,
    inputs: Iterable[PathLike] = (),
    progress: Callable[[int, float | None], None] | None = None,
) -> dict[str, int]:
    if language.subwords and language.counts_positions:
        raise SettingError(
            "This language moves subwords, so it has no words to gloss. Leave out the tokenizer."
        )

    def outs() -> Iterable[Realization]:
        for line in join(transform(sentences, language, on_error=on_error)):
            yield from line.sentences
            if progress:
                progress(1, None)

    size = max(_SAMPLE, 2 * items, words)
    traces = [traced(out, language) for out in sample(outs(), size, language.seed)]
    if len(traces) < 2:
        cause = "it has fewer than two different sentences, so none is left for examples"
        raise InputError("The input", None, cause)
    chosen = chosen_items(traces, items)
    sketch = Sketch(language, traces, chosen, Examples(traces, chosen))
    grammar = sketch.text()
    entries = dictionary(traces, [*chosen, *sketch.examples.used], words, sketch.numbers)
    files = {
        "grammar.md": grammar,
        "dictionary.tsv": as_tsv(entries),
        "items.jsonl": "".join(f"{_record(number, item.out)}\n" for number, item in enumerate(chosen, 1)),
        "items.conllu": "".join(_block(number, item.out) for number, item in enumerate(chosen, 1)),
    }
    with OutputFolder(output, "describe", [*inputs, *language.files]) as folder:
        folder.write({name: text.encode() for name, text in files.items()})
    _warn_of_shortfall(chosen, items, traces)
    examples = len(set(sketch.examples.used))
    return {"rules": len(sketch.numbers), "examples": examples, "entries": len(entries), "items": len(chosen)}


def _record(number: int, out: Realization) -> str:
    gloss = " ".join(gloss for _, gloss in glossed(out))
    return json_line(
        {
            "version": ITEMS_VERSION,
            "id": number,
            "source": source_text(out),
            "target": out.text,
            "gloss": gloss,
        }
    )


def _block(number: int, out: Realization) -> str:
    """The source's comments tie a sentence to a line or document that is left behind."""
    return f"# sent_id = {number}\n{_COMMENT.sub('', out.to_conllu())}"


def _warn_of_shortfall(chosen: list[Trace], wanted: int, traces: list[Trace]) -> None:
    complaints = []
    if len(chosen) < wanted:
        complaints.append(f"The corpus gives only {len(chosen):,} items, since half is kept for examples.")
    has_capitals = any(form != form.lower() for trace in traces for form in trace.out.source.forms)
    sources = (item.out.source for item in chosen)
    if odd := sum(blemishes(each) > (not has_capitals and is_lower_case(each)) for each in sources):
        complaints.append(
            f"The corpus has too few ordinary sentences, so {odd:,} of the items are long, short, incomplete "
            "or oddly spelt."
        )
    for complaint in complaints:
        warnings.warn(complaint, SynthlangWarning, stacklevel=1)
