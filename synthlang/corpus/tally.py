"""What a run did, in counters that add up across chunks."""

from collections import Counter
from dataclasses import dataclass, field, fields

from synthlang.language.definition import Language
from synthlang.language.rules.agreement import remove_agreement
from synthlang.language.rules.case import CaseMarking
from synthlang.language.rules.pseudo_words import PseudoWords
from synthlang.trees.english import COMMON_WORDS
from synthlang.trees.labels import RELATIONS, UPOS
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import BLANK, MARKUP, ROOT
from synthlang.trees.spans import tagged_spans

_SAMPLED_SENTENCES = 300


@dataclass
class Tally:
    sentences: int = 0
    lines: int = 0
    with_clause: int = 0
    with_words: int = 0
    clauses_reordered: int = 0
    arguments_marked: int = 0
    several_roots: int = 0
    untagged_arguments: int = 0
    sampled_words: int = 0
    sampled_english: int = 0
    passed_through: Counter[str] = field(default_factory=Counter)
    flagged: Counter[str] = field(default_factory=Counter)
    unknown_labels: Counter[str] = field(default_factory=Counter)
    # The lexicons that matched a lemma, and the MISC keys that marked a span.
    matched: Counter[str] = field(default_factory=Counter)

    def count(self, out: Realization) -> None:
        source = out.source
        self.sentences += 1
        if source.unparsed:
            self.passed_through[source.unparsed] += 1
            return
        if out.flag:
            self.flagged[out.flag] += 1
        self.clauses_reordered += out.clauses_reordered
        self.arguments_marked += len(out.marked)
        if out.known_lexicon or out.core.keep_together:
            self.count_matches(out)
        if source.has_unknown_tags:
            roles = (relation for tag, relation in zip(source.upos, source.relations) if tag not in UPOS)
            self.untagged_arguments += sum(role in ("nsubj", "obj", "iobj") for role in roles)
        if not self.with_clause and not out.core.triggers.isdisjoint(source.relations) and out.clauses:
            self.with_clause = 1
        if not self.with_words and source.forms.count("_") < len(source):
            self.with_words = 1
        if source.parents.count(ROOT) > 1:
            self.several_roots += 1
        if not RELATIONS.issuperset(source.relations):
            self.unknown_labels.update(label for label in source.relations if label not in RELATIONS)
        if out.index < _SAMPLED_SENTENCES:
            self.sampled_words += len(source)
            self.sampled_english += sum(form.lower() in COMMON_WORDS for form in source.forms)

    def count_matches(self, out: Realization) -> None:
        keys = (
            key
            for key in out.core.keep_together
            if key not in self.matched and tagged_spans(out.source.misc, key)
        )
        self.matched.update(filter(None, [out.known_lexicon, *keys]))

    def __iadd__(self, other: "Tally") -> "Tally":
        for counter in fields(self):
            setattr(self, counter.name, getattr(self, counter.name) + getattr(other, counter.name))
        return self

    def summary(self) -> str:
        parts = [
            f"{self.sentences:,} sentences" + f" in {self.lines:,} lines" * (0 < self.lines < self.sentences),
            f"{self.clauses_reordered:,} clauses reordered",
            f"{self.arguments_marked:,} arguments marked",
            f"{self.passed_through.total():,} passed through{reasons(self.passed_through)}",
        ]
        if self.flagged:
            parts.append(f"{self.flagged.total():,} flagged{reasons(self.flagged)}")
        if self.several_roots:
            parts.append(f"{self.several_roots:,} with several roots")
        return ", ".join(parts)

    def warnings(self, language: Language) -> list[str]:
        found = []
        if self.unknown_labels:
            labels = ", ".join(label[:20] for label, _ in self.unknown_labels.most_common(5))
            found.append(
                f"{self.unknown_labels.total():,} words have labels of another scheme than Universal "
                f"Dependencies ({labels}). They were not treated as subjects or objects; convert them to UD."
            )
        if self.sentences and not self.with_clause and language.needs_trees:
            found.append(
                "No clause was recognised in the whole input, so none was reordered or marked. "
                "If it has no trees on purpose, pass --parser none."
            )
        if self.sentences > self.passed_through.total() and not self.with_words:
            found.append(
                "Every FORM in the input is '_', so the output has no words. "
                "If the treebank is shipped without its text, merge the text in first."
            )
        looks_foreign = self.sampled_words > 1000 and self.sampled_english < 0.05 * self.sampled_words
        if looks_foreign and self.with_words and remove_agreement in language.rules:
            found.append(
                "The input does not look like English, but English agreement was removed. Pass --lang."
            )
        return found + self._language_warnings(language)

    def _language_warnings(self, language: Language) -> list[str]:
        found = [
            f"No word has a BIO tag under the MISC key {key!r}, so no span was kept together."
            for key in language.core.keep_together
            if key not in self.matched
        ]
        left = sum(count for reason, count in self.passed_through.items() if reason not in (BLANK, MARKUP))
        if left and any(isinstance(rule, PseudoWords) for rule in language.rules):
            found.append(
                f"{left:,} sentences have no tree, so they keep their real words. `build` drops those."
            )
        marking = [rule for rule in language.rules if isinstance(rule, CaseMarking) and self.with_clause]
        if marking and self.untagged_arguments:
            found.append(
                f"{self.untagged_arguments:,} subjects and objects have no UPOS or Penn tag, "
                "so they got no marker. Tag them."
            )
        if marking and language.core.lang != "en":
            found.append(
                f"Marked nouns became their lemmas, but any native case of {language.lang!r} "
                "remains on pronouns, articles and adjectives."
            )
        if any(rule.classes and rule.classes.digest not in self.matched for rule in marking):
            found.append("The lexicon has none of the input's lemmas, so every word is in class 1.")
        return found


def reasons(counts: Counter[str]) -> str:
    listed = "; ".join(f"{reason}: {count:,}" for reason, count in sorted(counts.items()))
    return f" ({listed})" if listed else ""
