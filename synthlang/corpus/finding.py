"""The sentences that match a pattern, from Python or from the files that a user names."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat

from synthlang.corpus.chunks import Chunk
from synthlang.corpus.inputs import Inputs
from synthlang.corpus.rendering import Progress
from synthlang.corpus.tally import reasons
from synthlang.corpus.workers import Workers
from synthlang.errors import InputError, SettingError, SynthlangWarning
from synthlang.files.reading import PathLike
from synthlang.files.writing import Outputs
from synthlang.language.suitability import not_english
from synthlang.parsers import AssumingEnglish
from synthlang.parsers.text.lines import block_of
from synthlang.realization.colouring import printable
from synthlang.syntax.english import looks_foreign
from synthlang.syntax.patterns import Census, Pattern
from synthlang.trees.blocks import Record
from synthlang.trees.context import placed
from synthlang.trees.convert import as_sentences
from synthlang.trees.labels import FLAT_RELATIONS
from synthlang.trees.offsets import written
from synthlang.trees.sentence import Sentence, Word

_TEXT = re.compile(r"^# ?text ?= ?(.+)$", re.MULTILINE)
# These tie a sentence to the rest of its line, record or file, which is left behind.
_TIES = re.compile(r"^(?:# (?:line_part|text_before|text_after|record) = |#\s*global\.columns\s*=).*\n", re.M)
_OUR_ID = re.compile(r"^# sent_id = (?=\d+(?:-\d+)?$)", re.MULTILINE)
_NEWDOC = re.compile(r"^#\s*newdoc(?![\w-]).*\n", re.MULTILINE)
_SAMPLED_LINES = 300


@dataclass(frozen=True)
class Found:
    """This is a sentence that `find` selected. `transform` takes it as a line of its own.

    Attributes:
        sentence: The `Sentence`.
        index: The place of its line in the corpus, from 0.
    """

    sentence: Sentence
    index: int
    pattern: Pattern = field(repr=False)

    @cached_property
    def matches(self) -> list[dict[str, Word]]:
        """Each way in which the pattern fits, as the `Word` that each of its names stands for."""
        return [
            {name: self.sentence[word] for name, word in match.items() if word >= 0}
            for match in self.pattern.matches(self.sentence)
        ]

    @property
    def text(self) -> str:
        """The sentence as its source wrote it, on one line."""
        given = _TEXT.search(self.sentence.comments)
        own = written(self.sentence)
        # The comment may have had its spaces evened out, and the rows may lack theirs.
        return given[1] if given and given[1].split() != own.split() else " ".join(own.splitlines())

    def to_conllu(self) -> str:
        """Give the sentence as CoNLL-U."""
        return _TIES.sub("", block_of(self.sentence))


@dataclass
class Findings:
    """What a search met. Those of its chunks add up."""

    census: Census
    lines: int = 0
    searched: int = 0
    matching: int = 0
    has_trees: bool = False
    has_phrases: bool = False
    unparsed: Counter[str] = field(default_factory=Counter)
    # The words of the first lines, if they should be English.
    sample: Counter[str] = field(default_factory=Counter)
    # The `# newdoc` of the last document, until one of its sentences is written.
    newdoc: str = ""

    def __iadd__(self, other: "Findings") -> "Findings":
        self.census += other.census
        self.has_trees |= other.has_trees
        self.has_phrases |= other.has_phrases
        self.lines += other.lines
        self.searched += other.searched
        self.matching += other.matching
        self.unparsed += other.unparsed
        self.sample += other.sample
        return self

    def require_english(self, name: str) -> None:
        if looks_foreign(self.sample):
            raise not_english(name)
        self.sample.clear()

    def judge(self, search: "Search", name: str) -> None:
        """A label that never occurs is an error if nothing matched, since it may be the reason."""
        self.require_english(name)
        complaints = self.census.complaints(matched=True)
        if not self.matching:
            if self.has_phrases and not self.has_trees and self.census.complaints(matched=False):
                cause = "it has no trees: every relation is 'dep' or 'root'"
                raise InputError(name, None, cause, "Parse its text with stanza or spacy.")
            if complaints:
                raise InputError(name, None, "no sentence matches", "\n".join(complaints))
            if self.searched and not search.pattern.constructions:
                complaints.append(
                    "No sentence matches. A value must match whole and in its letter case, so write "
                    '/.*ing/ for an ending and /give/i for any case. A list of words is @"FILE".'
                )
            elif self.searched and search.invert:
                complaints.append("No sentence matches, so none is left out.")
        if left := self.unparsed:
            complaints.append(f"Sentences with no tree are left out: {left.total():,}{reasons(left)}.")
        for complaint in complaints:
            warnings.warn(complaint, SynthlangWarning, stacklevel=1)

    def summary(self) -> str:
        return f"{self.matching:,} of {self.searched:,} sentences match"


@dataclass(frozen=True)
class Search:
    """A pure function of a chunk. `to` is `text`, `conllu`, or None to write nothing.

    `file_number` goes before the ids that count lines, so that those of several files differ.
    """

    pattern: Pattern
    invert: bool = False
    assumes_english: bool = False
    to: str | None = None
    for_terminal: bool = False
    file_number: int | None = None

    def __call__(self, chunk: Chunk) -> tuple[bytes, Findings]:
        findings, shown = Findings(Census(self.pattern.labels)), []
        records = chain.from_iterable(chunk.records) if chunk.records and not chunk.scheme else repeat(None)
        for index, line in enumerate(chunk.lines(), chunk.first_index):
            for sentence, record in zip(line, records):
                if self.to == "conllu" and (start := _NEWDOC.search(sentence.comments)):
                    findings.newdoc = start[0]
                if self.selects(sentence, index, findings) and self.to:
                    found = Found(sentence, index, self.pattern)
                    shown.append(
                        self._text(found) if self.to == "text" else self._block(found, record, findings)
                    )
            findings.lines += 1
        return "".join(shown).encode(), findings

    def selects(self, sentence: Sentence, index: int, findings: Findings) -> bool:
        """Without a tree, a sentence cannot be said to have a construction or to lack it."""
        if not sentence.forms:
            return False
        if index < _SAMPLED_LINES and self.assumes_english and self.pattern.constructions:
            findings.sample.update(form.lower() for form in sentence.forms if form.isalpha())
        is_match = self.pattern.found_in(sentence)
        if sentence.unparsed and self.pattern.needs_tree and not is_match:
            findings.unparsed[sentence.unparsed] += 1
            return False
        findings.census.see(sentence)
        if not findings.has_trees:
            findings.has_trees = not FLAT_RELATIONS.issuperset(sentence.relations)
            findings.has_phrases |= len(sentence) > 2
        findings.searched += 1
        findings.matching += is_match
        return is_match != self.invert

    def _text(self, found: Found) -> str:
        if not self.for_terminal:
            return f"{found.text}\n"
        from synthlang.display.terminal import highlighted

        matches = self.pattern.matches(found.sentence)
        return f"{highlighted(found.sentence, matches) or printable(found.text)}\n"

    def _block(self, found: Found, record: Record | None, findings: Findings) -> str:
        """Well-formed rows are copied, since a `Sentence` lacks their enhanced graph."""
        sentence = found.sentence
        if record and not (record.columns or sentence.scheme or sentence.unparsed) and _is_regular(record):
            block = _TIES.sub("", f"{record.data.decode()}\n\n")
        else:
            block = found.to_conllu()
        if not _NEWDOC.search(sentence.comments):
            block = findings.newdoc + block
        findings.newdoc = ""
        if self.file_number:
            block = _OUR_ID.sub(rf"\g<0>{self.file_number}:", block)
        return self.escaped(block)

    def escaped(self, rows: str) -> str:
        return re.sub(r"[^\t\n]+", lambda cell: printable(cell[0]), rows) if self.for_terminal else rows


def _is_regular(record: Record) -> bool:
    return all(row.startswith(b"#") or row.count(b"\t") == 9 for row in record.data.split(b"\n"))


def find(
    pattern: PathLike, sentences: Iterable[object], *, invert: bool = False, lang: str | None = None
) -> Iterator[Found]:
    """Give the sentences that match a pattern, lazily and in order.

    If the pattern needs a tree, a sentence that has none is left out with a warning, also under `invert`.
    A label that never occurs in the sentences gets a warning at the end, or `InputError` if nothing matched.

    In a request, `;` or a new line parts clauses. Several `pattern` blocks are one, and each `without` is
    tried by itself, as a whole. `X.lemma = "be"` tests one feature, `X [Tense]|[Mood]` takes either, `2=`
    tests a relation's subtype, and `>` and `>>` reverse `<` and `<<`. Two words that are compared must both
    have the feature. A column that holds `_` is missing, unless it is the form. Node 0 has no features, comes
    first and heads `root`.

    A form or lemma is one word of the tree, so match `don't` or `pick up` by `text`, or name each word. A `'`
    matches the curly one too. A word list has one entry to a line and ignores letter case, and its path
    starts from the file that names it. A sentence with no tree can match only by its text, id, forms and
    their order.

    In `global`, each of `form`, `lemma`, `upos` and `xpos` is that column joined by spaces. `form` also works
    with the parser `none`, for which `don't` is one form.

    Regular expressions have Python's syntax without lookaround or backreferences, and take time in step with
    the text. In `re"..."`, a backslash goes before the bar of an alternation and the brackets of a group.

    `or`, word lists and the joined columns of `global` are not in Grew. These parts of Grew are refused:
    enhanced and named edges, `$` names, lexicons, `is_projective` and its kin, and other metadata. A request
    may name 40 words. Up to five of them, or two without features, may be joined by no edge or `<`. A search
    that takes two million tries in one sentence is an error.

    Args:
        pattern: A request, the name of a construction, or the path of a `.grew` file.
        sentences: The result of `read` or `parse`, or whatever else `transform` takes.
        invert: Whether to give the sentences that do not match.
        lang: The code of their language. The named constructions are refused for any but English, and
            without it for text that is plainly not English.
    """
    search = Search(Pattern(pattern), invert, assumes_english=not lang)
    search.pattern.require_language(lang or "en")
    return _found(search, as_sentences(sentences))


def _found(search: Search, sentences: Iterator[Sentence]) -> Iterator[Found]:
    findings = Findings(Census(search.pattern.labels))
    for index, sentence in placed(sentences):
        if index == _SAMPLED_LINES:
            findings.require_english("The input")
        if search.selects(sentence, index, findings):
            yield Found(sentence, index, search.pattern)
    findings.judge(search, "The input")


def find_in_files(
    pattern: Pattern,
    inputs: Inputs,
    output: PathLike,
    to: str | None,
    invert: bool,
    workers: Workers,
    progress: Progress | None = None,
) -> Findings:
    """Write the selected sentences of all the inputs to one output. Without `to`, write their number."""
    pattern.require_language(inputs.parser.lang)
    total, files = Findings(Census(pattern.labels)), list(inputs.files())
    with Outputs([*files, *pattern.files]) as outputs:
        out = outputs.open(output)
        search = Search(pattern, invert, isinstance(inputs.parser, AssumingEnglish), to, out.is_terminal)
        for number, file in enumerate(files, 1):
            source, newdoc = inputs.source(file), ""
            if source.is_raw and inputs.parser.name == "none" and pattern.needs_tree:
                raise SettingError(
                    "With the parser 'none', a pattern can test only whole sentences, as in "
                    "global { form=/.* the .*/ }.\nChoose another parser."
                )
            job = replace(search, file_number=number) if len(files) > 1 else search
            with closing(workers.map(job, source.chunks(workers.chunk_size))) as results:
                for data, findings in results:
                    total += findings
                    if total.lines >= _SAMPLED_LINES:
                        total.require_english(source.file.name)
                    # A document may start in one chunk, and have its first selected sentence in a later one.
                    if data and newdoc and not _NEWDOC.search(data.partition(b"\n\n")[0].decode()):
                        out.write(search.escaped(newdoc).encode())
                    newdoc = findings.newdoc or ("" if data else newdoc)
                    out.write(data)
                    out.flush()
                    if progress:
                        progress(findings.lines, source.file.fraction_read if len(files) == 1 else None)
        total.judge(search, source.file.name if len(files) == 1 else "The input")
        if not to:
            out.write_lines([str(total.searched - total.matching if invert else total.matching)])
    return total
