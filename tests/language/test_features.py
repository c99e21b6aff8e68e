"""`classes`, `set`, `agree` and `absorb`."""

import pytest
from support import ROOT, SAMPLE

import synthlang
from synthlang import Language
from synthlang.errors import InputError, SettingError, SynthlangWarning
from synthlang.trees.sentence import Sentence

CORPUS = [*synthlang.read(SAMPLE), *synthlang.read(ROOT / "examples/inflection.conllu")]
CLASSES = {"rule": "classes", "shares": [0.6, 0.3, 0.1]}
SUBJECT = {"rule": "agree", "with": "subject", "features": ["Person", "Number"], "as": ["P", "N"]}
FIN = "VerbForm=Fin"


def parsed(text):
    """Each word is form/UPOS/head/relation, and then any features."""
    rows = [[*word.split("/"), "_"][:5] for word in text.split()]
    forms, upos, heads, deprels, feats = map(list, zip(*rows))
    blank = ["_"] * len(rows)
    return Sentence(forms, forms, upos, blank, feats, [int(head) - 1 for head in heads], deprels, blank)


def shown(sentence, rules, *names):
    sentence = CORPUS[sentence] if isinstance(sentence, int) else parsed(sentence)
    tree = Language(rules=rules, controlled=False, agreement="keep").apply(sentence, 0).tree
    values = {word.form: ".".join(word.feats[name] for name in names if name in word.feats) for word in tree}
    return {form: value for form, value in values.items() if value}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (1, {"has": "3.Sing"}),
        (11, {"are": "3.Plur"}),
        (13, {"were": "3.Plur"}),
        (15, {"sang": "1.Plur", "danced": "1.Plur"}),
        (
            f"we/PRON/0/root/Number=Plur|Person=1 who/PRON/3/nsubj/PronType=Rel left/VERB/1/acl:relcl/{FIN}",
            {"left": "1.Plur"},
        ),
        (
            f"facts/NOUN/4/nsubj:outer/Number=Plur are/AUX/4/cop/{FIN} I/PRON/4/nsubj/Number=Sing|Person=1 "
            f"left/VERB/0/root/{FIN}",
            {"are": "3.Plur", "left": "1.Sing"},
        ),
        (f"singing/VERB/2/csubj helps/VERB/0/root/{FIN}", {"helps": "3.Sing"}),
        (f"clothes/NOUN/2/nsubj/Number=Ptan dry/VERB/0/root/{FIN}", {"dry": "3.Plur"}),
        (f"go/VERB/0/root/N=Plur|{FIN}", {}),
    ],
)
def test_the_finite_word_agrees_with_its_subject(sentence, expected):
    assert shown(sentence, [SUBJECT], "P", "N") == expected


def test_a_verb_agrees_with_the_object_that_a_relative_clause_leaves_out():
    sentence = f"nets/NOUN/0/root/Number=Plur I/PRON/3/nsubj made/VERB/1/acl:relcl/{FIN}"
    assert shown(sentence, [SUBJECT | {"with": "object"}], "P", "N") == {"made": "3.Plur"}


def test_a_modifier_agrees_with_its_own_noun_and_loses_what_that_lacks():
    sentence = (
        "big/ADJ/3/amod/Gender=Fem red/ADJ/1/conj hen/NOUN/0/root/Number=Sing and/CCONJ/5/cc fox/NOUN/3/conj"
    )
    rule = {"rule": "agree", "with": "noun", "features": ["Number", "Gender"]}
    assert shown(sentence, [rule], "Number", "Gender") == {"big": "Sing", "red": "Sing", "hen": "Sing"}


def test_classes_are_the_declensions_of_case():
    classes = shown(2, [CLASSES], "Class")
    marked = Language(case="declension", verb_marking="none").apply(CORPUS[2], 2).words
    assert marked[1] == "teacher" + ("kar", "par", "pa")[int(classes["teacher"]) - 1]
    assert marked[7] == "map" + ("ker", "et", "ket")[int(classes["maps"]) - 1] and classes["maps"] != "1"


def test_a_lexicon_gives_classes(tmp_path):
    (tmp_path / "classes.tsv").write_text("map\t7\n")
    rule = {"rule": "classes", "lexicon": tmp_path / "classes.tsv"}
    assert shown(2, [rule], "Class") == {"teacher": "1", "children": "1", "maps": "7"}


def absorbing(where, feature):
    return {"rule": "absorb", "where": where, "feature": feature}


def test_absorb_takes_whole_expressions_by_their_lemmas():
    rules = [absorbing("* -[case]-> X", "A"), absorbing("* -[det|advmod|aux]-> X", "B")]
    assert shown(16, rules, "A", "B") == {"sail": "will_not", "omen": "because_of.a"}
    assert Language(rules=rules).apply(CORPUS[16], 0).text == "we sail omen ."


def test_an_absorbed_auxiliary_leaves_its_tense_and_agreement_to_the_verb():
    rules = [absorbing("* -[aux]-> X", "Aspect"), SUBJECT]
    assert shown(1, rules, "Aspect", "Tense", "P") == {"slept": "have.Pres.3"}


def test_keys_that_python_reserves_are_saved_as_they_are_written(tmp_path):
    language = Language(rules=[SUBJECT])
    language.save(tmp_path / "saved.toml")
    assert 'with = "subject"' in (tmp_path / "saved.toml").read_text()
    assert Language.load(tmp_path / "saved.toml").signature == language.signature
    with pytest.raises(SettingError, match="'as' must give each"):
        Language(rules=[SUBJECT | {"as": ["P"]}])


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (
            [CLASSES, {"rule": "agree", "with": "noun", "features": ["Clas"]}],
            "(?s)'Clas'.*nearest is 'Class'",
        ),
        ([{"rule": "mark", "by": ["Tens"]}], "(?s)'Tens'.*nearest is 'Tense'"),
        ([{"rule": "mark", "by": ["Class"]}, CLASSES], "'classes' gives it later"),
        ([{"rule": "strip", "where": "X [Class=1]"}, CLASSES], "'Class' never occurs"),
    ],
)
def test_a_feature_that_nothing_provides_is_an_error(rules, message):
    with pytest.raises(InputError, match=message):
        list(synthlang.transform(CORPUS, Language(rules=rules)))


def test_where_may_ask_for_what_an_earlier_rule_gives():
    giving = {"rule": "set", "where": "X [lemma=unicorn]", "features": {"Evident": "Nfh"}}
    language = Language(rules=[giving, {"rule": "mark", "where": "X [Evident=Nfh]", "form": "mis"}])
    with pytest.warns(SynthlangWarning):
        assert len(list(synthlang.transform(CORPUS, language))) == len(CORPUS)


def test_an_absorbed_word_gives_its_own_value_of_the_feature():
    rules = [absorbing("X [lemma=not]", "Polarity"), absorbing("* -[det]-> X; X [lemma=the]", "Definite")]
    assert shown(4, rules, "Polarity", "Definite") == {"dogs": "Def", "chase": "Neg", "fox": "Def"}


@pytest.mark.parametrize(
    ("rule", "feature"),
    [(absorbing("* -[case]-> X", "Case"), "Case"), (CLASSES | {"feature": "Gender"}, "Gender")],
)
def test_a_feature_that_a_rule_defines_has_none_of_the_source_s_values(rule, feature):
    sentence = parsed("she/PRON/2/nsubj/Case=Nom|Gender=Fem|PronType=Prs left/VERB/0/root")
    mark = {"rule": "mark", "where": "X []", "by": [feature]}
    assert Language(rules=[rule, mark]).apply(sentence, 0).text == "she left"
    reading = {"rule": "set", "where": f"X [{feature}]", "features": {"Seen": "Yes"}}
    assert Language(rules=[reading, rule, mark]).apply(sentence, 0).text != "she left"


def test_a_subject_that_states_no_number_has_its_verb_s():
    assert shown(f"some/DET/2/nsubj do/VERB/0/root/Number=Plur|{FIN}", [SUBJECT], "N") == {"do": "Plur"}
