"""A language: rules, a seed and a signature."""

import operator
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import islice, starmap
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from synthlang.draws import Draws
from synthlang.errors import SettingError, one_of
from synthlang.files.reading import PathLike
from synthlang.files.writing import write_text
from synthlang.language.file_format import language_arguments, language_text, open_language
from synthlang.language.migrations import from_version_1
from synthlang.language.rules import Rule, RuleFunction, as_rule, scope_of, settings_of
from synthlang.language.shorthand import Settings, chosen, expanded, overridden
from synthlang.language.signatures import signature_of
from synthlang.language.stacking import require_workable, turns_of
from synthlang.language.suitability import require_tagged_arguments, require_universal_labels
from synthlang.plugins import packed, unpacked
from synthlang.realization.morphs import Sounds
from synthlang.realization.passage import Passage
from synthlang.realization.subwords import Subwords
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import CORE, ClauseFinder, finder_for
from synthlang.syntax.language_codes import language_code
from synthlang.trees.context import draw_key
from synthlang.trees.convert import as_sentence
from synthlang.trees.labels import RELATIONS
from synthlang.trees.long_lists import LongList
from synthlang.trees.sentence import Sentence
from synthlang.version import __version__

D = TypeVar("D", bound=Draws)


class Language:
    """A language is a list of rules and a seed, which together say how each sentence is rewritten.

    `rules` run in the order given. The other arguments stand for rules too: agreement comes first and letter
    case last, while `order` and `case` go where their stages belong.

    Args:
        order: The order of subject, verb and object. It is `original`, `SVO`, `SOV`, `VSO`, `VOS`, `OSV` or
            `OVS`; `random`, which draws one of the six for each sentence; or `shuffle`, which permutes all
            words. It may also be weights such as `{"VSO": 0.6}`, where the other orders share what is left of
            1.
        case: The case system, which is `none`, `overt`, `implicit`, `declension` or `syncretic`.
        per_clause: Whether to draw an order for each clause, instead of one for the whole sentence.
        lexicon: A table of lemmas and their declension classes. Without it, the seed decides the classes.
        verb_marking: Whose case markers the verb repeats: those of `all` its arguments, of the `subject`, or
            `none`. The default is `all`, or `subject` under `syncretic`.
        agreement: What becomes of verb forms. `remove` takes person and number off English verbs, `keep`
            leaves them, and `lemma` makes every verb its lemma. The default is `remove` for English, and
            `keep` for any other language.
        casing: What becomes of capitals. `lower` removes them all, `keep` leaves them, `true` removes those
            that a word owes to its position, and `sentence` moves those to the word that now has that
            position.
        lang: The code of the source text's language. Without it the source is taken for English, and a
            corpus that is plainly not English is refused.
        seed: The number that decides every random draw.
        subjects: The dependency relations that make up a clause's subject.
        objects: The dependency relations that make up a clause's object.
        rules: Further rules, in the order in which they run. Each is an instance of a rule's class, a
            function of `out` and `draws`, a rule's name, or a dict with the keys that a language file gives a
            rule. To give a function `where` or `rate`, put it in such a dict, under `rule`.
        controlled: Whether to close the side channels that show the source's order or case, such as the
            difference between `he` and `him`. By default they are closed, except with the parser `none`,
            which gives no tags to find them by.
        keep_together: MISC keys, such as `NER`, whose BIO spans move as one word.
        spacing: With `words`, one space stands between all words. With `natural`, the text is spaced as
            people write it.
        tokenizer: The name or folder of a Hugging Face tokenizer. Shuffles, reversals and hops then act on
            its pieces instead of words.
        control: The name of the language that an experiment tests this one against. It changes no output.
    """

    def __init__(
        self,
        order: str | Mapping[str, float] = "original",
        case: str = "none",
        *,
        per_clause: bool = False,
        lexicon: PathLike | None = None,
        verb_marking: str | None = None,
        agreement: str | None = None,
        casing: str = "lower",
        lang: str | None = None,
        seed: int = 0,
        subjects: Iterable[str] = ("nsubj", "csubj"),
        objects: Iterable[str] = ("obj", "iobj", "ccomp", "xcomp"),
        rules: Iterable[RuleFunction | Mapping[str, Any] | str] = (),
        controlled: bool | None = None,
        keep_together: Iterable[str] = (),
        spacing: str = "words",
        tokenizer: PathLike | None = None,
        control: str | None = None,
    ) -> None:
        if isinstance(rules, str | Mapping) or callable(rules):
            raise TypeError("rules is a list of rules, even if there is only one")
        self.assumes_english, lang = lang is None, "en" if lang is None else lang
        if not isinstance(order, str | Mapping) or not isinstance(lang, str):
            raise TypeError(
                "order is a name such as 'SOV' or a dict of weights, and lang a code such as 'en'"
            )
        self.seed = _whole("seed", seed)
        self.lang = lang
        self.core = _core(subjects, objects, lang, keep_together)
        if isinstance(per_clause, str) or isinstance(controlled, str):
            raise TypeError("per_clause and controlled are True or False")
        self.control = control
        # By kind of confound, the factors' settings that are meant to make such a difference.
        self.chosen: dict[str, list[object]] = {}
        self.spacing = chosen("spacing", spacing, ("words", "natural"))
        self.is_controlled = controlled is None or bool(controlled)
        self._settings = Settings(
            order=order,
            per_clause=bool(per_clause),
            case=case,
            verb_marking=verb_marking,
            lexicon=lexicon and Path(lexicon),
            agreement=agreement,
            casing=casing,
            lang=None if self.assumes_english else lang,
            subjects=self.core.subjects,
            objects=self.core.objects,
            rules=list(map(as_rule, rules)),
            controlled=None if controlled is None else bool(controlled),
            keep_together=self.core.keep_together,
            spacing=self.spacing,
            control=control,
            tokenizer=tokenizer and (Path if os.path.isdir(tokenizer) else str)(tokenizer),
        )
        self.rules = tuple(expanded(self._settings))
        if not all(scope_of(rule).is_everything for rule in self.rules):
            # Other languages do not pay for loading this.
            from synthlang.language.scoping import scoped

            for rule in self.rules:
                if where := scope_of(rule).where:
                    where.require_language(lang)
            self.rules = tuple(scoped(self.rules, {rule.rule_name for rule in self._settings["rules"]}))
        require_workable(self.rules, lang, bool(tokenizer))
        self.turns = turns_of(self.rules)
        self.needs_trees = any(rule.needs_tree for rule in self.rules)
        self.reads_relations = any(rule.needs_relations for rule in self.rules)
        self.counts_positions = any(rule.rule_stage == "line" for rule in self.rules)
        self._needs_tagged_arguments = any(rule.needs_tagged_arguments for rule in self.rules)
        self._is_glossed = any(rule.glosses_words or rule.hides_spellings for rule in self.rules)
        sounds = Sounds(*next((rule.sounds for rule in self.rules if rule.sounds), ()))
        self._sounds = sounds._replace(sets=next((r.vowel_sets for r in self.rules if r.vowel_sets), ()))
        markers = [marker for rule in self.rules for marker in rule.markers]
        self.subwords = Subwords(os.fspath(tokenizer), markers) if tokenizer else None
        values = (
            value for rule in self.rules if rule.rule_name for value in settings_of(rule.declared).values()
        )
        self.files: list[PathLike] = [value for value in values if isinstance(value, Path)]
        self.files += [file for rule in self.rules for file in scope_of(rule).files]

    @classmethod
    def load(cls, name: PathLike, **overrides: Any) -> Self:
        """Load a bundled language or a language file.

        Args:
            name: The name of a bundled language, or the path of a file.
            **overrides: Any arguments of `Language`. They replace the file's settings, except that `rules`
                are added after the file's own.
        """
        table = open_language(name)
        arguments = language_arguments(table)
        if table.values.get("version") == 1:
            arguments = from_version_1(arguments)
        if "lang" in overrides:
            arguments["lang"] = overrides["lang"]
        with table.placing_errors():
            # Alone first, so that only the file's own faults are blamed on it.
            cls(**arguments)
        language = cls(**overridden(arguments, cast(Settings, overrides), os.fspath(name)))
        language.files.append(table.file)
        return language

    def save(self, path: PathLike) -> None:
        """Write the language file that gives this language. A rule that is a plain function is refused.

        Args:
            path: The TOML file to write.
        """
        write_text(path, language_text(self._settings | {"seed": self.seed}, Path(path).parent))

    def apply(self, sentence: Any, index: int, *, draws_of: Sentence | None = None) -> Realization:
        """Put one parsed sentence into this language.

        Args:
            sentence: A parsed sentence, of any kind that `transform` takes.
            index: Its place in the corpus, from 0. Its random draws come from this and its words.
            draws_of: Another `Sentence` whose draws it takes, as the bad member of a pair does.
        """
        index = _whole("index", index)
        sentence = as_sentence(sentence, index)
        key = draw_key(sentence if draws_of is None else draws_of, index)
        return self._applied([self.start(sentence, index)], [key])[0]

    def apply_like(self, good: Realization, bad: Sentence) -> Realization:
        """Put the bad member of a pair into this language, with the good one's draws, matches and doses."""
        out = self.start(bad, good.index)
        out.twin = good
        return self._applied([out], [draw_key(good.source, good.index)])[0]

    def apply_lines(self, lines: Sequence[Sequence[Sentence]], first_index: int) -> list[Passage]:
        """Give a `Passage` for each of these consecutive lines. A line is a list of sentences.

        Each rule runs over all of them before the next does, which is a fifth faster than the reverse.
        """
        if any(isinstance(line, LongList) for line in lines):
            return [self._passage(line, index) for index, line in enumerate(lines, first_index)]
        places = [(sentence, index) for index, line in enumerate(lines, first_index) for sentence in line]
        outs = [self.start(sentence, index) for sentence, index in places]
        done = iter(self._applied(outs, starmap(draw_key, places)))
        return [Passage(list(islice(done, len(line)))) for line in lines]

    def _passage(self, line: Sequence[Sentence], index: int) -> Passage:
        """A line too long to hold as objects is put into the language a block at a time, as it is read."""
        if not isinstance(line, LongList):
            return self.apply_lines([line], index)[0]
        return Passage(line.through(lambda some, _: list(self._passage(some, index).sentences)))

    def _applied(self, outs: list[Realization], keys: Iterable[str]) -> list[Realization]:
        self.require_suitable([(out.source, out.index) for out in outs])
        self.run([(out, Draws(self.seed, key)) for out, key in zip(outs, keys) if not out.source.unparsed])
        return outs

    def require_suitable(self, places: Iterable[tuple[Sentence, int]]) -> None:
        """Refuse any of these sentences, each given with its index, that lacks the labels that rules need."""
        for sentence, index in places:
            if self.reads_relations and not sentence.unparsed:
                require_universal_labels(sentence, index)
            if self._needs_tagged_arguments and not sentence.unparsed:
                require_tagged_arguments(sentence, index)

    def run(self, parsed: Sequence[tuple[Realization, Draws]], rules: slice = slice(None)) -> None:
        """Run the rules, or some of them, on these sentences with their draws."""
        try:
            for rule, turn in zip(self.rules[rules], self.turns[rules]):
                for out, draws in parsed:
                    draws.turn = turn
                    rule(out, draws)
                if rule.breaks_phrases:
                    # A rule with no stage shows only as it runs that it orders by the tree.
                    for out, _ in parsed:
                        out.scrambled_by = rule.rule_name
        except Exception as error:
            error.add_note(f"This was sentence {out.index + 1}: {' '.join(out.source.forms)[:200]}")
            raise

    @property
    def start_key(self) -> Hashable:
        """All but the rules that decides a realization: the seed, and what `start` puts in it."""
        return self.seed, self.core, self.spacing, self.subwords, self._is_glossed, self._sounds

    def start(self, sentence: Sentence, index: int) -> Realization:
        """Give the realization that the first rule sees."""
        out = Realization(sentence, index, self.core, self.spacing, self.subwords)
        out.tree.is_glossed, out.tree.sounds = self._is_glossed, self._sounds
        return out

    def steps(self, draws: D) -> Iterator[tuple[Rule, D]]:
        """Give each rule with its own copy of a sentence's draws, for a caller that runs them one by one."""
        for rule, turn in zip(self.rules, self.turns):
            own = copy(draws)
            own.turn = turn
            yield rule, own

    def without_trees(self) -> Self:
        """Give this language for text that has no tags, without the rules that it has only by default."""
        settings = self._settings | {"seed": self.seed}
        settings["agreement"] = settings["agreement"] or "keep"
        settings["controlled"] = bool(settings["controlled"])
        language = type(self)(**settings)
        language.files, language.chosen = self.files, self.chosen
        if needing := [rule for rule in language.rules if rule.needs_tree]:
            raise SettingError(
                f"The parser 'none' gives no tags or trees, and {signature_of(needing[0])} needs them.\n"
                'Choose --parser stanza or spacy. In a study file, write name = "spacy" under [parser].'
            )
        return language

    def with_seed(self, seed: int) -> Self:
        """Give a copy of this language that makes other random draws.

        Args:
            seed: The copy's seed.
        """
        reseeded = object.__new__(type(self))
        vars(reseeded).update(vars(self))
        reseeded.seed = _whole("seed", seed)
        return reseeded

    @cached_property
    def _rule_signatures(self) -> list[str]:
        """Kept, since a user's rule may gather state as it runs."""
        return list(map(signature_of, self.rules))

    @property
    def signature(self) -> str:
        """The rules, settings, seed and version that decide the output, as one string to quote in a paper."""
        parts = self._rule_signatures.copy()
        for name, ours, usual in (
            ("subjects", self.core.subjects, CORE.subjects),
            ("objects", self.core.objects, CORE.objects),
            ("lang", [self.core.lang], [CORE.lang]),
            ("spacing", [self.spacing], ["words"]),
            ("keep-together", self.core.keep_together, ()),
        ):
            if ours != usual:
                parts.append(f"{name}:{','.join(sorted(ours))}")
        if self.subwords:
            parts.append(f"tokenizer:{Path(self.subwords.name).name}@{self.subwords.digest}")
        return "|".join([*parts, f"seed:{self.seed}", f"version:{__version__}"])

    def __getstate__(self) -> bytes:
        return packed(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(unpacked(state))

    def __repr__(self) -> str:
        return f"<Language {self.signature}>"


def as_language(given: Any) -> Language:
    """Takes a `Language`, a bundled name, or a file."""
    if isinstance(given, str | os.PathLike):
        return Language.load(given)
    if not isinstance(given, Language):
        raise TypeError(f"Expected a Language, or the name or file of one, not {type(given).__name__}")
    return given


def _whole(name: str, number: Any) -> int:
    if not hasattr(number, "__index__"):
        raise TypeError(f"{name} is a whole number, not {number!r}")
    return operator.index(number)


def _core(
    subjects: Iterable[str], objects: Iterable[str], lang: str, keep_together: Iterable[str]
) -> ClauseFinder:
    allowed = sorted(RELATIONS - {"root", "cop", "punct"})
    subjects, objects = (
        frozenset(
            one_of("relation", name, allowed) for name in ([names] if isinstance(names, str) else names)
        )
        for names in (subjects, objects)
    )
    if subjects & objects:
        raise SettingError(f"{min(subjects & objects)!r} cannot be both a subject and an object relation.")
    keys = [keep_together] if isinstance(keep_together, str) else keep_together
    return finder_for(subjects, objects, language_code(lang), tuple(sorted(set(keys))))
