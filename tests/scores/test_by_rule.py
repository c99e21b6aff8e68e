"""Each fault in a translation is charged once, to the rule that it breaks."""

import json
import unicodedata

import pytest
from support import SAMPLE, conllu, run

import synthlang
from synthlang.trees.convert import as_sentence

DOGS = conllu(
    "the/DET/3/det old/ADJ/3/amod dogs=dog/NOUN/4/nsubj/Number=Plur "
    "chased=chase/VERB/0/root/Tense=Past|VerbForm=Fin "
    "the/DET/7/det lazy/ADJ/7/amod rabbit/NOUN/4/obj/Number=Sing ./PUNCT/4/punct"
)
NUMBER = {"rule": "mark", "where": "X [upos=NOUN]", "by": ["Number"], "forms": {"Plur": "lor", "Sing": ""}}
ON_VERB = {"rule": "mark", "where": "X [upos=VERB]"}
RULES = [
    {"rule": "agree", "with": "subject", "features": ["Number"]},
    "strip",
    NUMBER,
    {"rule": "mark", "where": "* -[nsubj]-> X", "form": "ku", "gloss": "NOM"},
    {"rule": "mark", "where": "* -[obj]-> X", "form": "wo", "gloss": "ACC", "place": "after phrase"},
    ON_VERB | {"by": ["Number"], "forms": {"Plur": "ni", "Sing": "mi"}, "place": "prefix"},
]


def trees(language, sentences):
    return [as_sentence(language.apply(sentence, at).to_conllu()) for at, sentence in enumerate(sentences)]


def faults(hypotheses, references):
    counts = synthlang.score(hypotheses, references, by_rule=True)["counts"]
    return {
        rule: count["of"] - count["right"] for rule, count in counts.items() if count["of"] > count["right"]
    }


@pytest.fixture(scope="module")
def dogs():
    [tree] = trees(synthlang.Language("SOV", rules=RULES), [DOGS])
    assert " ".join(tree.forms) == "the old doglorku the lazy rabbit wo nichase ."
    return tree


@pytest.mark.parametrize(
    ("hypothesis", "rule"),
    [
        ("The old dog-lor-ku, the lazy rabbit wo NI-chase.", None),
        ("“the old-doglorku the lazy rabbit wo nichase”", None),
        ("the old dogku the lazy rabbit wo nichase", "Number on nouns"),
        ("the old doglorku the lazy rabbitlor wo nichase", "Number on nouns"),
        ("the old lordogku the lazy rabbit wo nichase", "Number on nouns"),
        ("the old dogzuzku the lazy rabbit wo nichase", "Number on nouns"),
        ("the old doglorku the lazy rabbit wo michase", "Number on verbs"),
        ("the old doglor the lazy rabbit wo nichase", "NOM on nouns"),
        ("the old doglorku the lazy rabbitku wo nichase", "NOM on nouns"),
        ("the old dogkulor the lazy rabbit wo nichase", "affix order"),
        ("the old doglorku the lazy rabbit wo nichasefum", "extra affixes"),
        ("the old doglorku the lazy rabbit nichase", "ACC as a word"),
        ("the old doglorku the lazy rabbit ga nichase", "ACC as a word"),
        ("the old doglorku wo the lazy rabbit nichase", "ACC as a word"),
        ("the old doglorku wo the lazy rabbit wo nichase", "ACC as a word"),
        ("the old doglorku the lazy rabit wo nichase", "stems"),
        ("the old doglorku the lazy rabbit wo nichsae", "stems"),
        ("the old lorku the lazy rabbit wo nichase", "stems"),
        ("the old zzz the lazy rabbit wo nichase", "stems"),
        ("the old the lazy rabbit wo nichase", "stems"),
        ("old doglorku the lazy rabbit wo nichase", "stems"),
        ("the old doglorku the the lazy rabbit wo nichase", "extra words"),
        ("the old doglorku nichase the lazy rabbit wo", "side of obj"),
        ("the doglorku old the lazy rabbit wo nichase", "side of amod"),
        ("the lazy rabbit wo the old doglorku nichase", "rank of nsubj"),
        ("old the doglorku the lazy rabbit wo nichase", "rank of det"),
        ("the the old doglorku lazy rabbit wo nichase", "whole phrases"),
    ],
)
def test_one_fault_is_charged_once_to_its_rule(dogs, hypothesis, rule):
    assert faults([hypothesis], [dogs]) == ({rule: 1} if rule else {})


@pytest.mark.parametrize(
    ("keys", "right", "wrong"),
    [
        ({"place": "infix", "form": "um"}, "chumase", ["chase", "chasume", "umchase", "chinase"]),
        ({"place": "circumfix", "form": "ge...en"}, "gechaseen", ["chase", "gechase", "chaseen"]),
        ({"place": "reduplicate", "form": "syllable"}, "chachase", ["chase", "chasechase"]),
    ],
)
def test_affixes_of_every_place(keys, right, wrong):
    source = conllu("dogs=dog/NOUN/2/nsubj chased=chase/VERB/0/root")
    references = trees(synthlang.Language(rules=["strip", ON_VERB | keys | {"gloss": "PST"}]), [source])
    assert faults([f"dog {right}"], references) == {}
    for form in wrong:
        assert faults([f"dog {form}"], references) == {"PST on verbs": 1}, form


def test_a_right_affix_with_the_wrong_vowel_is_a_fault_of_harmony():
    source = conllu("bells=bell/NOUN/0/root/Number=Plur dogs=dog/NOUN/1/conj/Number=Plur")
    language = synthlang.Language(rules=["strip", NUMBER, {"rule": "harmony", "sets": ["ao", "eö"]}])
    references = trees(language, [source])
    assert faults([unicodedata.normalize("NFD", "belllör doglor")], references) == {}
    assert faults(["belllor doglör"], references) == {"harmony": 2}
    assert faults(["belllir doglor"], references) == {"Number on nouns": 1}


@pytest.mark.parametrize("name", ["sov", "sov+overt"])
def test_cheats_score_low(name):
    sentences = list(synthlang.read(SAMPLE))
    references = trees(synthlang.Language.load(name), sentences)
    cheats = [
        ["" for _ in references],
        [" ".join(sentence.forms) for sentence in sentences],
        [" ".join(sorted(tree.lemmas)) for tree in references],
        [" ".join(f"{form} {form}" for form in tree.forms) for tree in references],
        [" ".join(form for tree in references for form in tree.forms)] * len(references),
    ]
    for cheat in cheats:
        assert synthlang.score(cheat, references, by_rule=True)["overall"] < 30, cheat[0]


def test_another_draw_of_a_free_order_is_set_apart():
    sentences, language = list(synthlang.read(SAMPLE)) * 2, synthlang.Language.load("random+overt")
    others = [language.with_seed(1).apply(sentence, at).text for at, sentence in enumerate(sentences)]
    result = synthlang.score(others, trees(language, sentences), by_rule=True)
    assert result["overall"] == 100 and set(result["rules"].values()) == {100}
    assert result["free_orders"]["side of obj"] < 80 and "side of det" in result["rules"]


def test_a_needless_affix_counts_among_words_of_its_own_kind():
    rule = NUMBER | {"where": "X [Number]", "forms": {"Plur": "lor", "Sing": "ta"}}
    source = conllu("this/DET/3/det/Number=Sing old/ADJ/3/amod dog/NOUN/0/root/Number=Plur")
    references = trees(synthlang.Language(rules=[rule]), [source])
    assert faults(["thista oldlor doglor"], references) == {"Number on modifiers": 1}


def test_words_may_be_joined_as_people_write_them():
    source = conllu("we/PRON/4/nsubj can/AUX/4/aux not/PART/4/advmod say/VERB/0/root it/PRON/4/obj")
    references = trees(synthlang.Language(), [source])
    assert faults(["We cannot say,it."], references) == {}


def test_a_very_long_line_is_all_extra_words(dogs):
    found = faults([" ".join(dogs.forms) + " the dog" * 2000 + " " + "lor" * 2000], [dogs])
    assert found == {"extra words": 4001}


def test_the_command_reads_files_as_people_save_them(tmp_path):
    hypotheses, references = tmp_path / "hyp", tmp_path / "items.conllu"
    options = ["transform", SAMPLE, "--language", "sov+overt", "-q"]
    lines = run(*options).stdout.splitlines()
    references.write_text(run(*options, "--to", "conllu").stdout, encoding="utf-8")
    hypotheses.write_bytes(("\ufeff" + "\r\n".join(lines)).encode())
    result = json.loads(run("score", hypotheses, references, "--by-rule", "--json").stdout)
    assert result["overall"] == result["exact"] == 100 and set(result["rules"].values()) == {100}
    assert {"stems", "case", "subject agreement", "object agreement", "side of obj"} <= result["rules"].keys()
    assert "rules" not in json.loads(run("score", hypotheses, references, "--json").stdout)
    assert "not CoNLL-U" in run("score", hypotheses, hypotheses, "--by-rule", fails=True).output
    hypotheses.write_text("one line\n")
    assert "has 1 lines" in run("score", hypotheses, references, "--by-rule", fails=True).output
    with pytest.raises(synthlang.SynthlangError, match="needs the references' trees"):
        synthlang.score(["a"], ["a"], by_rule=True)
