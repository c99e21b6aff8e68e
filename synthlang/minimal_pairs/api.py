"""Minimal pairs from a corpus, and from a benchmark's file."""

import os
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import tee
from typing import Any

from synthlang.corpus.chunks import raw_chunks
from synthlang.corpus.records import Row
from synthlang.corpus.workers import Workers
from synthlang.errors import InputError, SynthlangWarning
from synthlang.files.fields import converted
from synthlang.files.reading import PathLike, TextFile
from synthlang.language.definition import Language, as_language
from synthlang.language.suitability import Survey
from synthlang.minimal_pairs import reading as pair_files
from synthlang.minimal_pairs.carrying import Carrier
from synthlang.minimal_pairs.making import Pair, PairMaker
from synthlang.minimal_pairs.violations import UNGRAMMATICAL
from synthlang.parsers import ParserSettings
from synthlang.realization.tree import Realization
from synthlang.trees.context import placed
from synthlang.trees.convert import as_sentences

# BLiMP's keys that quote the English order, and an earlier language's ids.
_OUTDATED = re.compile(r"(one|two)_prefix_.*|dependency_length|ids_(good|bad)")


def pairs(
    sentences: Any,
    language: Language | PathLike,
    *,
    violations: Collection[str] = UNGRAMMATICAL,
    match: Iterable[Language | PathLike] = (),
) -> Iterator[Pair]:
    """Give minimal pairs lazily. Each is a sentence in a language beside a twin that breaks one rule.

    An `order` twin moves the verb if it can. It swaps subject and object only where case shows their roles,
    since otherwise it is a good sentence with another meaning. It is not made if moving the first word would
    give it away, by a capital or by other pieces. A sentence gives no pair if it is flagged, has over 500
    words, or has only changes that were already made more often than their reverse.

    A clause gives no `role-swap` pair if its phrases have the same head, or are both names or personal
    pronouns other than `it`. Nor does it if one holds a clause, a comma, a question word or a reflexive, or
    if another verb shares the subject. A source other than English needs a controlled language, and two nouns
    of one number and gender.

    Args:
        sentences: Whatever `transform` takes.
        language: A `Language`, the name of a bundled language, or the path of a language file.
        violations: The kinds of twin to make. A sentence gives at most one pair of each kind.
            `role-swap`, whose twin reverses who did what, is made only if it is named.
        match: Other languages. Only the pairs that they have too are given.

    Returns:
        A dict for each pair, with BLiMP's keys `sentence_good`, `sentence_bad`, `UID`, `pairID`, `field` and
        `linguistics_term`, and the sentence's `line` from 1. A language with a tokenizer adds `ids_good` and
        `ids_bad`.
    """
    languages = list(map(as_language, [language, *match]))
    # One order for every call, so that each language's own call makes the same choices.
    ordered = sorted(languages, key=lambda each: each.signature) if languages[1:] else languages
    maker = PairMaker(ordered, [violations] if isinstance(violations, str) else violations)
    for index, sentence in placed(as_sentences(sentences)):
        yield from (made[ordered.index(languages[0])] for made in maker(sentence, index))
    maker.survey.judge(languages, "The input")


def carry(
    records: Iterable[Mapping[str, Any]] | PathLike,
    language: Language | PathLike,
    *,
    match: Iterable[Language | PathLike] = (),
    parser: str = "stanza",
    **parsing: Any,
) -> Iterator[dict[str, Any]]:
    """Parse the minimal pairs of a benchmark such as BLiMP, and put them into a language, lazily.

    Both members of a pair share every random draw. A pair is kept only if its good member is a sentence of
    the language and its bad member is not. A warning counts the others. Each pair gets the key `carried`,
    and `own_parse` if its bad member could not take the good one's tree.

    A file is JSON Lines, CSV or TSV, with BLiMP's keys or MultiBLiMP's `sen`, `wrong_sen` and `phenomenon`.
    CLAMS's has a `True` line above its `False` ones. Zorro's has each bad line above its good one, and is
    known only by its own name, such as `irregular-verb.txt`. In those two, the file's name is the paradigm. A
    SyntaxGym suite is refused, because it compares regions and not sentences. A member may hold several
    sentences.

    Where verbs repeat case markers, the bad member's verb keeps the number of the good one's subject, so `the
    baker sing` becomes `the baker.nsubj.sg sing.nsubj.pl`. It agrees with its own object, or else a model
    could tell `that store` from `that stores` by the verb alone.

    A good member counts as misparsed if it has no verb, two subjects, a subject that its verb does not agree
    with, or the like. The test errs towards dropping, so fragments go too. It is skipped where a language
    neither reads trees nor changes verbs.

    Args:
        records: The path of a file of pairs, or dicts with the keys `sentence_good` and `sentence_bad`. Other
            keys are kept, unless they quote the source's order, as BLiMP's `one_prefix_*`, `two_prefix_*` and
            `dependency_length` and MultiBLiMP's `prefix` and `cloze_prompt` do.
        language: A `Language`, the name of a bundled language, or the path of a language file.
        match: Other languages. Only the pairs that survive in them too are given.
        parser: `stanza`, `spacy`, `none`, or a parser that you registered.
        **parsing: Other options of `parse`, such as `lang`, `model` and `model_dir`.
    """
    languages = list(map(as_language, [language, *match]))
    settings = converted({"name": parser, "lang": languages[0].lang, **parsing}, ParserSettings)
    carrier = Carrier(list(map(settings.suited, languages)))
    given: Iterable[pair_files.Pair]
    if isinstance(records, str | os.PathLike):
        name = TextFile(records).name
        given = pair_files.read_pairs(records)
    else:
        name = "the pairs"
        given = (pair_files.as_pair(record, name, line) for line, record in enumerate(records, 1) if record)
    yield from (found[0] for found in carried(given, name, carrier, settings, Workers(1)))
    if carrier.dropped:
        message = f"{carrier.dropped.total():,} pairs were dropped: {dict(carrier.dropped)}"
        warnings.warn(message, SynthlangWarning, stacklevel=2)


def carried(
    given: Iterable[pair_files.Pair], name: str, carrier: Carrier, parser: ParserSettings, workers: Workers
) -> Iterator[list[dict[str, Any]]]:
    """Give each pair that survives, as each language has it."""
    to_parse, to_write = tee(given)
    rows = (Row(pair.line, text.encode()) for pair in to_parse for text in _texts(pair, name))
    chunks = raw_chunks(name, rows, parser, keep_broken=True)
    members = (line for lines in workers.map(lambda chunk: list(chunk.lines()), chunks) for line in lines)
    survey = Survey()
    for index, (good, bad, pair) in enumerate(zip(members, members, to_write)):
        for sentence in good:
            survey.add(Realization(sentence, index))
        survey.judge_start(carrier.languages, name)
        if found := carrier(good, bad, index, pair.uid):
            kept = {key: value for key, value in pair.fields.items() if not _OUTDATED.fullmatch(str(key))}
            yield [kept | each for each in found]
    survey.require_english(carrier.languages, name)


def _texts(pair: pair_files.Pair, name: str) -> list[str]:
    if pair.texts is None:
        raise InputError(name, pair.line, "the pair has only ids", "Carry the benchmark's own sentences.")
    return pair.texts
