"""What else differs between languages made from one corpus. docs/check.md describes the report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypedDict

from synthlang.audit.ambiguity import Ambiguity, Evidence, role_ambiguity, role_ambiguity_by_cue
from synthlang.audit.confounds import KINDS, Wording, other_clause, role_cue
from synthlang.audit.cues import OTHER_CLAUSES, ends_in_verb, transitive_clauses
from synthlang.audit.faults import FaultFinder
from synthlang.audit.homophones import Homophones
from synthlang.audit.leaks import leaks
from synthlang.audit.parser_error import Gold, Reparsed, gold_agreement
from synthlang.audit.unpunctuated import without_punctuation
from synthlang.errors import SettingError
from synthlang.language.definition import Language
from synthlang.language.rules.order.clause_order import ORDERS
from synthlang.language.suitability import Survey
from synthlang.realization.subwords import Subwords
from synthlang.realization.tree import Realization
from synthlang.syntax.other_languages import lowered
from synthlang.trees.context import placed
from synthlang.trees.sentence import Sentence


class Summary(TypedDict):
    signature: str
    sentences: int
    tokens: int
    types: int
    length: float | None
    pieces: float | None
    changed: int
    unparsed: int
    flagged: int
    role_ambiguity: float | None
    role_ambiguity_by_cue: dict[str, float | None]
    transitive_clauses: int
    orders: dict[str, float | None]
    verb_final: float | None
    unchanged: float | None
    same_order: float | None
    gold_agreement: float | None


class Confound(TypedDict):
    kind: str
    language: str
    share: float
    cue: str | None
    description: str
    line: int
    example: str
    setting: str


class Report(TypedDict):
    control: str
    controls: dict[str, str]
    tokenizer: str | None
    gold: Gold | None
    languages: dict[str, Summary]
    confounds: list[Confound]


class _Example(NamedTuple):
    line: int
    text: str


def audit(
    sentences: Iterable[Sentence],
    languages: Mapping[str, Language],
    controls: dict[str, str],
    tokenizer: str | None = None,
    reparsed: Reparsed | None = None,
) -> Report:
    """Compare each language with the one that `controls` gives for it."""
    subwords = Subwords(tokenizer) if tokenizer else None
    for name, language in languages.items():
        if language.subwords and language.counts_positions:
            raise SettingError(f"{name} moves subwords, and this report is about words.")
    ledgers = [_Ledger(name, language, languages[controls[name]]) for name, language in languages.items()]
    control_places = [list(languages).index(controls[name]) for name in languages]
    # First, so that a missing treebank or model is not found only after a long corpus.
    gold, agreement = gold_agreement(reparsed, languages) if reparsed else (None, {})
    survey = Survey()
    for index, sentence in placed(sentences):
        outs = [language.apply(sentence, index) for language in languages.values()]
        survey.add(outs[0])
        for out in outs[1:]:
            survey.add_matches(out)
        survey.judge_start(languages.values(), "The input")
        pieces = [_count_pieces(subwords, out.text) if subwords else 0 for out in outs]
        for ledger, out, count, control in zip(ledgers, outs, pieces, control_places):
            ledger.add(out, outs[control], count, pieces[control])
    survey.judge(languages.values(), "The input")
    report: Report = {
        "control": controls[ledgers[0].name],
        "controls": controls,
        "tokenizer": tokenizer,
        "gold": gold,
        "languages": {},
        "confounds": [],
    }
    for ledger in ledgers:
        evidence = ledger.ambiguity.evidence()
        summary = ledger.summary(evidence, tokenizer is not None, agreement.get(ledger.name))
        report["languages"][ledger.name] = summary
        report["confounds"] += sorted(ledger.confounds(evidence), key=lambda found: -found["share"])
    return report


def _count_pieces(subwords: Subwords, text: str) -> int:
    # Without the space, GPT-2 cuts whichever word comes first in another way.
    return len(subwords.encode(f" {text}")) if text else 0


class _Ledger:
    """One language's counts."""

    def __init__(self, name: str, language: Language, control: Language) -> None:
        self.name = name
        self.ambiguity = Ambiguity(language.core.lang)
        # Signed now, since a user's rule may gather state as it runs.
        self._language, self._signature = language, language.signature
        self._faults_of = FaultFinder(language)
        ours, theirs = language.chosen, control.chosen
        self._chosen = {kind for kind in ours | theirs if ours.get(kind) != theirs.get(kind)}
        self._homophones = Homophones(language)
        self._counts: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()
        self._examples: dict[str, _Example] = {}
        self._types: set[str] = set()
        self._orders: Counter[str] = Counter()
        self._drawn_orders: set[str] = set()

    def add(self, out: Realization, control: Realization, pieces: int, control_pieces: int) -> None:
        source, words, text = out.source, out.words, out.text
        is_changed = lowered(" ".join(words), out.lang) != lowered(" ".join(source.forms), out.lang)
        self._counts.update(sentences=1, tokens=len(words), pieces=pieces, changed=int(is_changed))
        self._counts.update(unparsed=int(bool(source.unparsed)), flagged=int(bool(out.flag)))
        self._types.update(words)
        kept = [word for word in out.order if word < len(source)]
        self._counts["same_order"] += kept == sorted(kept)
        if isinstance(out.drawn_order, str):
            self._drawn_orders.add(out.drawn_order)
        if source.unparsed:
            return
        self._homophones.add(out, text)
        kinds = [kind for kind in self._faults_of(out, control) if kind not in self._chosen]
        if pieces != control_pieces:
            kinds = [*kinds, "piece-count"]
        for kind in kinds:
            self._faults[kind] += 1
            # The shortest example is the easiest to read.
            if kind not in self._examples or len(text) < len(self._examples[kind].text):
                self._examples[kind] = _Example(out.index + 1, text)
        if "obj" in source.relations:
            # By way of CoNLL-U, so that the figure is the one that `stats` gives.
            for written in without_punctuation([out.to_conllu()]):
                self.ambiguity.add(written, out.index, text)
                for clause in transitive_clauses(written):
                    self._orders[clause.order] += 1
                    self._counts["verb_final"] += ends_in_verb(written, clause.verb, out.lang)

    def summary(self, evidence: list[Evidence], has_pieces: bool, agreement: float | None) -> Summary:
        counts, sentences = self._counts, self._counts["sentences"]
        clauses = self._orders.total()
        return {
            "signature": self._signature,
            "sentences": sentences,
            "tokens": counts["tokens"],
            "types": len(self._types),
            "length": counts["tokens"] / sentences if sentences else None,
            "pieces": counts["pieces"] / sentences if sentences and has_pieces else None,
            "changed": counts["changed"],
            "unparsed": counts["unparsed"],
            "flagged": counts["flagged"],
            "role_ambiguity": role_ambiguity(evidence),
            "role_ambiguity_by_cue": role_ambiguity_by_cue(evidence),
            "transitive_clauses": clauses,
            "orders": {order: self._orders[order] / clauses if clauses else None for order in ORDERS},
            "verb_final": counts["verb_final"] / clauses if clauses else None,
            "unchanged": (sentences - counts["changed"]) / sentences if sentences else None,
            "same_order": counts["same_order"] / sentences if sentences else None,
            "gold_agreement": agreement,
        }

    def confounds(self, evidence: list[Evidence]) -> Iterator[Confound]:
        for kind, count in self._faults.items():
            yield self._confound(kind, None, count, self._examples[kind])
        for description, count, (_, line, text) in self._homophones.clashes():
            confound = self._confound("alike-markers", None, count, _Example(line, text))
            confound["description"] = description
            yield confound
        for cue, share, clause in leaks(self._language, evidence):
            example = _Example(clause.sentence + 1, clause.text)
            kind = "other-clause" if cue == OTHER_CLAUSES else "role-cue"
            yield self._confound(kind, cue, share * self.ambiguity.sentences, example)

    def _wording(self, kind: str, cue: str | None) -> Wording:
        if cue == OTHER_CLAUSES:
            return other_clause(draws_orders=len(self._drawn_orders) > 1)
        if cue:
            return role_cue(cue, self._language.core.lang, keeps_case=not self._language.is_controlled)
        return KINDS[kind]

    def _confound(self, kind: str, cue: str | None, sentences: float, example: _Example) -> Confound:
        description, setting = self._wording(kind, cue)
        return {
            "kind": kind,
            "language": self.name,
            "share": sentences / self._counts["sentences"],
            "cue": cue,
            "description": description,
            "line": example.line,
            "example": example.text,
            "setting": setting,
        }
