"""How often neither order nor marking tells subject from object, judged from the corpus itself."""

from collections import Counter, defaultdict

from synthlang.trees.morphology import stated_number
from synthlang.trees.sentence import Sentence, lemma_of

_LEAST_CASES = 5
_LEAST_SHARE = 0.95
# Something that a reader can see, and what it would have to predict in this clause.
_Cue = tuple[tuple[str, ...], str]


class Ambiguity:
    """A cue is reliable if it was seen five times and nearly always meant the same."""

    def __init__(self) -> None:
        self._clauses: Counter[tuple[_Cue, ...]] = Counter()

    def add(self, sentence: Sentence, order: str, subject: int, verb: int, direct_object: int) -> None:
        cues: list[_Cue] = [(("order", str(order.index("V"))), order.replace("V", ""))]
        for role, word in (("S", subject), ("O", direct_object)):
            cues.append((("marking", *_marking(sentence, word, ("case",))), role))
            if sentence.upos[word] == "PRON":
                cues.append((("pronoun", sentence.forms[word].lower()), role))
        numbers = [
            stated_number(sentence.feats[word], sentence.xpos[word]) for word in (subject, direct_object)
        ]
        if numbers[0] and numbers[1] and numbers[0] != numbers[1]:
            cues.append((("agreement", *_marking(sentence, verb, ("aux",))), numbers[0]))
        self._clauses[tuple(cues)] += 1

    def share(self) -> float | None:
        meanings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for cues, count in self._clauses.items():
            for sign, meaning in cues:
                meanings[sign][meaning] += count

        def tells(sign: tuple[str, ...], meaning: str) -> bool:
            seen = meanings[sign]
            return seen[meaning] >= max(_LEAST_CASES, _LEAST_SHARE * seen.total())

        unclear = sum(count for cues, count in self._clauses.items() if not any(tells(*cue) for cue in cues))
        return unclear / self._clauses.total() if self._clauses else None


def _marking(sentence: Sentence, word: int, helpers: tuple[str, ...]) -> list[str]:
    """What a word has beyond its lemma, and the function words that go with it."""
    form, lemma = sentence.forms[word].lower(), lemma_of(sentence, word).lower()
    stem = next((at for at, (a, b) in enumerate(zip(form, lemma)) if a != b), len(form))
    affixes = form.replace(lemma, "~", 1) if lemma in form else "~" + form[stem:]
    beside = (
        sentence.forms[other].lower()
        for other in sentence.families[word]
        if other != word and (sentence.relations[other] in helpers or "Inserted=Yes" in sentence.misc[other])
    )
    return [affixes, *beside]
