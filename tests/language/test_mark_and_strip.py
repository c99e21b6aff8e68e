"""The rules `mark` and `strip`, their glosses, and what `check`, `stats` and `pairs` make of them."""

import json
from itertools import product

import pytest
from support import SAMPLE, conllu, run

import synthlang
from synthlang import Language
from synthlang.errors import SettingError, SynthlangWarning
from synthlang.language.rules.forms.form_tables import invented
from synthlang.minimal_pairs.carrying import Carrier
from synthlang.realization.glosses import gloss_of
from synthlang.realization.morphs import Sounds, leipzig, morphs_in
from synthlang.trees.convert import as_sentence

NOUNS, VERBS = "X [upos=NOUN]", "X [upos=VERB]"
STRIP = {"rule": "strip", "where": "X [upos=NOUN|VERB]"}
AGREE = {"rule": "agree", "with": "subject", "features": ["Person", "Number"]}


def sentence(*rows):
    """Each row has form, lemma, UPOS, XPOS, FEATS, head and relation."""
    lines = ("\t".join([str(at), *row.split(), "_", "_"]) for at, row in enumerate(rows, 1))
    return as_sentence("\n".join(lines) + "\n\n", 0)


def bakers(noun="Bakers baker NOUN NNS Number=Plur", verb="saw see VERB VBD Tense=Past|VerbForm=Fin"):
    fox = ("the the DET DT _ 4 det", "fox fox NOUN NN Number=Sing 2 obj")
    return sentence(f"{noun} 2 nsubj", f"{verb} 0 root", *fox)


def mark(where=NOUNS, **keys):
    return {"rule": "mark", "where": where, **keys}


def say(*rules, words=None, **settings):
    return Language(rules=rules, **settings).apply(words or bakers(), 0)


def glossed(out):
    return tuple(map(" ".join, zip(*(leipzig(out.tree.morphs(word)) for word in out.order))))


@pytest.mark.parametrize(
    ("place", "form", "text", "gloss"),
    [
        ("suffix", "ka", "Baker-ka", "baker-PL"),
        ("suffix", "", "Baker-∅", "baker-PL"),
        ("prefix", "ka", "Ka-baker", "PL-baker"),
        ("infix", "um", "B<um>aker", "<PL>baker"),
        ("circumfix", "ge...en", "Ge-baker-en", "PL-baker-PL"),
        ("reduplicate", "stem", "Baker~baker", "PL~baker"),
        ("reduplicate", "syllable", "Ba~baker", "PL~baker"),
        ("before", "ka", "Ka baker", "PL baker"),
        ("after", "ka", "Baker ka", "baker PL"),
    ],
)
def test_each_place_is_written_glossed_and_read_back(place, form, text, gloss):
    out = say(STRIP, mark("X [Number=Plur]", place=place, form=form), casing="sentence")
    assert glossed(out) == (f"{text} see the fox", f"{gloss} see the fox")
    assert out.text == text.translate(dict.fromkeys(map(ord, "-∅<>~"))) + " see the fox"
    written = as_sentence(out.to_conllu(), 0)
    read = [leipzig(morphs_in(form, misc)) for form, misc in zip(written.forms, written.misc)]
    assert tuple(map(" ".join, zip(*read))) == glossed(out)


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("suffix", "the foxab"),
        ("prefix", "the bafox"),
        ("after", "the fox a b"),
        ("before", "the b a fox"),
        ("after phrase", "the fox a b"),
        ("before phrase", "b a the fox"),
    ],
)
def test_a_later_marker_is_further_out(place, text):
    rules = [mark("* -[obj]-> X", place=place, form=form) for form in "ab"]
    assert say(*rules, order="SOV").text == f"bakers {text} saw"


def test_a_name_takes_one_marker_at_its_edge():
    name = conllu("Ada/NNP/4/nsubj Mae/NNP/1/flat Quill/NNP/1/flat left/VBD/0/root")
    out = Language(rules=[mark("X [upos=PROPN]", place="circumfix", form="ge...en")])(name)
    assert out.text == "geada mae quillen left"


def test_stems_are_glossed_by_their_source_and_copies_follow_their_stem():
    assert glossed(say(mark(VERBS, form="ka", gloss="Q")))[1] == "baker.PL see.PST-Q the fox"
    out = say(STRIP, mark("X [Number=Plur]", place="reduplicate"), "pseudo-words")
    assert out.words[0] == 2 * out.tree.lemmas[0] and "baker" not in out.text
    assert glossed(out)[1] == "PL~baker see the fox"


def test_glosses_are_leipzigs():
    features = {"Number": "Sing", "Person": "3", "Tense": "Past", "Class": "1", "Case": "of"}
    assert gloss_of(tuple(features.items())) == "3SG.PST.CL1.OF"
    for names in (("ObjPerson", "ObjNumber"), ("Person[obj]", "Number[obj]")):
        assert gloss_of(tuple(zip(names, ("1", "Plur")))) == "1PL.OBJ"


def test_a_table_has_gaps_defaults_and_bare_keys():
    by = ["Number", "Person"]
    assert say(mark("X [upos]", by=by, forms={"Plur": {"_": "i"}, "*": "o"})).text == "bakersi saw the foxo"
    assert say(mark(VERBS, by=by, forms={"_._": "e"})).text == "bakers sawe the fox"
    with pytest.raises(SettingError, match=r"no form for 'Sing\._'.*'fox' has in sentence 1: Bakers saw"):
        say(mark(by=by, forms={"Plur.*": "i"}))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"forms": {"Plur": "i"}}, "'by' must name"),
        ({"by": ["Number", "Class"], "forms": {"Plur": "i"}}, "does not fit"),
        ({"by": "Number", "forms": {"Plur": "a b"}}, "one word"),
        ({"by": "Number", "form": "a", "forms": {"Plur": "i"}}, "cannot be given with"),
        ({"place": "circumfix", "form": "geen"}, "between the halves"),
        ({"form": "ge...t"}, "is a circumfix"),
        ({"place": "reduplicate", "form": "ka"}, "'stem' or 'syllable'"),
    ],
)
def test_bad_keys_are_refused(keys, message):
    with pytest.raises(SettingError, match=message):
        Language(rules=[mark(**keys)])


def test_invented_forms_are_short_and_differ_even_under_harmony():
    sounds = Sounds(tuple("ptkmnsl"), tuple("aouäöü"), (tuple("aou"), tuple("äöü")))
    cells = [(("Person", person), ("Number", n)) for person, n in product("123_", ("Sing", "Plur"))]
    forms = [invented(cell, 5, turn, sounds) for cell in cells for turn in range(10)]
    assert len(set(forms)) == 80 and max(map(len, forms)) <= 4 and set("".join(forms)) == set("ptkmnslaou")
    assert len({say(mark(by="Number"), seed=seed).text for seed in (1, 1, 2)}) == 2


def test_features_stay_only_where_a_morph_shows_them():
    assert say(AGREE, mark(VERBS, by="Number")).tree.feats[1] == "Number=Plur|Tense=Past|VerbForm=Fin"


def checked(tmp_path, *rules):
    Language(rules=rules).save(path := tmp_path / "made.toml")
    report = run("check", SAMPLE, "--language", "original", "--language", path, "--json").stdout
    return [found["description"] for found in json.loads(report)["confounds"]]


def test_check_reports_only_accidents(tmp_path):
    meant = mark("X [upos=NOUN|PROPN]", by="Number", forms={"Sing": "a", "Plur": "a"})
    assert checked(tmp_path, AGREE, STRIP, meant, mark(VERBS, by=["Person", "Number"], place="prefix")) == []
    assert checked(tmp_path, meant, mark("X [Tense=Past]", form="a")) == [
        "The suffix 'a' is both PL and PST and SG"
    ]


@pytest.mark.parametrize("plural", ["Plural", "Pl", "Plru"])
def test_a_default_does_not_hide_a_misspelt_value(plural):
    with pytest.raises(SettingError, match=f"has '{plural}' in `forms`.*Number=Plur"):
        say(mark(by="Number", forms={plural: "i", "*": ""}))
    assert say(mark(by="Number", forms={"Dual": "i", "*": "o"})).text == "bakerso saw the foxo"


def test_harmony_does_not_merge_a_paradigm_in_silence(tmp_path):
    harmony = {"rule": "harmony", "sets": ["aou", "eiy"]}
    with pytest.raises(SettingError, match="of the case 'implicit' alike"):
        Language(case="implicit", rules=[harmony])
    case = {"rule": "case", "paradigm": {"nsubj": "ka", "dobj": "ke", "iobj": "ni"}}
    with pytest.warns(SynthlangWarning, match="'ka' and 'ke'"):
        assert any(
            found.startswith("The suffix 'ke' is both ACC") for found in checked(tmp_path, case, harmony)
        )


def test_stats_sees_the_roles_that_mark_shows():
    def ambiguity(*rules):
        nouns = ["Bakers baker NOUN NNS Number=Plur", "Cook cook NOUN NN Number=Sing"]
        corpus = [bakers(noun) for noun in nouns] * 20
        outs = synthlang.transform(corpus, Language("random", rules=[*rules]))
        return synthlang.statistics([out.to_conllu() for out in outs])["role_ambiguity_by_cue"]

    assert ambiguity(mark(by="Number"))["markers"] > 0.9
    assert ambiguity(mark("* -[obj]-> X", form="o", place="after phrase"))["markers"] < 0.1
    assert ambiguity(AGREE, mark(VERBS, by="Number"))["agreement"] < 0.6


def test_pairs_break_only_agreement_that_can_be_seen():
    number = {"by": "Number", "forms": {"Sing": "o", "Plur": "i"}}
    concord = {"rule": "agree", "with": "noun", "features": "Number"}
    rules = [AGREE, concord, STRIP, mark("X [upos=VERB|DET]", **number)]

    def twins(*rules):
        pairs = synthlang.pairs([bakers()], Language(rules=rules), violations=["verb-marking", "concord"])
        return [pair["sentence_bad"] for pair in pairs]

    assert twins(*rules, mark(**number)) == ["bakeri seeo theo foxo", "bakeri seei thei foxo"]
    assert twins(*rules) == []


def test_a_carried_pair_stays_bad():
    sings = "sees see VERB VBZ Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"
    good, bad = bakers("Baker baker NOUN NN Number=Sing", sings), bakers(verb=sings)
    number = mark("X [upos=NOUN|VERB]", by="Number", forms={"Sing": "", "Plur": "i"})
    [pair] = Carrier([Language(rules=[AGREE, STRIP, number])])([good], [bad], 0, "")
    assert (pair["sentence_good"], pair["sentence_bad"]) == ("baker see the fox", "bakeri see the fox")
    plain = Language(rules=[STRIP, mark(by="Number")], agreement="keep")
    assert Carrier([plain])([good], [bad], 0, "") == []
