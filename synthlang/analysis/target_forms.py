"""What a challenge set's references show of the target language's case and agreement."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from synthlang.analysis.challenge_lines import Line, Noun, Verb, Words


class Use(NamedTuple):
    role: str
    number: str


class Mention(NamedTuple):
    """Where a translation has a noun, and what the references use those words for."""

    span: range
    uses: set[Use]


class TargetForms:
    def __init__(self, lines: Sequence[Line]) -> None:
        nouns = dict.fromkeys(noun for line in lines for noun in line.nouns if noun.word)
        self._heads = _heads(nouns)
        self._phrases: dict[str, dict[Words, set[Use]]] = defaultdict(lambda: defaultdict(set))
        self._bare: dict[str, dict[str, set[Use]]] = defaultdict(lambda: defaultdict(set))
        forms: dict[tuple[str, Use], set[Words]] = defaultdict(set)
        for noun in nouns:
            use = Use(noun.role, noun.number)
            self._phrases[noun.lemma][noun.phrase].add(use)
            self._bare[noun.lemma][self._heads[noun.word]].add(use)
            if not noun.relative:
                forms[noun.lemma, use].add(noun.phrase)
        self._seen = {(noun.lemma, Use(noun.role, noun.number)) for noun in nouns}
        # Does some noun never look the same as a subject and as an object?
        self.marks_case = any(
            phrases.isdisjoint(forms.get((lemma, Use("obj", use.number)), phrases))
            for (lemma, use), phrases in forms.items()
            if use.role == "nsubj"
        )
        self._verbs: dict[str, set[Words]] = defaultdict(set)
        self._agreeing: dict[tuple[str, str, str], set[Words]] = defaultdict(set)
        for line in lines:
            for verb in line.verbs:
                if verb.words and verb.subject is not None:
                    subject = line.nouns[verb.subject]
                    self._verbs[verb.lemma].add(verb.words)
                    self._agreeing[verb.lemma, subject.lemma, subject.number].add(verb.words)

    def mentions(self, lemma: str, words: Words) -> list[Mention]:
        """The longest known phrase decides, and failing that the noun alone, as after another article."""
        found = []
        for at, word in enumerate(words):
            if word in self._bare[lemma]:
                matches = [
                    Mention(range(start, start + len(phrase)), uses)
                    for phrase, uses in self._phrases[lemma].items()
                    if word in phrase
                    and (start := at - phrase.index(word)) >= 0
                    and words[start : start + len(phrase)] == phrase
                ]
                alone = Mention(range(at, at + 1), self._bare[lemma][word])
                found.append(max(matches, key=lambda match: len(match.span), default=alone))
        return found

    def numbers(self, noun: Noun, mention: Mention, role: str) -> set[str]:
        """The numbers in which a mention can have a role. Forms that the set never shows rule out nothing."""
        return {
            use.number
            for use in mention.uses
            if use.role == role or (noun.lemma, Use(role, use.number)) not in self._seen
        }

    def verb_words(self, verb: Verb) -> set[str]:
        return {word for form in self._verbs[verb.lemma] for word in form}

    def disagrees(self, verb: Verb, subject: str, number: str, words: set[str]) -> bool:
        """Do the words hold a form of the verb, but none that the set has with this subject?"""
        agreeing = self._agreeing.get((verb.lemma, subject, number))
        if not agreeing or any(map(words.issuperset, agreeing)):
            return False
        return any(map(words.issuperset, self._verbs[verb.lemma]))


def _heads(nouns: Iterable[Noun]) -> dict[Words, str]:
    """Of several words for a noun, the last that no other noun has: not an article or a particle."""
    lemmas: dict[str, set[str]] = defaultdict(set)
    translations = []
    for noun in nouns:
        translations.append(noun.word)
        for word in noun.word:
            lemmas[word].add(noun.lemma)
    return {words: min(words[::-1], key=lambda word: len(lemmas[word])) for words in translations}
