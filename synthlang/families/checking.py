"""`check`: from a corpus and languages, or from a family file, to the report of what else differs."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from synthlang.audit.ledger import Report, audit
from synthlang.audit.parser_error import Reparsed
from synthlang.corpus.reparsing import reparsed
from synthlang.errors import SettingError, SynthlangWarning
from synthlang.families.controls import controls_of, find_control, own_controls
from synthlang.families.description import Family, family_table
from synthlang.families.named_languages import languages_in
from synthlang.families.side_reader import SideReader
from synthlang.files.bundled import EXPERIMENTS
from synthlang.files.fields import converted
from synthlang.files.reading import PathLike
from synthlang.language.definition import Language, as_language
from synthlang.parsers import AssumingEnglish, ParserSettings
from synthlang.trees.convert import as_sentences
from synthlang.trees.sentence import Sentence

Languages = Iterable[Language | PathLike] | Mapping[str, Language | PathLike]


def check(
    sentences: Iterable[Any] | PathLike,
    languages: Languages = (),
    *,
    data: PathLike | None = None,
    tokenizer: PathLike | None = None,
    gold: PathLike | None = None,
    parser: str | Mapping[str, Any] | None = None,
    **overrides: Any,
) -> Report:
    """Report the confounds of a comparison: whatever differs between languages besides what you chose.

    A language's summary has its `signature`, and counts its `sentences`, `tokens` and `types`, punctuation
    included. `length` is the mean tokens in a sentence, and `pieces` the mean under `tokenizer`, without
    special tokens. `changed` counts the sentences that differ from the source in more than letter case,
    `unparsed` the lines with no usable tree, and `flagged` those that `build` would drop. `role_ambiguity`
    and `role_ambiguity_by_cue` are as in `statistics`.

    Of its `transitive_clauses`, which have an `nsubj` and an `obj`, `orders` has the share in each order.
    `verb_final` is the share in which only auxiliaries, particles, negation or a coordinate clause follow the
    verb. `unchanged` is the share of sentences that are the source's but for letter case, and `same_order`
    the share in which no word has moved.

    A confound has its `kind`, `language`, `share` and `description`, the `setting` that removes it, an
    `example`, and that example's `line` from 1. Its `cue` is `None` unless it is a `role-cue` or
    `other-clause`. Built-in orders that ignore the tree, such as `shuffle`, are not checked for `broken-unit`
    or `stranded-punctuation`.

    Args:
        sentences: Whatever `transform` takes, or else the path of a family's or an experiment's file, or
            the name of a bundled experiment. Those bring their own training source and languages.
        languages: A list of languages, or a dict of them by name. Each is a `Language`, a bundled name or a
            path. The first is the control. With a family file, these come after the family's own, and each
            language has the control that it would have in an experiment.
        data: The folder in which such a file's data paths start.
        tokenizer: The name or folder of a Hugging Face tokenizer, whose pieces are then counted too.
        gold: A treebank in CoNLL-U. Its text is parsed, and each language's `gold_agreement` is the share of
            its sentences that come out the same as from its own trees.
        parser: The parser for `gold`, as a name or as a dict with the keys of a family's `[parser]`. With a
            family file, it replaces those keys, for the source too.
        **overrides: Arguments of `Language`, such as `controlled=True`. They apply to every language that is
            given by name or file.

    Returns:
        A dict with the first language's `control`, the `controls` of all by name, the `tokenizer`, what
        was compared under `gold`, a summary of each of the `languages`, and a list of `confounds`.
    """
    keys = {"name": parser} if isinstance(parser, str) else dict(parser or {})
    settings = converted(keys, ParserSettings)
    parsing = {key: getattr(settings, key) for key in keys}
    if isinstance(sentences, str | os.PathLike) and is_family(sentences, bool(languages)):
        source, named = opened_family(sentences, languages, overrides, parsing, gold is not None, data)
        trees = None if gold is None else reparsed(gold, source.parser)
        return compare(source.sentences(), named, tokenizer, in_family=True, gold=trees)
    if data is not None:
        raise SettingError("'data' says where the paths in a family's file start, and there is no such file.")
    if keys and gold is None:
        raise SettingError("These sentences are parsed already, so 'parser' has no effect without 'gold'.")
    named = named_languages(languages, overrides)
    first = next(iter(named.values()))
    kind = AssumingEnglish if first.assumes_english else ParserSettings
    trees = None if gold is None else reparsed(gold, kind(**{**parsing, "lang": first.lang}))
    return compare(as_sentences(sentences), named, tokenizer, in_family=False, gold=trees)


def compare(
    sentences: Iterable[Sentence],
    languages: dict[str, Language],
    tokenizer: PathLike | None,
    in_family: bool,
    gold: Reparsed | None = None,
) -> Report:
    controls = dict.fromkeys(languages, next(iter(languages)))
    if in_family:
        own = own_controls(languages)
        for name, language in languages.items():
            lacks_control = language.control and not find_control(language.control, languages)
            is_alone = own[name] == name and list(own.values()).count(name) == 1
            # An experiment would refuse such a language. A family may hold it, so it keeps the first.
            if not (lacks_control and is_alone):
                controls[name] = own[name]
    return audit(sentences, languages, controls, os.fspath(tokenizer) if tokenizer else None, gold)


def is_family(path: PathLike, has_languages: bool) -> bool:
    """A corpus may have the name of a bundled experiment, as its data does. A corpus needs languages."""
    if isinstance(path, str) and path in EXPERIMENTS.names():
        return not (has_languages and os.path.exists(path))
    return os.fspath(path).lower().endswith(".toml")


def opened_family(
    path: PathLike,
    more: Languages,
    overrides: Mapping[str, Any],
    parsing: Mapping[str, Any],
    has_gold: bool = False,
    data: PathLike | None = None,
) -> tuple[SideReader, dict[str, Language]]:
    """Give the training source, and the languages with the first seed. `parsing` replaces parser settings."""
    family = Family.load(path, data=data)
    if family.training:
        message = "This compares the languages on the whole source. `build` reports on the training sets."
        warnings.warn(message, SynthlangWarning, stacklevel=1)
    _, first_seed = next(iter(family.variants))
    overrides = {"lang": family.parser.lang, "seed": first_seed, **overrides}
    table = family_table(path, data)
    own = languages_in(table, **overrides)
    parser = replace(family.parser, **{**parsing, "lang": overrides["lang"]})
    family = replace(family, parser=parser)
    # A treebank gives the parser's options something to act on, even if the source is parsed.
    source = family.reader_of(family.parts["train"]) if has_gold else family.source_of("train")
    named = named_languages(more, overrides, own)
    named = {name: parser.suited(each) if source.is_raw else each for name, each in named.items()}
    if table.values.keys() & {"control", "controls"}:
        for name, control in controls_of(table, own).items():
            named[name].control = control
    return source, named


def named_languages(
    languages: Languages, overrides: Mapping[str, Any], first: Mapping[str, Language] | None = None
) -> dict[str, Language]:
    if isinstance(languages, str | os.PathLike | Language):
        raise TypeError("languages is a list of languages, or a dict of them by name")
    named = dict(first or {})
    entries = languages.items() if isinstance(languages, Mapping) else [(None, each) for each in languages]
    for name, given in entries:
        if isinstance(given, str | os.PathLike):
            language = Language.load(given, **overrides)
            name = name or os.fspath(given)
        else:
            language = as_language(given)
            name = name or language.signature
            if overrides and first is None:
                raise SettingError(f"{min(overrides)!r} cannot change a Language. Give it to Language(...).")
        if name in named:
            raise SettingError(f"The language {name!r} is given twice.")
        named[name] = language
    if not named:
        raise SettingError("There is no language to check. Give the control first, and then the others.")
    if len(langs := {language.core.lang for language in named.values()}) > 1:
        raise SettingError(f"The languages are for {' and '.join(sorted(langs))}. Choose one with --lang.")
    return named
