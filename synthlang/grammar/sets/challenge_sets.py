"""Challenge sets, in which only the grammar tells subject from object."""

import json
import math
import re
import sqlite3
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from synthlang.errors import InputError, SynthlangWarning
from synthlang.files.digests import key_of
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike, composed, read_lines
from synthlang.grammar.engine import Grammar
from synthlang.grammar.sets.challenge_records import Record, Translation, main_roles, meaning, record_of
from synthlang.language.definition import Language, as_language
from synthlang.realization.tree import Realization, json_line

_MAX_SENTENCES = 2_000_000
_OWN_GROUP = re.compile(r"all|affirmative|negative|(sg|pl)-(sg|pl)")
_WORD = re.compile(r"\w+['’]?|[^\w\s]")


def challenge(
    directory: PathLike,
    language: Language | PathLike | None = None,
    *,
    grammar: Grammar | PathLike = "challenge",
    vocabulary: PathLike | None = None,
) -> list[Path]:
    """Write a challenge set, in whose sentences only the grammar tells subject from object.

    Args:
        directory: The folder to write to.
        language: A `Language`, the name of a bundled language, or the path of a language file. It applies to
            the first side, which otherwise stays as the grammar gives it.
        grammar: A `Grammar`, the name of a bundled grammar, or the path of a grammar file. Every sentence of
            it is written.
        vocabulary: A table of words to use in place of the grammar's own, or a bundled one. For a `Grammar`
            object, give it to `Grammar.load` instead.

    Returns:
        The paths of a text file for each side, of `challenge.conllu` and of `challenge.jsonl`, in that order.
    """
    language = None if language is None else as_language(language)
    if not isinstance(grammar, Grammar):
        grammar = Grammar.load(grammar, vocabulary=vocabulary)
    elif vocabulary is not None:
        raise TypeError("Give the vocabulary to Grammar.load")
    require_listable(grammar)
    _check_labels(grammar)
    names = [f"challenge.{ending}" for ending in (*grammar.sides, "conllu", "jsonl")]
    inputs = [*grammar.definition.files, *(language.files if language else ())]
    with (
        OutputFolder(directory, "challenge", inputs=inputs) as folder,
        folder.writing(names) as open_draft,
        closing(_Records()) as records,
    ):
        source, *targets, trees, table = map(open_draft, names)
        for index, derivation in enumerate(grammar.enumerate()):
            sentence = derivation.sentence()
            out = language.apply(sentence, index) if language else Realization(sentence, index)
            texts = [derivation.text(side) for side in range(1, len(grammar.sides))]
            # A language works on the tree's words, and so takes contractions apart.
            first = derivation.text() if sentence.ranges and not language else out.text
            for file, text in zip([source, *targets], [first, *texts]):
                file.write(f"{text}\n".encode())
            trees.write(out.to_conllu().encode())

            roles = main_roles(sentence, grammar.definition.name)
            record = record_of(derivation, sentence, roles, index + 1, first)
            if texts:
                Translation(derivation, sentence).add_to(record, roles)
            records.add(record, meaning(sentence, roles))
        table.write_lines(records.with_reverse_lines())
    paths = [Path(directory, name) for name in names]
    if targets and (message := shared_sources(*paths[:2])):
        warnings.warn(message, SynthlangWarning, stacklevel=2)
    return paths


def shared_sources(source: Path, reference: Path) -> str:
    """Say how many lines have a source with several references, if any have."""
    with closing(sqlite3.connect("")) as database, source.open("rb") as ours, reference.open("rb") as theirs:
        database.execute("create table lines (source, target)")
        total = database.executemany("insert into lines values (?, ?)", zip(ours, theirs)).rowcount
        pairs = "select source, count(*) as n from lines group by source, target"
        sources = f"select sum(n) as size, max(n) as best from ({pairs}) group by source having count(*) > 1"
        shared, matchable = database.execute(f"select sum(size), sum(best) from ({sources})").fetchone()
    if not shared:
        return ""
    return (
        f"{shared:,} of {total:,} lines share their source with a line that has another reference, so no "
        f"system can match more than {math.ceil(1000 * matchable / shared) / 10:g}% of those."
    )


def require_listable(grammar: Grammar) -> None:
    if (size := grammar.count()) > _MAX_SENTENCES:
        amount = "infinitely many" if size == math.inf else f"{size:,}" if size < 10**24 else "over 10^24"
        cause = f"it gives {amount} sentences, and a challenge set has at most {_MAX_SENTENCES:,}"
        advice = "A challenge set lists its whole grammar. Use a smaller vocabulary, and no recursive rule."
        raise InputError(grammar.definition.name, None, cause, advice)


def lexical_items(grammar: Grammar) -> list[int]:
    """Give each line a number, which it shares with the lines that have its verb and its two nouns."""
    numbers: dict[tuple[str, ...], int] = {}
    items = []
    for derivation in grammar.enumerate():
        sentence = derivation.sentence()
        roles = main_roles(sentence, grammar.definition.name)
        verb, *nouns = (sentence.lemmas[roles[role]] for role in ("verb", "subject", "object"))
        items.append(numbers.setdefault((verb, *sorted(nouns)), len(numbers)))
    return items


def target_side(grammar: Grammar) -> str:
    """Give the name of the side that a challenge set's references are in."""
    if len(grammar.sides) < 2:
        cause = "it has one side, so its challenge set has no references"
        raise InputError(grammar.definition.name, None, cause, "Give each rule a translation after <=>.")
    return grammar.sides[1]


class _Records:
    """The records so far. They wait in a temporary file, since a sentence's reverse may come much later."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("create table records (record, meaning, reverse)")

    def add(self, record: Record, parts: tuple[object, object, object]) -> None:
        keys = key_of(parts), key_of(parts[::-1])
        written = json.dumps(msgspec.to_builtins(record))
        self._database.execute("insert into records values (?, ?, ?)", (written, *keys))

    def with_reverse_lines(self) -> Iterator[str]:
        self._database.execute("create index by_meaning on records (meaning)")
        reverse_line = "select min(rowid) from records where meaning = ours.reverse"
        rows = self._database.execute(f"select record, ({reverse_line}) from records as ours order by rowid")
        return (json_line(json.loads(record) | {"reverse_line": line}) for record, line in rows)

    def close(self) -> None:
        self._database.close()


def _check_labels(grammar: Grammar) -> None:
    for production in grammar.definition.productions:
        if label := next(filter(_OWN_GROUP.fullmatch, production.constructions), None):
            cause = f"the label {{{label}}} is the name of a row that role accuracy always has"
            raise production.place.error(cause, "Give the construction another name.")


def coverage(challenge_file: PathLike, corpus: PathLike) -> dict[str, int]:
    """Count how often each word of a challenge set occurs in a corpus, in any letter case.

    Args:
        challenge_file: The text file of one side of the challenge set.
        corpus: A text file, such as the training data of the same side.

    Returns:
        Each word's count, with the rarest word first.
    """
    wanted = {word for line in read_lines(challenge_file) for word in composed(line).lower().split()}
    counts = Counter(dict.fromkeys(wanted, 0))
    for line in read_lines(corpus):
        counts.update(_occurrences(composed(line).lower().replace("’", "'").split(), wanted))
    return dict(sorted(counts.items(), key=lambda entry: entry[::-1]))


def _occurrences(tokens: list[str], wanted: set[str]) -> Iterable[str]:
    for token in tokens:
        if token in wanted:
            yield token
        elif not token.isalpha() and not re.search(r"\w[.#]\w", token):
            # Raw text has punctuation attached; a case suffix, though, makes another word.
            yield from wanted.intersection(_WORD.findall(token))
