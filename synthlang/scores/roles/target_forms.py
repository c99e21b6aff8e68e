"""What a challenge set's references show of the target language's case and agreement."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from synthlang.scores.roles.challenge_lines import Line, Noun, Verb, Words
from synthlang.scores.roles.markers import Frame, Markers


class Use(NamedTuple):
    role: str
    number: str


class Mention(NamedTuple):
    """Where a translation has a noun, and what the references use those words for.

    `reworded` are the roles that it could have if its adposition is one that the references lack.
    """

    span: range
    uses: set[Use]
    numbers: set[str]
    reworded: set[str]


class TargetForms:
    def __init__(self, lines: Sequence[Line]) -> None:
        nouns = dict.fromkeys(noun for line in lines for noun in line.nouns if noun.word)
        self._heads = _heads((noun.lemma, noun.word) for noun in nouns)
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
        verbs = {(verb.lemma, verb.words) for line in lines for verb in line.verbs if verb.words}
        heads = _heads(verbs)
        self._verb_heads: dict[str, set[str]] = defaultdict(set)
        for lemma, words in verbs:
            self._verb_heads[lemma].add(heads[words])
        self.vocabulary = {word for line in lines for word in line.reference}
        self.pronouns = {self._heads[noun.word] for noun in nouns if noun.relative}
        full = [noun for noun in nouns if not noun.relative]
        others = self.pronouns.union(*(words for _, words in verbs))
        self._markers = Markers(full, self._heads, others, self.marks_case)
        # German has articles that look like its relative pronouns.
        self.sure_pronouns = self.pronouns - self._markers.in_phrases

    def mentions(self, noun: Noun, words: Words, pronouns: Set[str] = frozenset()) -> list[Mention]:
        """Find each mention of a noun. `pronouns` may be relative pronouns, and so not its markers."""
        forms = self._bare[noun.lemma]
        return [self._mention(noun, at, words, pronouns) for at, word in enumerate(words) if word in forms]

    def _mention(self, noun: Noun, at: int, words: Words, pronouns: Set[str]) -> Mention:
        """Read the noun at a position by its longest known phrase, unless more markers stand near it."""
        word, markers = words[at], self._markers
        phrases = {phrase: uses for phrase, uses in self._phrases[noun.lemma].items() if word in phrase}
        window = Frame() if noun.relative else markers.window(at, words)
        reworded = markers.reworded(window)
        frames = {phrase: markers.among(Frame.around(phrase.index(word), phrase)) for phrase in phrases}
        frame, before, after = max(
            markers.found(window, pronouns),
            key=lambda found: (len(found[0].words), -found[1] - found[2]),
            default=(Frame(), 0, 0),
        )
        for phrase in sorted(phrases, key=len, reverse=True):
            start = at - phrase.index(word)
            is_there = start >= 0 and words[start : start + len(phrase)] == phrase
            if is_there and len(frames[phrase].words) >= len(frame.words):
                uses = phrases[phrase]
                return Mention(range(start, start + len(phrase)), uses, _numbers(uses), reworded)
        bare = self._bare[noun.lemma][word]
        uses = {use for phrase in phrases if frames[phrase] == frame for use in phrases[phrase]}
        if frame.words:
            uses = uses or {use for use in bare if use.role in markers.roles[frame]}
        else:
            uses |= {use for use in bare if self._is_own_form(noun.lemma, word, use)}
        # A word in an article's place is taken for one, and so is no verb.
        before = before or int(bool(window.before) and all(phrase[0] != word for phrase in phrases))
        after = after or int(bool(window.after) and all(phrase[-1] != word for phrase in phrases))
        return Mention(range(at - before, at + after + 1), uses, _numbers(bare), reworded)

    def _is_own_form(self, lemma: str, word: str, use: Use) -> bool:
        """Does the noun show this role with no marker, as "Junge" does beside "Jungen"?"""
        rivals = [
            form
            for form, uses in self._bare[lemma].items()
            if any(other.number == use.number and other.role != use.role for other in uses)
        ]
        return bool(rivals) and word not in rivals

    def numbers(self, noun: Noun, mention: Mention, role: str) -> set[str]:
        """Give the numbers in which a mention can have a role. Forms that the set lacks rule out nothing."""
        return {
            number
            for number in mention.numbers
            if Use(role, number) in mention.uses or (noun.lemma, Use(role, number)) not in self._seen
        }

    def verb_heads(self, verb: Verb) -> set[str]:
        """The verb's forms without their auxiliaries."""
        return self._verb_heads[verb.lemma]

    def verb_words(self, verb: Verb) -> set[str]:
        return {word for form in self._verbs[verb.lemma] for word in form}

    def disagrees(self, verb: Verb, subject: str, number: str, words: set[str]) -> bool:
        """Do the words hold a form of the verb, but none that the set has with this subject?"""
        agreeing = self._agreeing.get((verb.lemma, subject, number))
        if not agreeing or any(map(words.issuperset, agreeing)):
            return False
        return any(map(words.issuperset, self._verbs[verb.lemma]))


def _numbers(uses: Iterable[Use]) -> set[str]:
    return {use.number for use in uses}


def _heads(translations: Iterable[tuple[str, Words]]) -> dict[Words, str]:
    """Find each translation's main word: the last that no other lemma has, as it might an article."""
    lemmas: dict[str, set[str]] = defaultdict(set)
    seen = []
    for lemma, words in translations:
        seen.append(words)
        for word in words:
            lemmas[word].add(lemma)
    return {words: min(words[::-1], key=lambda word: len(lemmas[word])) for words in seen}
