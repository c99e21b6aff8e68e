"""What a line of `challenge.jsonl` says about its sentence."""

from collections.abc import Sequence
from typing import TypedDict

import msgspec

from synthlang.errors import InputError
from synthlang.grammar.derivation import Derivation, Origin, links
from synthlang.realization.tree import linearize
from synthlang.syntax.morphology import is_negation, number_of, wh_words
from synthlang.trees.labels import PENN
from synthlang.trees.sentence import ROOT, Sentence, parse_features

FORMAT_VERSION = 2
_NOMINAL = frozenset({"nsubj", "obj", "iobj", "obl", "nmod"})
_IN_NOUN_PHRASE = frozenset({"det", "case", "amod", "nummod", "compound", "flat", "fixed", "clf"})
_MAY_MARK_CASE = frozenset({"ADP", "DET", "PART", "X"})
_SET_BY_ROLE = frozenset({"Case", "Gender", "Animacy", "Number", "Person"})


class TargetNoun(TypedDict):
    """An entry of `target_nouns` describes one noun or pronoun.

    Attributes:
        lemma: Its lemma in the source.
        number: Its number in the source.
        role: Its UD relation in the source, with any adposition after a colon.
        relative: Whether it is a relative pronoun.
        verb: The verb that it depends on, as an index into `target_verbs` from 0, or null.
        host: The noun whose phrase it is part of, as an index into `target_nouns`, or null.
        word: Its word in the target.
        phrase: That word with its articles and markers.
    """

    lemma: str
    number: str
    role: str
    relative: bool
    verb: int | None
    host: int | None
    word: str
    phrase: str


class TargetVerb(TypedDict):
    """An entry of `target_verbs` describes one verb.

    Attributes:
        lemma: Its lemma in the source.
        subject: The noun that it agrees with, as an index into `target_nouns`, or null.
        words: Its words in the target, with its auxiliaries.
    """

    lemma: str
    subject: int | None
    words: str


class Record(msgspec.Struct, omit_defaults=True, kw_only=True):
    """Each line of `challenge.jsonl` describes one sentence pair, for the scorer or an analysis of your own.

    The keys of a part that the sentence or the grammar lacks are not written. One more key comes last:
    `reverse_line` is the number of the line that differs only in having subject and object swapped, or null
    if the grammar has none.

    Attributes:
        version: The format's version, which is 2.
        line: The line's number, from 1.
        source: The source sentence.
        subject: The source lemma of the subject.
        verb: The source lemma of the main verb.
        object: The source lemma of the object.
        indirect_object: The source lemma of the indirect object.
        subject_number: The subject's number, `sg` or `pl`.
        object_number: The object's number.
        indirect_object_number: The indirect object's number.
        polarity: `affirmative` or `negative`.
        constructions: The labels of the grammar's rules that made the sentence.
        target: The target sentence.
        target_subject: The target words that are aligned to the subject.
        target_verb: Those that are aligned to the main verb.
        target_object: Those that are aligned to the object.
        target_indirect_object: Those that are aligned to the indirect object.
        target_nouns: Every noun and pronoun, in the target's order.
        target_verbs: Every verb, in the target's order.
    """

    version: int
    line: int
    source: str
    subject: str
    verb: str
    object: str
    indirect_object: str | None = None
    subject_number: str
    object_number: str
    indirect_object_number: str | None = None
    polarity: str
    constructions: tuple[str, ...]
    target: str | None = None
    target_subject: str | None = None
    target_verb: str | None = None
    target_object: str | None = None
    target_indirect_object: str | None = None
    target_nouns: list[TargetNoun] | None = None
    target_verbs: list[TargetVerb] | None = None


def main_roles(sentence: Sentence, grammar_name: str) -> dict[str, int]:
    verb = sentence.parents.index(ROOT) if sentence.parents else ROOT
    below = {sentence.relations[word]: word for word in sentence.families[verb]}
    if "nsubj" not in below or "obj" not in below:
        cause = f"{' '.join(sentence.forms)!r} lacks an nsubj or an obj, so it is no challenge sentence"
        raise InputError(grammar_name, None, cause, "synthlang generate takes any grammar.")
    roles = {"subject": below["nsubj"], "verb": verb, "object": below["obj"]}
    return roles | ({"indirect_object": below["iobj"]} if "iobj" in below else {})


def meaning(sentence: Sentence, roles: dict[str, int]) -> tuple[object, object, object]:
    """Give the subject, the rest and the object, without the case and agreement that a swap changes."""
    tops = roles["subject"], roles["object"]
    subject, direct_object = (linearize(sentence.families, top) for top in tops)

    def sense(word: int) -> object:
        upos, xpos, relation = sentence.upos[word], sentence.xpos[word], sentence.relations[word]
        is_noun = relation in _NOMINAL or upos in ("NOUN", "PROPN", "PRON")
        return (
            sentence.lemmas[word],
            "" if word in tops else relation,
            number_of(sentence, word, ()) if is_noun else "",
            # Other tag sets may hold case, and VBZ differs from VBP only in agreement.
            xpos.replace("VBZ", "VBP") if xpos in PENN else "",
            [pair for pair in parse_features(sentence.feats[word]).items() if pair[0] not in _SET_BY_ROLE],
        )

    rest = [
        sentence.relations[word] if word in tops else sense(word)
        for word in range(len(sentence))
        if word in tops or (word not in subject and word not in direct_object)
    ]
    return [*map(sense, subject)], rest, [*map(sense, direct_object)]


def record_of(
    derivation: Derivation, sentence: Sentence, roles: dict[str, int], line: int, text: str
) -> Record:
    """Describe the source side of a line. `Translation` adds the target."""
    lemmas = {role: sentence.lemmas[word] for role, word in roles.items()}
    numbers = {role: number_of(sentence, word, ()) for role, word in roles.items() if role != "verb"}
    is_negative = any(is_negation(sentence, word) for word in sentence.families[roles["verb"]])
    return Record(
        version=FORMAT_VERSION,
        line=line,
        source=text,
        subject=lemmas["subject"],
        verb=lemmas["verb"],
        object=lemmas["object"],
        indirect_object=lemmas.get("indirect_object"),
        subject_number=numbers["subject"],
        object_number=numbers["object"],
        indirect_object_number=numbers.get("indirect_object"),
        polarity="negative" if is_negative else "affirmative",
        constructions=derivation.constructions,
    )


class Translation:
    """The target side of a derivation, seen through the source's tree, so that it needs no tree itself."""

    def __init__(self, derivation: Derivation, sentence: Sentence) -> None:
        self._sentence = sentence
        self._source, self._target = derivation.origins(0), derivation.origins(1)
        self._nouns = [word for word, name in enumerate(sentence.relations) if name in _NOMINAL]
        self._aligned: dict[int, list[int]] = {}
        for word, partner in links(self._source, self._target):
            # A rule's words all align unless numbered, but a full stop translates nothing.
            if sentence.relations[word] != "punct":
                self._aligned.setdefault(word, []).append(partner)

    def add_to(self, record: Record, roles: dict[str, int]) -> None:
        sentence, phrases = self._sentence, self._phrases()
        wh = wh_words(sentence)
        nouns = sorted((noun for noun in self._nouns if noun in self._aligned), key=self._aligned.__getitem__)
        heads = {sentence.parents[noun] for noun in self._nouns if sentence.relations[noun] != "nmod"}
        verbs = sorted(sorted(heads), key=lambda verb: phrases.get(verb, []))
        record.target = self._text(range(len(self._target)))
        for role, word in roles.items():
            setattr(record, f"target_{role}", self._text(self._aligned.get(word, ())))
        record.target_nouns = [
            TargetNoun(
                lemma=sentence.lemmas[noun],
                number=number_of(sentence, noun, wh),
                role=self._role(noun),
                relative=noun in wh,
                verb=_place(sentence.parents[noun], verbs),
                host=_place(self._noun_above(noun), nouns),
                word=self._text(self._aligned[noun]),
                phrase=self._text(phrases[noun]),
            )
            for noun in nouns
        ]
        record.target_verbs = [
            TargetVerb(
                lemma=sentence.lemmas[verb],
                subject=_place(self._controller(verb, wh), nouns),
                words=self._text(phrases.get(verb, ())),
            )
            for verb in verbs
        ]

    def _text(self, words: Sequence[int]) -> str:
        return " ".join({self._target[word].position: self._target[word].form for word in words}.values())

    def _role(self, noun: int) -> str:
        sentence = self._sentence
        relation = sentence.relations[noun]
        markers = [sentence.lemmas[at] for at in sentence.families[noun] if sentence.relations[at] == "case"]
        return ":".join([relation, *markers]) if relation in ("obl", "nmod") else relation

    def _noun_above(self, word: int) -> int:
        word = self._sentence.parents[word]
        while word != ROOT and word not in self._nouns:
            word = self._sentence.parents[word]
        return word

    def _controller(self, verb: int, wh: set[int]) -> int:
        family, relations = self._sentence.families[verb], self._sentence.relations
        subject = next((word for word in family if word != verb and relations[word] == "nsubj"), ROOT)
        return self._noun_above(subject) if subject in wh else subject

    def _phrases(self) -> dict[int, list[int]]:
        """Give the target words of each noun with its markers, and of each verb with its auxiliaries."""
        sources = {partner: word for word, partners in self._aligned.items() for partner in partners}
        phrases: dict[int, set[int]] = {word: set(partners) for word, partners in self._aligned.items()}
        owners: dict[int, int] = {}
        strays = []
        for at, origin in enumerate(self._target):
            if origin.terminal.upos == "PUNCT" or not any(map(str.isalnum, origin.form)):
                continue
            owner = self._owner(sources[at] if at in sources else self._anchor(origin))
            if at in sources or origin.terminal.upos == "AUX" or owner in self._nouns:
                owners[at] = owner
            elif origin.terminal.upos in _MAY_MARK_CASE and "Polarity=Neg" not in origin.terminal.feats:
                strays.append(at)
        # The clause's own rule wrote these markers, so only their neighbours tell whose they are.
        in_nouns = {at for at, owner in owners.items() if owner in self._nouns}
        follow = any(at - 1 in in_nouns and at + 1 not in in_nouns and at + 1 not in strays for at in strays)
        for at in strays if follow else strays[::-1]:
            if owners.get(neighbour := at - 1 if follow else at + 1) in self._nouns:
                owners[at] = owners[neighbour]
        for at, owner in owners.items():
            phrases.setdefault(owner, set()).add(at)
        for noun in self._aligned.keys() & self._nouns:
            # A phrase is searched for whole, so it ends where another's words come between.
            first, last = self._aligned[noun][0], self._aligned[noun][-1]
            while first - 1 in phrases[noun]:
                first -= 1
            while last + 1 in phrases[noun]:
                last += 1
            phrases[noun] = set(range(first, last + 1))
        return {word: sorted(found) for word, found in phrases.items()}

    def _owner(self, word: int) -> int:
        relations = self._sentence.relations
        while relations[word] in _IN_NOUN_PHRASE or relations[word] in ("aux", "cop"):
            word = self._sentence.parents[word]
        return word

    def _anchor(self, origin: Origin) -> int:
        """Give the source word that heads the smallest phrase around a target word."""
        path = origin.path
        while True:
            inside = [at for at, word in enumerate(self._source) if f"{word.path}/".startswith(f"{path}/")]
            if inside:
                return next(word for word in inside if self._sentence.parents[word] not in inside)
            path = path.rpartition("/")[0]


def _place(word: int, words: list[int]) -> int | None:
    return words.index(word) if word in words else None
