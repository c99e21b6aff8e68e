"""With one rule of a bundled language left out, that rule's score falls and the others hold."""

import copy
from itertools import islice

import pytest

import synthlang
from synthlang.scores.by_rule.counting import score_by_rule
from synthlang.trees.convert import as_sentence

# Short sentences of EWT test, among which almost every rule of the language has work to do.
SENTENCES = {
    "agglutinating": [8, 14, 25, 31, 32, 65, 193, 271],
    "noun-classes": [8, 14, 17, 31, 65, 74, 193, 195],
    "verb-second": [27, 32, 65, 81, 230],
    "sov+overt": [25, 31, 81],
}
OF_ORDER = ("side of ", "rank of ", "whole phrases")


@pytest.fixture(scope="module")
def ewt(data):
    return list(islice(synthlang.read(data / "ewt/test.conllu.xz"), 300))


def without(language, place):
    """The other rules keep their turns, and so their draws."""
    broken = copy.copy(language)
    vars(broken).update(vars(language))
    broken.rules, broken.turns = (
        each[:place] + each[place + 1 :] for each in (language.rules, language.turns)
    )
    return broken


def fallen(hypotheses, references):
    return {rule for rule, value in score_by_rule(hypotheses, references)["rules"].items() if value < 100}


@pytest.mark.parametrize("name", SENTENCES)
def test_each_rule_left_out_lowers_its_own_scores(ewt, name):
    language, sentences = synthlang.Language.load(name), [ewt[at] for at in SENTENCES[name]]
    outs = [language.apply(sentence, 0) for sentence in sentences]
    right, references = [out.text for out in outs], [[as_sentence(out.to_conllu())] for out in outs]
    assert not fallen(right, references)
    tried = 0
    for place, rule in enumerate(language.rules):
        broken = without(language, place)
        try:
            hypotheses = [broken.apply(sentence, 0).text for sentence in sentences]
        except synthlang.SynthlangError:
            # A later table of forms cannot do without this rule.
            continue
        if [line.lower() for line in hypotheses] == right:
            continue
        tried += 1
        found, kind = fallen(hypotheses, references), rule.rule_name
        of_order = {each for each in found if each.startswith(OF_ORDER)}
        assert found, (place, kind)
        if kind == "mark":
            label = ".".join(rule.declared.by) or rule.declared.gloss
            assert {each.split()[0] for each in found} == {label}, place
        elif kind == "harmony":
            assert found == {"harmony"}
        elif kind == "case":
            assert found == {"case", "subject agreement", "object agreement", "indirect object agreement"}
        elif kind == "pseudo-words":
            assert "stems" in found and not of_order
        elif rule.rule_stage == "order":
            assert found == of_order, (place, kind)
        elif kind in ("classes", "set", "agree", "absorb", "drop"):
            # These show in the morphs that they feed and the words that they remove.
            assert "stems" not in found, (place, kind)
            # But a word that stays can take the second place, and case decides a possessor's side.
            assert not of_order or name == "verb-second", (place, kind)
        else:
            assert found & {"stems", "extra affixes"} and not of_order, (place, kind)
    assert tried >= 0.7 * len(language.rules)


@pytest.mark.parametrize("name", SENTENCES)
def test_swapping_the_first_two_words_lowers_only_the_scores_of_order(ewt, name):
    language = synthlang.Language.load(name)
    outs = [language.apply(sentence, 0) for sentence in ewt[:15]]
    swapped = [" ".join(out.words[1::-1] + out.words[2:]) for out in outs]
    found = fallen(swapped, [[as_sentence(out.to_conllu())] for out in outs])
    # A marker word that is out of place is a fault of its own rule.
    assert len(found) > 3 and all(each.startswith(OF_ORDER) or each.endswith("as a word") for each in found)
