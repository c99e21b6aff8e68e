"""The three invented languages obey their grammars, by a reader of CoNLL-U that shares no code with them.

The checks know each language's paradigms, and find subjects, nouns and main clauses by the tree alone.
The tests take a sample of EWT test. Run this file as a script to count in all of it.
"""

import os
import re
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import conllu
import pytest
from support import ROOT, SAMPLE, assert_valid, run, say

import synthlang

NAMES = ("agglutinating", "noun-classes", "verb-second")
BACK, FRONT = "aou", "eöü"
SUBJECT_SUFFIXES = {
    "1Sing": "mo",
    "1Plur": "muk",
    "2Sing": "san",
    "2Plur": "san",
    "3Sing": "ta",
    "3Plur": "lut",
}
SUBJECT_PREFIXES = {"1Sing": "ni", "1Plur": "tu", "2Sing": "u", "2Plur": "u", "3Sing": "a", "3Plur": "wa"}
PLURAL_PREFIXES = {"mu": "ba", "ki": "vi", "li": "ma", "lu": "zi"}
FUSED_ENDINGS = {
    "Pres": dict(zip(SUBJECT_SUFFIXES, "o ame est est it and".split())),
    "Past": dict(zip(SUBJECT_SUFFIXES, "ud umo osk osk av eru".split())),
}
OUTSIDE = {"punct", "cc", "discourse", "vocative", "parataxis", "list", "reparandum", "conj"}


class Tree:
    def __init__(self, tokens):
        self.words = [token for token in tokens if isinstance(token["id"], int)]
        self._below = defaultdict(list)
        for word in self.words:
            word["feats"], word["misc"] = word["feats"] or {}, word["misc"] or {}
            word["relation"] = word["deprel"].partition(":")[0]
            self._below[word["head"]].append(word)

    def below(self, word, *relations):
        return [other for other in self._below[word["id"]] if not relations or other["relation"] in relations]

    def head(self, word):
        return self.words[word["head"] - 1] if word["head"] else None

    def phrase(self, word):
        return [word, *(each for other in self.below(word) for each in self.phrase(other))]

    def unit(self, word):
        """A name or hyphenated word has its affixes at an edge."""
        pieces = self.below(word, "flat", "goeswith", "fixed")
        near = [
            other for other in self.words[max(0, word["id"] - 2) : word["id"] + 1] if other["form"] == "-"
        ]
        return bool(pieces or near or word["upos"] == "PROPN" or word["xpos"] in ("NNP", "NNPS"))

    def finite(self, head):
        verbs = [head, *self.below(head, "aux", "cop")]
        found = [word for word in verbs if word["feats"].get("VerbForm") == "Fin"]
        return found[0] if len(found) == 1 else None

    def subjects(self):
        """Yield each finite verb with its subject, and the person and number that it must show."""
        for subject in self.words:
            head = self.head(subject)
            if subject["relation"] != "nsubj" or len(self.below(head, "nsubj", "csubj")) > 1:
                continue
            feats, verb = subject["feats"], self.finite(head)
            number = feats.get("Number", "Sing" if feats.get("Person") == "2" else None)
            if verb is None or self.unit(verb) or number is None or feats.get("PronType") == "Rel":
                continue
            persons, number = [feats.get("Person", "3")], number.replace("Ptan", "Plur")
            conjuncts = self.below(subject, "conj")
            links = {link["misc"].get("MGloss") for each in conjuncts for link in self.below(each, "cc")}
            if links & {"and", "&", "plus"}:
                persons, number = persons + [each["feats"].get("Person", "3") for each in conjuncts], "Plur"
            yield verb, subject, min(persons) + number

    def modifiers(self):
        """Yield each determiner, adjective and possessive of a common noun, with that noun."""
        for word in self.words:
            is_possessive = word["deprel"] == "nmod:poss" and "Poss" in word["feats"]
            if is_possessive or (word["relation"] in ("det", "amod") and word["upos"] in ("DET", "ADJ")):
                noun = self.head(word)
                if noun["upos"] == "NOUN" and not (self.unit(word) or self.unit(noun)) and affixes(noun):
                    yield word, noun


def affixes(word):
    """Give the morphs around the stem, which is the lemma. They must spell the word."""
    morphs = [morph.strip("∅") for morph in word["misc"].get("MSeg", "").split("-")]
    return (
        [morph for morph in morphs if morph != word["lemma"].lower()]
        if "".join(morphs) == word["form"]
        else []
    )


def harmony(tree):
    for word in tree.words:
        stem = word["lemma"].lower()
        if (vowels := re.findall(f"[{BACK}{FRONT}]", stem)) and len(word["form"]) > len(stem):
            wrong = FRONT if vowels[-1] in BACK else BACK
            yield word["form"].startswith(stem) and set(wrong).isdisjoint(word["form"][len(stem) :])


def suffix_agreement(tree):
    for verb, _, shown in tree.subjects():
        backed = verb["form"].translate(str.maketrans(FRONT, BACK))
        yield bool(re.search(f"{SUBJECT_SUFFIXES[shown]}(ku)?(pu)?$", backed))


def prefix_agreement(tree):
    for verb, subject, shown in tree.subjects():
        wanted = SUBJECT_PREFIXES[shown]
        if subject["upos"] == "NOUN" and shown[0] == "3":
            if tree.unit(subject) or not affixes(subject):
                continue
            wanted = affixes(subject)[0]
            wanted = PLURAL_PREFIXES.get(wanted, wanted) if shown == "3Plur" else wanted
        yield affixes(verb)[:1] == [wanted]


def prefix_concord(tree):
    for word, noun in tree.modifiers():
        yield affixes(word)[:1] == affixes(noun)[:1]


def fused_agreement(tree):
    for verb, _, shown in tree.subjects():
        if tense := verb["feats"].get("Tense"):
            yield affixes(verb) == [FUSED_ENDINGS[tense][shown]]


def fused_concord(tree):
    for word, noun in tree.modifiers():
        yield affixes(word)[-1:] == affixes(noun)[-1:]


def verb_second(tree):
    """In a main clause with a subject, the words before the finite verb are one whole phrase."""
    waiting = [word for word in tree.words if word["head"] == 0]
    for head in waiting:
        if tree.below(head, "mark"):
            continue
        waiting += tree.below(head, "conj", "parataxis")
        verb = tree.finite(head)
        if verb is None or not tree.below(head, "nsubj", "csubj", "expl"):
            continue
        members = [head, *(word for word in tree.below(head) if word["relation"] not in OUTSIDE)]
        before = [word for word in members if word["id"] < verb["id"]]
        if head in before and tree.below(head, "cop"):
            # A predicate is one phrase, as in *how big is it*.
            yield not any(word["relation"] in ("nsubj", "csubj") for word in before)
        else:
            yield len(before) == 1 and before != [head]


def without(name):
    return lambda rule: None if rule["rule"] == name else rule


def misled(controller):
    """Have what agrees with this controller take its features from a word that has nothing to do with it."""
    where = "X [upos=DET|ADJ|VERB|AUX]; Y [upos=NOUN|PRON]; length(X,Y) > 3"
    return lambda rule: rule | {"with": None, "where": where} if rule.get("with") == controller else rule


# Each with its language, the fewest places that it must find in the sample, and a way to break its rule.
CHECKS = {
    suffix_agreement: ("agglutinating", 25, misled("subject")),
    harmony: ("agglutinating", 150, without("harmony")),
    prefix_agreement: ("noun-classes", 50, misled("subject")),
    prefix_concord: ("noun-classes", 50, misled("noun")),
    fused_agreement: ("verb-second", 50, misled("subject")),
    fused_concord: ("verb-second", 50, misled("noun")),
    verb_second: ("verb-second", 30, without("verb-second")),
}


def written(sentences, language):
    return "".join(out.to_conllu() for out in synthlang.transform(sentences, language))


def judged(check, text):
    return Counter(result for tokens in conllu.parse(text) for result in check(Tree(tokens)))


@pytest.fixture(scope="module")
def texts(data):
    sample = list(synthlang.read(data / "ewt/test.conllu.xz"))[::25]
    return {name: written(sample, name) for name in NAMES}


@pytest.mark.parametrize("check", CHECKS)
def test_each_rule_holds_in_a_treebank(texts, check):
    name, least, _ = CHECKS[check]
    found = judged(check, texts[name])
    assert found[True] >= max(least, 0.995 * found.total())


@pytest.mark.parametrize("check", CHECKS)
def test_each_check_fails_when_its_rule_is_broken(check):
    name, _, breaking = CHECKS[check]
    rules = tomllib.loads((ROOT / f"synthlang/language/bundled/{name}.toml").read_text("utf-8"))["rules"]
    language = synthlang.Language(rules=[rule | {"optional": True} for rule in map(breaking, rules) if rule])
    assert judged(check, written(synthlang.read(SAMPLE), language))[False] >= 2


def test_the_trees_are_valid(texts, tmp_path):
    numbered = (text.replace("# sent_id = ", f"# sent_id = {name}-") for name, text in texts.items())
    (tmp_path / "all.conllu").write_text("".join(numbered), "utf-8")
    assert_valid(tmp_path / "all.conllu")


@pytest.mark.parametrize("name", NAMES)
def test_a_small_corpus_may_lack_most_constructions(name):
    assert run("transform", SAMPLE, "--language", name, "-q").stderr == ""


def test_a_parser_s_lemma_leaves_no_inflection_in_a_stem():
    words = "these/DET/2/det/Number=Plur nets=net/NOUN/0/root/Number=Plur"
    assert say(words, rules=["strip"]) == "this net"


@pytest.mark.parametrize(
    ("subject", "feats", "wanted"),
    [("2005", "", "sg"), ("five", "Number=Sing|", "sg"), ("five", "", "pl"), ("2005", "Number=Plur|", "pl")],
)
def test_a_numeral_that_names_one_thing_is_a_singular_subject(subject, feats, wanted):
    agree = {"rule": "agree", "with": "subject", "features": ["Number"]}
    mark = {"rule": "mark", "where": "X [upos=VERB]", "by": ["Number"], "forms": {"Sing": "sg", "Plur": "pl"}}
    said = say(f"{subject}/NUM/2/nsubj went/VERB/0/root/{feats}VerbForm=Fin", rules=[agree, mark])
    assert said == f"{subject} went{wanted}"


def test_a_possessive_or_a_conjunct_agrees_with_one_word_and_not_its_coordination():
    agree = {"rule": "agree", "where": "Y -[nmod:poss|conj]-> X", "features": ["Number"]}
    mark = {"rule": "mark", "where": "X [Number]", "by": ["Number"], "forms": {"Sing": "", "Plur": "pl"}}
    words = "my/PRON/2/nmod:poss net/NOUN/0/root/Number=Sing and/CCONJ/4/cc oar/NOUN/2/conj"
    assert say(words, rules=[agree, mark]) == "my net and oar"


if __name__ == "__main__":
    treebank = list(synthlang.read(Path(os.environ["SYNTHLANG_TEST_DATA"]) / "ewt/test.conllu.xz"))
    whole = {name: written(treebank, name) for name in NAMES}
    for check, (name, *_) in CHECKS.items():
        found = judged(check, whole[name])
        print(f"{name:14} {check.__name__:17} {found[True]:5} of {found.total()}")
