"""A language: rules, a seed and a signature."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any

from synthlang.errors import SettingError, one_of
from synthlang.files.reading import PathLike
from synthlang.language_file import language_arguments, open_language
from synthlang.rules import Rule
from synthlang.rules.agreement import LemmatizeVerbs, RemoveAgreement
from synthlang.rules.case import VERB_MARKINGS, CaseMarking
from synthlang.rules.casing import LowerCase, TrueCase
from synthlang.rules.clause_order import ClauseOrder, order_weights
from synthlang.rules.draws import Draws
from synthlang.rules.linear import Shuffle
from synthlang.rules.paradigms import PARADIGMS, Lexicon
from synthlang.rules.signatures import signature_of
from synthlang.trees.clause import CORE, ClauseFinder
from synthlang.trees.convert import as_sentence
from synthlang.trees.labels import RELATIONS
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import Sentence
from synthlang.version import __version__

_AGREEMENTS: dict[str, list[Rule]] = {"remove": [RemoveAgreement()], "keep": [], "lemma": [LemmatizeVerbs()]}
_CASINGS: dict[str, list[Rule]] = {"lower": [LowerCase()], "keep": [], "true": [TrueCase()]}


class Language:
    """A synthetic language. The arguments are those of `synthlang transform`.

    `rules` are your own functions of a `Realization` and its `Draws`. They run after order and
    case, and before letter case is applied.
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
        lang: str = "en",
        seed: int = 0,
        subjects: Iterable[str] = ("nsubj", "csubj"),
        objects: Iterable[str] = ("obj", "iobj", "ccomp", "xcomp"),
        rules: Iterable[Rule] = (),
    ) -> None:
        self.seed = operator.index(seed)
        self.lang = lang
        self.core = _core(subjects, objects)
        self.rules: tuple[Rule, ...] = (
            *_agreement_rules(agreement, lang),
            *_order_rules(order, per_clause),
            *_case_rules(case, verb_marking, lexicon),
            *rules,
            *_CASINGS[one_of("casing", casing, _CASINGS)],
        )
        self._needs_clauses = any(isinstance(rule, ClauseOrder | CaseMarking) for rule in self.rules)
        lexicons = (rule.lexicon for rule in self.rules if isinstance(rule, CaseMarking))
        self.files: list[PathLike] = [lexicon.path for lexicon in lexicons if lexicon]

    @classmethod
    def load(cls, name: PathLike, **overrides: Any) -> "Language":
        """A bundled language or a language file. `overrides` replace its settings, and add to its rules."""
        table = open_language(name)
        arguments = language_arguments(table)
        with table.placing_errors():
            # Alone first, so that only the file's own faults are blamed on it.
            cls(**arguments)
        if "order" in overrides:
            arguments.pop("per_clause", None)
        if "case" in overrides:
            arguments = {
                key: value for key, value in arguments.items() if key not in ("lexicon", "verb_marking")
            }
        rules = [*arguments.get("rules", ()), *overrides.get("rules", ())]
        language = cls(**{**arguments, **overrides, "rules": rules})
        language.files.append(table.file)
        return language

    def apply(self, sentence: Any, index: int) -> Realization:
        """One sentence in this language. `index`, its place in the corpus from 0, decides its draws."""
        index = operator.index(index)
        return self.apply_all([as_sentence(sentence, index)], index)[0]

    def apply_all(self, sentences: Sequence[Sentence], first_index: int) -> list[Realization]:
        """Consecutive sentences. One step over several of them runs a fifth faster than the reverse."""
        outs = [
            Realization(sentence, index, self.core) for index, sentence in enumerate(sentences, first_index)
        ]
        parsed = [(out, Draws(self.seed, out.index)) for out in outs if not out.source.unparsed]
        if self._needs_clauses:
            for out, _ in parsed:
                out.source.derived(out.core)
        for rule in self.rules:
            for out, draws in parsed:
                rule(out, draws)
        return outs

    def with_seed(self, seed: int) -> "Language":
        reseeded = copy(self)
        reseeded.seed = operator.index(seed)
        return reseeded

    @property
    def signature(self) -> str:
        """Everything that decides the output, for a paper or a log."""
        parts = list(map(signature_of, self.rules))
        for name, ours, usual in (
            ("subjects", self.core.subjects, CORE.subjects),
            ("objects", self.core.objects, CORE.objects),
        ):
            if ours != usual:
                parts.append(f"{name}:{','.join(sorted(ours))}")
        return "|".join([*parts, f"seed:{self.seed}", f"version:{__version__}"])

    def __repr__(self) -> str:
        return f"<Language {self.signature}>"


def _core(subjects: Iterable[str], objects: Iterable[str]) -> ClauseFinder:
    allowed = sorted(RELATIONS - {"root", "cop", "punct"})
    subjects, objects = (
        frozenset(one_of("relation", name, allowed) for name in names) for names in (subjects, objects)
    )
    if subjects & objects:
        raise SettingError(f"{min(subjects & objects)!r} cannot be both a subject and an object relation.")
    # Languages that share a finder share each sentence's analysis.
    return CORE if (subjects, objects) == (CORE.subjects, CORE.objects) else ClauseFinder(subjects, objects)


def is_english(lang: str) -> bool:
    return lang.lower().replace("_", "-").partition("-")[0] in ("en", "eng", "english")


def _agreement_rules(agreement: str | None, lang: str) -> list[Rule]:
    default = "remove" if is_english(lang) else "keep"
    agreement = one_of("agreement", agreement or default, _AGREEMENTS)
    if agreement == "remove" and not is_english(lang):
        raise SettingError(
            f"Agreement removal is a rule about English. For {lang!r}, choose 'keep' or 'lemma'."
        )
    return _AGREEMENTS[agreement]


def _order_rules(order: str | Mapping[str, float], per_clause: bool) -> list[Rule]:
    name = order.strip().lower() if isinstance(order, str) else None
    if name not in ("original", "shuffle"):
        weights = order_weights(order)
        return [ClauseOrder(weights, per_clause and len(weights) > 1)]
    if per_clause:
        raise SettingError(f"The order {name!r} draws nothing per clause. Use 'random' or weights.")
    return [Shuffle()] if name == "shuffle" else []


def _case_rules(case: str, verb_marking: str | None, lexicon: PathLike | None) -> list[Rule]:
    case = one_of("case", case, ("none", *PARADIGMS))
    if lexicon is not None and case != "declension":
        raise SettingError(f"A lexicon gives declension classes, which the case {case!r} does not have.")
    default = {"none": "none", "syncretic": "subject"}.get(case, "all")
    verb_marking = one_of("verb marking", verb_marking or default, VERB_MARKINGS)
    if case == "none":
        if verb_marking != "none":
            raise SettingError("Verb marking repeats case suffixes, so it needs a case other than 'none'.")
        return []
    return [CaseMarking(PARADIGMS[case], verb_marking, None if lexicon is None else Lexicon(lexicon))]
