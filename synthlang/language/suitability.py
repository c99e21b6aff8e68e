"""Input on which a language would run through and give a wrong corpus. It is refused."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import add
from typing import TYPE_CHECKING, Protocol

from synthlang.errors import InputError, SynthlangWarning
from synthlang.language.rules import Rule, scope_of
from synthlang.plugins import is_ours
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import ClauseFinder
from synthlang.syntax.english import looks_foreign
from synthlang.syntax.native_case import NATIVE_CASE, reads_lemmas
from synthlang.syntax.spans import tagged_spans
from synthlang.trees.context import context_of
from synthlang.trees.labels import FLAT_RELATIONS, RELATIONS, UPOS
from synthlang.trees.sentence import PARSER_FAILURES, Sentence, parse_features, usable_lemma

if TYPE_CHECKING:
    from synthlang.syntax.patterns import Census

_SAMPLED_SENTENCES, _TELLING_WORDS = 300, 200
_TELLING_DOSE, _LEAST_EFFECT = 10, 0.05
_ARGUMENTS = ("nsubj", "obj", "iobj")


class Judged(Protocol):
    """What a survey asks of a language."""

    rules: tuple[Rule, ...]
    core: ClauseFinder
    assumes_english: bool
    needs_trees: bool
    reads_relations: bool


def require_tree(sentence: Sentence, index: int) -> None:
    """A sentence that has none for any other reason has no words, or was kept on request when it was read."""
    if sentence.unparsed and sentence.unparsed.startswith(PARSER_FAILURES):
        start = " ".join(sentence.forms[:6])[:60]
        cause = f"{start!r} has no tree ({sentence.unparsed}), so it would stay as it is"
        advice = "Mend it, or parse it with a larger --max-words if it is too long. "
        raise _fault(
            sentence, index, cause, advice + "To copy such sentences unchanged, pass --on-error keep."
        )


def require_universal_labels(sentence: Sentence, index: int) -> None:
    if not RELATIONS.issuperset(sentence.relations):
        labels = ", ".join(dict.fromkeys(name[:20] for name in sentence.relations if name not in RELATIONS))
        cause = f"has labels of another scheme than Universal Dependencies ({labels})"
        raise _fault(sentence, index, cause, "Convert the trees to UD, or parse their text.")


def require_tagged_arguments(sentence: Sentence, index: int) -> None:
    if not sentence.has_unknown_tags:
        return
    for word in sentence:
        if word.upos not in UPOS and word.relation in _ARGUMENTS:
            advice = "Tag the words. With no case and --no-controlled, a language needs no tags."
            raise _fault(sentence, index, f"has no UPOS or Penn tag on the argument {word.form!r}", advice)


def not_english(name: str) -> InputError:
    advice = "Name its language with --lang, as in --lang fr. If it is English, pass --lang en."
    return InputError(name, None, "it does not look like English, which is the default", advice)


def _fault(sentence: Sentence, index: int, cause: str, advice: str) -> InputError:
    if sentence.place:
        return InputError(*sentence.place, f"the sentence {cause}", advice)
    return InputError("The input", None, f"sentence {index + 1} {cause}", advice)


@dataclass
class Reach:
    """Which labels of a `where` the trees had, and in how many sentences it matched and had an effect."""

    census: "Census"
    matching: int = 0
    # The matching sentences times the rate.
    dosed: float = 0
    changed: int = 0

    def __add__(self, other: "Reach") -> "Reach":
        return Reach(*map(add, vars(self).values(), vars(other).values()))

    def judge(self, rule: str, name: str, given: Collection[str]) -> None:
        """A label that never occurs is an error if nothing matched, unless an earlier rule has `given` it."""
        complaints, where = self.census.complaints(matched=True), f"`where` of the rule {rule!r}"
        if complaints and not self.matching and not self.census.lacks_only(given):
            raise InputError(name, None, f"nothing matches the {where}", "\n".join(complaints))
        complaints = [f"In the {where}: {complaint}" for complaint in complaints]
        # A small dose may miss a few sentences by chance.
        is_telling = self.dosed == self.matching or self.dosed >= _TELLING_DOSE
        if not self.matching:
            complaints.append(f"{name}: nothing matches the {where}, so that rule changed nothing.")
        elif is_telling and self.changed < _LEAST_EFFECT * self.dosed:
            complaints.append(
                f"{name}: the {where} matches in {self.matching:,} sentences, but the rule changed "
                f"{self.changed:,} of them.\nCheck that X is the word that it acts on: the argument for "
                "'case', the dependent for 'head-direction', and the head for 'clause-order'."
            )
        for complaint in complaints:
            warnings.warn(complaint, SynthlangWarning, stacklevel=1)


@dataclass
class Survey:
    """What only a corpus as a whole can show. The surveys of its chunks add up."""

    sampled: int = 0
    # The first words, for each field of a record in turn. A parallel corpus has English in only one.
    samples: dict[int, Counter[str]] = field(default_factory=partial(defaultdict, Counter))
    field_number: int = 0
    # Of "sentences", "phrases" of three words or more, "trees" and "words", those that the corpus has.
    seen: set[str] = field(default_factory=set)
    # The lexicons that matched a lemma, and the MISC keys that marked a span.
    matched: set[str] = field(default_factory=set)
    # The source's FEATS, each once.
    feats: set[str] = field(default_factory=set)
    # For each `where`, by its rule's name and purpose.
    reaches: dict[tuple[str, str], Reach] = field(default_factory=dict)
    # Of the arguments whose case was to be removed: "all", and those with a "lemma", a "new lemma" or "tags".
    declined: Counter[str] = field(default_factory=Counter)

    def add(self, out: Realization) -> None:
        source, context = out.source, context_of(out.source)
        self.field_number = 0 if context.part == 1 else self.field_number + bool(context.record)
        if source.unparsed:
            return
        self.add_matches(out)
        self.feats.update(source.feats)
        if len(self.seen) < 4:
            self.seen.update(["sentences", "phrases"] if len(source) > 2 else ["sentences"])
            if not FLAT_RELATIONS.issuperset(source.relations):
                self.seen.add("trees")
            if source.forms.count("_") < len(source):
                self.seen.add("words")
        if out.index < _SAMPLED_SENTENCES and self.sampled < _SAMPLED_SENTENCES:
            self.sampled += 1
            self.samples[self.field_number].update(form.lower() for form in source.forms if form.isalpha())

    def add_matches(self, out: Realization) -> None:
        self.matched |= out.matched
        for key in out.core.keep_together:
            if key not in self.matched and tagged_spans(out.source.misc, key):
                self.matched.add(key)
        if out.searches:
            self._add_searches(out)
        if NATIVE_CASE in out.removed and reads_lemmas(out.lang):
            self._add_declined(out.source)

    def _add_declined(self, source: Sentence) -> None:
        for word, relation in enumerate(source.relations):
            if relation in _ARGUMENTS:
                form, lemma = source.forms[word], source.lemmas[word]
                has_lemma = bool(usable_lemma(lemma, form))
                facts = {
                    "all": True,
                    "lemma": has_lemma,
                    "new lemma": has_lemma and lemma.lower() != form.lower(),
                    # Korean treebanks have no FEATS, and spell out a word's morphemes in its lemma.
                    "tags": source.feats[word] != "_" or "+" in lemma,
                }
                self.declined.update(filter(facts.get, facts))

    def _add_searches(self, out: Realization) -> None:
        for key, search in out.searches.items():
            if search.is_optional:
                continue
            if key not in self.reaches:
                from synthlang.syntax.patterns import Census

                self.reaches[key] = Reach(Census(search.pattern.labels))
            reach = self.reaches[key]
            reach.census.see(search.sentence)
            if search.found:
                reach.matching += 1
                reach.dosed += search.rate
                reach.changed += search.has_changed

    def __add__(self, other: "Survey") -> "Survey":
        total = Survey(
            self.sampled + other.sampled, seen=self.seen | other.seen, matched=self.matched | other.matched
        )
        total.declined = self.declined + other.declined
        total.feats = self.feats | other.feats
        total.reaches = self.reaches | other.reaches
        for key in self.reaches.keys() & other.reaches.keys():
            total.reaches[key] = self.reaches[key] + other.reaches[key]
        for part in [self, other] if self.sampled < _SAMPLED_SENTENCES else [self]:
            for number, words in part.samples.items():
                total.samples[number].update(words)
        return total

    def judge_start(self, languages: Iterable[Judged], name: str) -> None:
        """So that a long run is not refused only at its end."""
        if self.sampled >= _SAMPLED_SENTENCES:
            self.require_english(languages, name)
            self.require_lemmas(name)
            self.samples.clear()

    def require_lemmas(self, name: str) -> None:
        found = self.declined
        if 2 * found["lemma"] < found["all"] or (found["all"] >= _TELLING_WORDS and not found["new lemma"]):
            cause = "its subjects and objects have no lemmas, so their own case cannot be taken off"
            advice = "Parse its text with a model that gives lemmas. To keep the case, pass --no-controlled."
            raise InputError(name, None, cause, advice)

    def require_english(self, languages: Iterable[Judged], name: str) -> None:
        if not any(each.assumes_english and each.needs_trees for each in languages):
            return
        if looks_foreign(sum(self.samples.values(), Counter())):
            raise not_english(name)
        if any(words.total() >= _TELLING_WORDS and looks_foreign(words) for words in self.samples.values()):
            cause = "one of the chosen fields does not look like English"
            raise InputError(
                name, None, cause, "Choose the fields of one language. If it is English, pass --lang en."
            )

    def judge(self, languages: Iterable[Judged], name: str) -> None:
        self.require_english(languages := list(languages), name)
        if "sentences" not in self.seen:
            return
        given: dict[object, set[str]] = {}
        for language in languages:
            if "phrases" in self.seen and "words" not in self.seen:
                advice = "If the treebank is shipped without its text, merge the text in first."
                raise InputError(name, None, "every FORM is '_', so it has no words", advice)
            if "phrases" in self.seen and "trees" not in self.seen and language.reads_relations:
                advice = "Parse its text with stanza or spacy."
                raise InputError(name, None, "it has no trees: every relation is 'dep' or 'root'", advice)
            if unmatched := set(language.core.keep_together) - self.matched:
                key = min(unmatched)
                cause = f"no word has a BIO tag under the MISC key {key!r}, so no span can be kept together"
                raise InputError(name, None, cause, "Check the key that --keep-together names.")
            self._require_features(language.rules, name)
            earlier: set[str] = set()
            for rule in language.rules:
                given.setdefault(getattr(rule, "search_key", None), set()).update(earlier)
                earlier.update(rule.gives_features)
                if rule.lexicon_used and rule.lexicon_used[0] not in self.matched:
                    words = "words that need a class" if rule.gives_features else "subjects and objects"
                    cause = f"none of its {words} is in the lexicon {rule.lexicon_used[1]}"
                    raise InputError(name, None, cause, "A lexicon lists lemmas, and then their classes.")
                if isinstance(rule.declared, Rule) and (complaint := rule.declared.complaint(self.matched)):
                    warnings.warn(f"{name}: {complaint}", SynthlangWarning, stacklevel=1)
        self.require_lemmas(name)
        if self.declined["all"] >= _TELLING_DOSE and not self.declined["tags"]:
            message = (
                f"{name}: its subjects and objects have no FEATS, so they lost number and gender with their "
                "case.\nParse its text with a model that gives features."
            )
            warnings.warn(message, SynthlangWarning, stacklevel=1)
        for search, reach in self.reaches.items():
            reach.judge(search[0], name, given.get(search, ()))

    def _require_features(self, rules: Sequence[Rule], name: str) -> None:
        known = {feature for cell in self.feats for feature in parse_features(cell)}
        for rule in rules:
            if not is_ours(rule.declared):
                # A user's rule may give any feature.
                return
            if not scope_of(rule).optional and (lacking := sorted(set(rule.needs_features) - known)):
                from synthlang.syntax.patterns.census import nearest_to

                feature = lacking[0]
                cause = f"no word has the feature {feature!r} that the rule {rule.rule_name!r} asks for"
                advice = "Give it with 'classes', 'set', 'absorb' or 'agree'."
                if giver := next(
                    (each for each in rules if each is not rule and feature in each.gives_features), None
                ):
                    advice = f"The rule {giver.rule_name!r} gives it later. List that rule first."
                elif nearest := nearest_to(feature, known):
                    advice = f"The nearest is {nearest!r}. {advice}"
                raise InputError(name, None, f"{cause}, and no earlier rule gives it", advice)
            known.update(rule.gives_features)
