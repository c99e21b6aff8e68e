"""Which of the labels that a pattern asks for never occur in a corpus."""

from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from synthlang.syntax.patterns.request import COLUMNS, EDGE_FEATURES, LABEL, RELATION, Request, straightened
from synthlang.syntax.patterns.selecting import global_value, value_in
from synthlang.syntax.patterns.split_words import SplitWords, may_be_split
from synthlang.trees.labels import RELATIONS
from synthlang.trees.sentence import Sentence, parse_features

# Stands where a feature would, in the label that is a feature's name.
_NAME = ""
# The same for a form or lemma that may be several words.
_SPLIT = " "
_MAX_KEPT = 1000
_KINDS = {_NAME: "feature", "upos": "tag", "xpos": "tag", LABEL: "relation", RELATION: "relation"}


class Label(NamedTuple):
    """A value that a feature is asked to have. One that `is_known` to be spelt well may just be rare."""

    feature: str
    value: str
    is_known: bool = False


def labels_of(requests: Iterable[Request], *, are_known: bool) -> frozenset[Label]:
    labels = set()
    for request in requests:
        for test in request.globals:
            if test.feature in ("sent_id", "lemma", "xpos"):
                labels.add(Label(_NAME, test.feature, are_known))
        for test in request.word_tests:
            feature = test.feature
            if feature not in (*EDGE_FEATURES, "form", "upos"):
                labels.add(Label(_NAME, feature, are_known))
            if feature not in ("form", "lemma"):
                for value in test.strings:
                    is_universal = feature in (LABEL, RELATION) and value in RELATIONS
                    labels.add(Label(feature, value, are_known or is_universal or feature == "upos"))
            elif not are_known:
                words = (straightened(value.lower()) for value in test.strings + test.listed)
                labels.update(Label(_SPLIT, word) for word in words if may_be_split(word))
    return frozenset(labels)


def nearest_to(value: str, others: Iterable[str]) -> str | None:
    likeness = {
        other: SequenceMatcher(None, value.lower(), other.lower()).ratio() for other in sorted(others)
    }
    return max(likeness, key=likeness.__getitem__, default=None)


class Census:
    """Looks for a pattern's `labels` in sentences, until all have been seen. Censuses add with `+`."""

    def __init__(self, labels: Iterable[Label] = ()) -> None:
        labels = set(labels)
        self.missing = {label for label in labels if label.feature != _SPLIT}
        self._words = SplitWords(frozenset(label.value for label in labels - self.missing))
        # The values seen of each feature that has one missing.
        self._seen: dict[str, set[str]] = {label.feature: set() for label in self.missing}
        # The cells that have nothing more to tell, by column.
        self._read: dict[str, set[str]] = {}
        self._has_looked = False
        self._choose_columns()

    def _choose_columns(self) -> None:
        columns = set()
        for feature, value, _ in self.missing:
            name = feature or value
            if name == "sent_id":
                columns.add(name)
            elif name in EDGE_FEATURES:
                columns.add("deprels")
            else:
                columns.update([COLUMNS[name]] if name in COLUMNS else ["feats", "misc"])
        self._read = {column: self._read.get(column, set()) for column in sorted(columns)}

    def is_settled(self, *, matched: bool) -> bool:
        """Say whether there is no complaint, and no further sentence could bring one."""
        return not (self._words.values or self.complaints(matched=matched))

    def see(self, sentence: Sentence) -> None:
        if not (self.missing or self._words.values):
            return
        self._has_looked = True
        if self._words.values:
            self._words.see(sentence)
        for column, read in self._read.items():
            if column == "sent_id":
                if global_value(sentence, column):
                    self._note(_NAME, column)
            elif sentence.unparsed is None and not read.issuperset(cells := getattr(sentence, column)):
                is_full = len(read) > _MAX_KEPT
                # With offsets in it, MISC never repeats itself, and its names are soon all known.
                if is_full and column == "misc":
                    joined = "".join(cells)
                    if not any(f"{label.feature or label.value}=" in joined for label in self.missing):
                        continue
                elif is_full:
                    read.clear()
                    is_full = False
                for cell in cells:
                    if cell not in read:
                        self._read_cell(column, cell)
                if not is_full:
                    read.update(cells)

    def _read_cell(self, column: str, cell: str) -> None:
        if column == "deprels":
            for feature in EDGE_FEATURES:
                self._note(feature, value_in(cell, feature))
        elif column in ("feats", "misc"):
            for feature, value in parse_features(cell).items():
                self._note(_NAME, feature)
                self._note(feature, value)
        elif cell != "_":
            feature = "lemma" if column == "lemmas" else column
            self._note(_NAME, feature)
            self._note(feature, cell)

    def _note(self, feature: str, value: str | None) -> None:
        seen = self._seen.get(feature)
        if seen is None or value is None or value in seen:
            return
        if len(seen) < _MAX_KEPT:
            seen.add(value)
        if found := self.missing & {Label(feature, value, False), Label(feature, value, True)}:
            self.missing -= found
            self._choose_columns()

    def __add__(self, other: "Census") -> "Census":
        """Join two censuses of the same labels. One that has seen no sentence adds nothing."""
        parts = [census for census in (self, other) if census._has_looked]
        total = Census(
            set.intersection(*(part.missing for part in parts)) if parts else self.missing | other.missing
        )
        total._has_looked = bool(parts)
        total._words = self._words + other._words
        for feature in total._seen:
            values = set().union(*(part._seen[feature] for part in parts))
            total._seen[feature].update(sorted(values)[:_MAX_KEPT])
        return total

    def complaints(self, *, matched: bool) -> list[str]:
        """Name each label that was never seen. If the pattern `matched`, known labels are let pass."""
        if not self._has_looked:
            return []
        absent = {label.value for label in self.missing if label.feature == _NAME}
        return self._words.complaints() + [
            self._complaint(label)
            for label in sorted(self.missing)
            if label.feature not in absent and not (matched and label.is_known)
        ]

    def lacks_only(self, features: Collection[str]) -> bool:
        """Say whether all that it would complain of are these features, or values of them."""
        names = {label.feature or label.value for label in self.missing if not label.is_known}
        return names.issubset(features) and not self._words.complaints()

    def _complaint(self, label: Label) -> str:
        feature, value, _ = label
        seen = self._seen[feature] | (set(COLUMNS) - {value} if feature == _NAME else set())
        kind = _KINDS.get(feature, "subtype" if feature in EDGE_FEATURES else f"{feature} value")
        nearest = nearest_to(value, seen)
        advice = f" The nearest that does is {nearest!r}." if nearest else ""
        if feature == LABEL and any(other.startswith(f"{value}:") for other in seen):
            advice += f" To take its subtypes too, write -[1={value}]->."
        return f"The {kind} {value!r} never occurs in the corpus.{advice}"
