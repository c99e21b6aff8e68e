"""A language: rules, a seed and a signature."""

import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice, starmap
from pathlib import Path
from typing import Any, Self, TypeVar

from synthlang.draws import Draws
from synthlang.errors import SettingError, one_of
from synthlang.files.fields import blaming
from synthlang.files.reading import PathLike
from synthlang.files.writing import write_text
from synthlang.language.file_format import language_arguments, language_text, open_language
from synthlang.language.overriding import overridden
from synthlang.language.rules import Rule, as_rule, settings_of, with_settings
from synthlang.language.rules.agreement import (
    lemmatize_verbs,
    remove_agreement,
)
from synthlang.language.rules.case import VERB_MARKINGS, CaseMarking
from synthlang.language.rules.casing import lower_case, sentence_case, true_case
from synthlang.language.rules.clause_order import ClauseOrder
from synthlang.language.rules.paradigms import PARADIGMS
from synthlang.language.signatures import signature_of
from synthlang.language.suitability import (
    require_tagged_arguments,
    require_universal_labels,
)
from synthlang.plugins import is_ours, packed, unpacked
from synthlang.realization.passage import Passage
from synthlang.realization.subwords import Subwords
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import CORE, ClauseFinder, finder_for
from synthlang.syntax.english import is_english, language_code
from synthlang.syntax.other_languages import ELISIONS
from synthlang.trees.context import draw_key
from synthlang.trees.convert import as_sentence
from synthlang.trees.labels import RELATIONS
from synthlang.trees.long_lists import LongList
from synthlang.trees.sentence import Sentence
from synthlang.version import __version__

R = TypeVar("R", bound=Realization)

_AGREEMENTS: dict[str, Rule | None] = {"remove": remove_agreement, "keep": None, "lemma": lemmatize_verbs}
_CASINGS: dict[str, Rule | None] = {
    "lower": lower_case,
    "keep": None,
    "true": true_case,
    "sentence": sentence_case,
}
_STEP_NAMES = {
    step: f"{key}:{name}"
    for key, steps in (("agreement", _AGREEMENTS), ("casing", _CASINGS))
    for name, step in steps.items()
}


class Language:
    """A language is a list of rules and a seed, which together say how each sentence is rewritten.

    The steps run in this order: agreement, word order, case, `rules`, and letter case. In a language with a
    tokenizer, the rules that act on pieces come after all of those.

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
            rule.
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
        rules: Iterable[Rule | Mapping[str, Any] | str] = (),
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
        self.seed, self.lang, self.core = (
            _whole("seed", seed),
            lang,
            _core(subjects, objects, lang, keep_together),
        )
        if isinstance(per_clause, str) or isinstance(controlled, str):
            raise TypeError("per_clause and controlled are True or False")
        self.control = control
        self.spacing = _chosen("spacing", spacing, ("words", "natural"))
        own = list(map(as_rule, rules))
        # With no case or order of its own to refine, a setting goes to the rule that has one.
        if case == "none" and any(isinstance(rule, CaseMarking) for rule in own):
            marking = {"verb_marking": verb_marking, "lexicon": lexicon}
            own = with_settings(own, CaseMarking, **{key: value for key, value in marking.items() if value})
            verb_marking = lexicon = None
        if per_clause and order == "original" and any(isinstance(rule, ClauseOrder) for rule in own):
            own, per_clause = with_settings(own, ClauseOrder, per_clause=True), False
        steps = (_order_rule(order, per_clause), _case_rule(case, verb_marking, lexicon), *own)
        main = [step for step in steps if step is not None]
        first, last = _agreement_rule(agreement, lang), _CASINGS[_chosen("casing", casing, _CASINGS)]
        self.reads_relations = any(map(_needs_tree, main))
        self.marks_case = any(isinstance(rule, CaseMarking) for rule in main)
        self.is_controlled = controlled is None or bool(controlled)
        controls = _controls(main, lang) if self.is_controlled else ([], [])
        # What nobody asked for by name, and so may be left out where there are no tags.
        self._implied: list[Rule | None] = [first] if agreement is None else []
        if controlled is None:
            self._implied += [*controls[0], *controls[1]]
        if self.is_controlled:
            main = [*controls[0], *(_completed(rule, bool(controlled)) for rule in main), *controls[1]]
        main.sort(key=lambda rule: hasattr(rule, "runs_last"))
        markers = [marker for rule in main if _is_linear(rule) for marker in getattr(rule, "markers", ())]
        self.subwords = Subwords(os.fspath(tokenizer), markers) if tokenizer else None
        on_words, on_pieces = _by_level(main, self.subwords is not None)
        steps = (first, *on_words, last, *on_pieces)
        self.rules: tuple[Rule, ...] = tuple(step for step in steps if step is not None)
        self.files: list[PathLike] = []
        for rule in (rule for rule in self.rules if hasattr(rule, "rule_name")):
            self.files += [value for value in settings_of(rule).values() if isinstance(value, Path)]
            if (langs := getattr(rule, "langs", None)) and language_code(lang) not in map(
                language_code, langs
            ):
                raise SettingError(
                    f"The rule {rule.rule_name!r} is for {', '.join(langs)} only, not {lang!r}."
                )
        self._arguments = {
            "order": order, "per_clause": bool(per_clause), "case": case, "verb_marking": verb_marking,
            "lexicon": lexicon and Path(lexicon), "agreement": agreement, "casing": casing,
            "lang": None if self.assumes_english else lang,
            "subjects": self.core.subjects, "objects": self.core.objects, "rules": own,
            "controlled": controlled if controlled is None else bool(controlled),
            "keep_together": self.core.keep_together, "spacing": self.spacing, "control": control,
            "tokenizer": tokenizer and (Path if os.path.isdir(tokenizer) else str)(tokenizer),
        }  # fmt: skip

    @classmethod
    def load(cls, name: PathLike, **overrides: Any) -> Self:
        """Load a bundled language or a language file.

        Args:
            name: The name of a bundled language, or the path of a file.
            **overrides: Any arguments of `Language`. They replace the file's settings, except that `rules`
                are added after the file's own.
        """
        table = open_language(name)
        arguments = language_arguments(table) | {key: overrides[key] for key in overrides.keys() & {"lang"}}
        with table.placing_errors():
            # Alone first, so that only the file's own faults are blamed on it.
            cls(**arguments)
        language = cls(**overridden(arguments, overrides, os.fspath(name)))
        language.files.append(table.file)
        return language

    def save(self, path: PathLike) -> None:
        """Write the language file that gives this language. A rule that is a plain function is refused.

        Args:
            path: The TOML file to write.
        """
        write_text(path, language_text(self._arguments | {"seed": self.seed}, Path(path).parent))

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
        return self._applied([Realization(sentence, index, self.core)], [key])[0]

    def apply_lines(self, lines: Sequence[Sequence[Sentence]], first_index: int) -> list[Passage]:
        """Give a `Passage` for each of these consecutive lines. A line is a list of sentences.

        Each rule runs over all of them before the next does, which is a fifth faster than the reverse.
        """
        if any(isinstance(line, LongList) for line in lines):
            return [self._passage(line, index) for index, line in enumerate(lines, first_index)]
        places = [(sentence, index) for index, line in enumerate(lines, first_index) for sentence in line]
        outs = [Realization(sentence, index, self.core) for sentence, index in places]
        done = iter(self._applied(outs, starmap(draw_key, places)))
        return [Passage(list(islice(done, len(line)))) for line in lines]

    def _passage(self, line: Sequence[Sentence], index: int) -> Passage:
        """A line too long to hold as objects is put into the language a block at a time, as it is read."""
        if not isinstance(line, LongList):
            return self.apply_lines([line], index)[0]
        return Passage(line.through(lambda some, _: list(self._passage(some, index).sentences)))

    def _applied(self, outs: list[Realization], keys: Iterable[str]) -> list[Realization]:
        parsed = [(out, Draws(self.seed, key)) for out, key in zip(outs, keys) if not out.source.unparsed]
        for out, _ in parsed:
            if self.reads_relations:
                require_universal_labels(out.source, out.index)
            if self.marks_case or (self.is_controlled and self.core.lang == "en"):
                require_tagged_arguments(out.source, out.index)
        for out in outs if self.spacing != "words" or self.subwords else ():
            self.prepared(out)
        try:
            for rule in self.rules:
                for out, draws in parsed:
                    rule(out, draws)
        except Exception as error:
            error.add_note(f"This was sentence {out.index + 1}: {' '.join(out.source.forms)[:200]}")
            raise
        return outs

    def prepared(self, out: R) -> R:
        """Ready for this language's rules."""
        out.spacing, out.subwords = self.spacing, self.subwords
        return out

    @property
    def counts_positions(self) -> bool:
        return any(map(_is_linear, self.rules))

    @property
    def needs_trees(self) -> bool:
        return any(map(_needs_tree, self.rules))

    def without_trees(self) -> "Language":
        """For text that is only split at white space."""
        language = self._without(self._implied, agreement="keep", controlled=False)
        language.is_controlled = False
        for rule in filter(_needs_tree, language.rules):
            raise SettingError(
                f"The parser 'none' gives no tags or trees, and {_name_of(rule)} needs them.\n"
                "Choose --parser stanza or spacy."
            )
        return language

    def _without(self, rules: Sequence[Rule | None], **arguments: Any) -> "Language":
        language = self.with_seed(self.seed)
        language.rules = tuple(rule for rule in self.rules if not any(rule is gone for gone in rules))
        unsaid = {key: value for key, value in arguments.items() if self._arguments[key] is None}
        language._arguments = self._arguments | unsaid
        vars(language).pop("_rule_signatures", None)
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
        return list(map(_name_of, self.rules))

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


def _is_linear(rule: Rule) -> bool:
    return bool(getattr(rule, "is_linear", False))


def _by_level(rules: list[Rule], has_tokenizer: bool) -> tuple[list[Rule], list[Rule]]:
    """Those that act on words, and those that act on the pieces of the finished text."""
    if not has_tokenizer:
        if any(is_ours(rule) and getattr(rule, "counts", None) == "pieces" for rule in rules):
            raise SettingError("A hop can count pieces only in a language that has a tokenizer.")
        return rules, []
    on_pieces = list(filter(_is_linear, rules))
    after = rules[rules.index(on_pieces[0]) + 1 :] if on_pieces else []
    for rule in after:
        name = getattr(rule, "rule_name", None)
        if name == "hop" or not (_is_linear(rule) or hasattr(rule, "runs_last") or name == "true-features"):
            raise SettingError(
                f"{_name_of(rule)} needs words, so it must come before the rules that move pieces."
            )
    return [rule for rule in rules if not _is_linear(rule)], on_pieces


def _needs_tree(rule: Rule) -> bool:
    return rule is not lower_case and getattr(rule, "needs_tree", True)


def _name_of(rule: Rule) -> str:
    return (is_ours(rule) and _STEP_NAMES.get(rule)) or signature_of(rule)


def _whole(name: str, number: Any) -> int:
    if not hasattr(number, "__index__"):
        raise TypeError(f"{name} is a whole number, not {number!r}")
    return operator.index(number)


def _chosen(key: str, value: object, valid: Iterable[str]) -> str:
    with blaming(key):
        return one_of(key.replace("_", " "), value, valid)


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


def _controls(rules: list[Rule], lang: str) -> tuple[list[Rule], list[Rule]]:
    """What `controlled` puts before these rules and after them. One that is there already is not doubled."""
    present = {getattr(rule, "rule_name", None) for rule in rules}
    closing = ["caseless-pronouns", "invariant-article"] if is_english(lang) else []
    if is_english(lang) or language_code(lang) in ELISIONS:
        closing.append("full-forms")
    first, last = (
        [as_rule(name) for name in names if name not in present] for names in (closing, ["true-features"])
    )
    return first, last


def _completed(rule: Rule, is_asked: bool) -> Rule:
    """A case rule's own word on `complete` beats the default, but not a `controlled` that was asked for."""
    if isinstance(rule, CaseMarking) and (is_asked or rule.complete is None):
        return with_settings([rule], CaseMarking, complete=True)[0]
    return rule


def _agreement_rule(agreement: str | None, lang: str) -> Rule | None:
    agreement = _chosen("agreement", agreement or ("remove" if is_english(lang) else "keep"), _AGREEMENTS)
    if agreement == "remove" and not is_english(lang):
        raise SettingError(
            f"Agreement removal is a rule about English. For {lang!r}, choose 'keep' or 'lemma'."
        )
    return _AGREEMENTS[agreement]


def _order_rule(order: str | Mapping[str, float], per_clause: bool) -> Rule | None:
    name = order.strip().lower() if isinstance(order, str) else None
    if name not in ("original", "shuffle"):
        return ClauseOrder(order if isinstance(order, str) else dict(order), bool(per_clause))
    if per_clause:
        raise SettingError(f"The order {name!r} draws nothing per clause. Use 'random' or weights.")
    return as_rule("shuffle") if name == "shuffle" else None


def _case_rule(case: str, verb_marking: str | None, lexicon: PathLike | None) -> Rule | None:
    case = _chosen("case", case, ("none", *PARADIGMS))
    if lexicon is not None and case != "declension":
        raise SettingError(f"A lexicon gives declension classes, which the case {case!r} does not have.")
    if case != "none":
        return as_rule(
            {"rule": "case", "paradigm": case, "verb_marking": verb_marking or None, "lexicon": lexicon}
        )
    if _chosen("verb_marking", verb_marking or "none", VERB_MARKINGS) != "none":
        raise SettingError("Verb marking repeats case suffixes, so it needs a case other than 'none'.")
    return None
