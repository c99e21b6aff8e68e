"""A variant differs from its control only in the feature under study. The small cases are model-written."""

import json
import re
import unicodedata
from itertools import pairwise

import conllu as conllu_library
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, conllu, run, say, trees

import synthlang
from synthlang.trees.convert import as_sentence

CASES = ROOT / "tests" / "cases" / "language"


def transformed(case, options, **checks):
    given = [CASES / item if item.endswith(".toml") else item for item in options.split()]
    return run("transform", CASES / f"{case}.conllu", "-q", *given, **checks)


@pytest.mark.parametrize(
    ("case", "options", "expected"),
    [
        ("name-and-hyphen", "--language noun-first.toml", ["left new york", "long - grain rice"]),
        ("name-and-hyphen", "--language noun-first.toml", ["\na goat old"]),
        ("head-final-negation", "--language head-final --no-controlled", ["mend today wo n't ."]),
        ("head-final-negation", "--language head-final", ["mend today will not ."]),
        ("japanese-sov", "--lang ja --order SOV", ["猫 魚 食べ て い た 。"]),
        ("japanese-sov", "--lang ja --order SVO --no-controlled", ["猫 が 食べ て い た 魚 を 。"]),
        ("spans", "--language head-final --keep-together NER", ["the bank of england"]),
        ("stranded-comma", "--language head-initial", ["mended nora nets , after lunch .\n" * 2]),
        ("bracket-scope", "--language head-final", ["nora ( hull from ; baker ) slept ."]),
        ("wh-head-initial", "--language head-initial", ["the shed in which slept nora"]),
        (
            "coordination",
            "--order SOV --case overt --no-controlled",
            ["nora.nsubj.sg and ivo ", "fed.dobj.pl.nsubj.pl"],
        ),
        ("coordination", "--order SOV --case overt", ["ivo.nsubj.sg", "mule.dobj.pl"]),
        (
            "quantifier-unmarked",
            "--order OSV --case overt --no-controlled",
            ["two.nsubj.pl", "both many fed"],
        ),
        ("quantifier-unmarked", "--order OSV --case overt", ["both.dobj.pl many.nsubj.pl"]),
        ("marker-in-name", "--case overt --no-controlled", ["nora.nsubj.sg quill"]),
        ("marker-in-name", "--case overt", ["nora quill.nsubj.sg"]),
        ("pronoun-case", "", ["she thanked he ."]),
        ("ergative-ccomp", "--language ergative", ["nora.erg.sg told", "ivo.abs.sg was"]),
        ("goeswith", "--order SOV --case overt", [" note book.dobj.pl "]),
        ("reduced-pronoun", "--case overt", ["we.dobj.pl"]),
        ("placeholder-lemma", "--case overt", ["they.nsubj.pl"]),
        ("french-pronouns", "--lang fr --case overt", ["elle.nsubj.sg je.dobj.sg"]),
        ("french-pronouns", "--lang fr --case overt --no-controlled", ["elle.nsubj.sg me.dobj.sg"]),
        ("turkish-i", "--lang tr --order OVS", ["ot yedi inek\n"]),
        ("ud-v1", "--to conllu", ["\t2\tobj\t", "\t2\tobl\t"]),
    ],
)
def test_small_cases(case, options, expected):
    output = transformed(case, options).stdout
    assert [part for part in expected if part not in output] == [], output


@pytest.mark.parametrize(("case", "lang"), [("french-pronouns", "fr"), ("finnish-caseless", "fi")])
def test_an_english_rule_refuses_other_languages(case, lang):
    assert "for en only" in transformed(case, f"--lang {lang} --language caseless.toml", fails=True).stderr


@pytest.mark.parametrize(
    ("words", "unit"),
    [
        ("Dr./PROPN/2/nmod:desc Quill/PROPN/3/nsubj slept/VERB/0/root", "dr. quill"),
        ("Apollo/PROPN/3/nsubj 11/NUM/1/nummod flew/VERB/0/root", "apollo 11"),
        ("10/NUM/4/nummod –/SYM/3/case 12/NUM/1/nmod goats/NOUN/0/root", "10 – 12"),
        ("as/ADV/4/advmod well/ADV/1/fixed as/ADP/1/fixed goats/NOUN/0/root", "as well as"),
    ],
)
def test_units_survive_any_order_by_the_tree(words, unit):
    def lines(**keys):
        rules = [{"rule": "random-projective", **keys}]
        return [say(words, rules=rules, seed=seed) for seed in range(20)]

    assert all(unit in line for line in lines())
    assert not all(unit in line for line in lines(split_units=True))


def test_a_conjunction_of_ud_1_goes_with_the_next_conjunct():
    words = "sold/VERB/0/root pies/NOUN/1/dobj and/CONJ/2/cc nets/NOUN/2/conj"
    assert as_sentence(conllu(words))[2].parent.form == "nets"


def test_an_argument_headed_by_a_symbol_is_marked_when_controlled():
    words = "85/NUM/2/nummod %/SYM/3/nsubj left/VERB/0/root"
    assert say(words, case="overt", controlled=True).startswith("85 %.nsubj.")


def test_marks_inside_a_lemma_never_reach_the_text():
    words = "Kirjakaupat=kirja#kauppa/NOUN/2/nsubj/Number=Plur sulkivat/VERB/0/root"
    assert say(words, case="overt", lang="fi").startswith("kirjakauppa:pl.nsubj.pl ")
    assert say(words, case="overt", lang="fi", controlled=False).startswith("kirjakauppa.nsubj.pl ")


def test_a_lexicon_ignores_normal_form(tmp_path):
    (lexicon := tmp_path / "classes.csv").write_text(unicodedata.normalize("NFD", "café,2\n"))
    assert say("café/NOUN/2/nsubj shut/VERB/0/root", case="declension", lexicon=lexicon).startswith("cafépar")


def test_controlled_features_describe_the_new_forms():
    words = "She/PRON/2/nsubj/Case=Nom|Person=3 sleeps=sleep/VBZ/0/root/Number=Sing|Person=3|Tense=Pres"
    [[she, sleep]] = conllu_library.parse(
        synthlang.Language(controlled=True).apply(conllu(words), 0).to_conllu()
    )
    assert (she["feats"], sleep["feats"], sleep["xpos"]) == ({"Person": "3"}, {"Tense": "Pres"}, "VBP")


def test_marked_words_carry_their_glosses():
    [tokens] = conllu_library.parse(transformed("coordination", "--case implicit --to conllu").stdout)
    assert (tokens[3]["misc"]["MSeg"], tokens[3]["misc"]["MGloss"]) == ("fed-ker-kon", "fed-ACC.PL-NOM.PL")


def test_dropping_punctuation_keeps_a_line_that_would_be_empty():
    assert say("Go/VERB/0/root !/PUNCT/1/punct", rules=["drop-punctuation"]) == "go"
    assert say("!/PUNCT/0/root !/PUNCT/1/punct", rules=["drop-punctuation"]) == "! !"


def test_coordinated_subjects_are_plural_in_arguments():
    [verb] = json.loads(transformed("coordination", "--to jsonl --arguments").stdout)["verbs"]
    assert "pl" in json.dumps(verb) and '"sg"' not in json.dumps(verb["arguments"])


TREE_RULES = st.sampled_from(
    [
        {"rule": "clause-order", "order": "random", "per_clause": True},
        {"rule": "head-direction", "relations": ["det", "case", "compound", "aux", "obj"], "before": 0.5},
        {"rule": "correlation-pairs", "adposition": "after", "auxiliary": "after", "genitive": "before"},
        {"rule": "correlation-pairs", "adjective": "after", "copula": "before", "oblique": "after"},
        {"rule": "noun-phrase", "order": ["noun", "adjective", "numeral", "determiner"]},
        {"rule": "weight-grammar"},
        {"rule": "random-projective"},
        {"rule": "min-dependency-length"},
    ]
)
OTHER_RULES = st.sampled_from(
    [
        {"rule": "case", "form": "phrase"},
        {"rule": "case", "form": "word", "complete": True},
        {"rule": "shuffle"},
        {"rule": "reverse", "part": "rest"},
        {"rule": "drop-punctuation"},
    ]
)


@st.composite
def tagged_trees(draw):
    sentence, tag = draw(trees(punctuation=True)), "O"
    for word in sentence:
        choices = ["O", "B-X", "B-Y"] + [f"I{tag[1:]}"] * 3 * (tag != "O")
        tag = "O" if word.upos == "PUNCT" else draw(st.sampled_from(choices))
        sentence.misc[word.index] = f"NER={tag}"
    return sentence


@settings(max_examples=400)
@given(tagged_trees(), st.lists(TREE_RULES, min_size=1, max_size=4), st.booleans())
def test_units_and_protected_spans_stay_whole(sentence, rules, is_protected):
    out = synthlang.Language(rules=rules, keep_together=["NER"] * is_protected).apply(sentence, 1)
    follows = dict(pairwise(out.order))
    joined = [word for unit in out.units for word in unit[1:]]
    joined += [word.index for word in sentence if is_protected and word.misc["NER"][0] == "I"]
    assert [follows.get(word - 1) for word in joined] == joined


@settings(max_examples=400)
@given(tagged_trees(), st.lists(TREE_RULES | OTHER_RULES, max_size=4), st.booleans())
def test_any_stack_conserves_words_and_leaves_valid_tags(sentence, rules, controlled):
    stack = []
    for rule in rules:
        if synthlang.registry.rules[rule["rule"]].rule_stage == "order":
            stack.append("gather")
        stack.append(rule)
    out = synthlang.Language(rules=stack, controlled=controlled).apply(sentence, 1)
    [tokens] = conllu_library.parse(out.to_conllu())
    drops = {"rule": "drop-punctuation"} in rules
    kept = [word.index + 1 for word in sentence if not (drops and word.upos == "PUNCT")]
    assert sorted(filter(None, out.source_ids)) == kept
    assert sum(token["head"] == 0 for token in tokens) == 1
    tags = ["O", *(token["misc"].get("NER", "O") for token in tokens)]
    assert all(before[1:] == tag[1:] for before, tag in pairwise(tags) if tag[0] == "I")


@pytest.mark.parametrize("name", ["sov", "head-final", "head-initial", "random-projective"])
def test_no_line_of_a_real_treebank_gains_a_stranded_separator(data, name):
    def stranded(words):
        return len(re.findall(r"^[,;:] |[,;:] [,;:] | [,;:] [.?!]$", " ".join(words)))

    outs = synthlang.transform(synthlang.read(data / "ewt/test.conllu.xz"), name)
    assert [out.text for out in outs if stranded(out.words) > stranded(out.source.forms)] == []


@settings(max_examples=600)
@given(trees(punctuation=True), TREE_RULES)
def test_the_shortcut_past_the_frame_changes_nothing(sentence, rule):
    # A key that no word has protects nothing, but makes every sentence take the long way.
    short, long = (synthlang.Language(rules=[rule], keep_together=keys) for keys in ([], ["Absent"]))
    assert short.apply(sentence, 0).order == long.apply(sentence, 0).order


@pytest.mark.parametrize(
    ("lang", "pronoun", "feats"), [("de", "die", "PronType=Dem,Rel"), ("ru", "который", "_")]
)
def test_relative_pronouns_of_other_languages_stay_fronted(lang, pronoun, feats):
    words = f"n/NOUN/0/root {pronoun}/PRON/4/obj/{feats} s/PRON/4/nsubj v/VERB/1/acl"
    assert say(words, "SVO", lang=lang) == f"n {pronoun} s v"


@pytest.mark.parametrize(
    ("form", "lemma", "xpos", "stem"),
    [("복수를", "복수+를", "ncn+jco", "복수"), ("두뇌임이", "두뇌+이+ㅁ+이", "ncn+jp+etn+jcs", "두뇌임이")],
)
def test_a_korean_stem_loses_its_particles_and_stays_a_word(form, lemma, xpos, stem):
    assert as_sentence(f"1\t{form}\t{lemma}\tNOUN\t{xpos}\t_\t0\troot\t_\t_\n")[0].lemma == stem


def test_a_possessive_that_stands_alone_keeps_its_form():
    assert say("Mine=my/PRON/2/nsubj broke/VERB/0/root", case="overt").startswith("mine.nsubj")


def test_a_protected_span_keeps_its_stop_and_takes_in_no_marker():
    sentence = as_sentence(conllu("sold/VERB/0/root Quill/NOUN/1/obj Inc/X/2/dep ./PUNCT/1/punct"))
    sentence.misc[1:] = ["NER=B-ORG", "NER=I-ORG", "NER=I-ORG"]
    rules = [{"rule": "case", "form": "word", "verb_marking": "none"}]
    out = synthlang.Language("SOV", rules=rules, keep_together=["NER"]).apply(sentence, 0)
    assert out.text == "quill inc . .dobj.sg sold"


def test_a_unit_that_holds_one_bracket_holds_both():
    words = (
        "saw/VERB/0/root (/PUNCT/3/punct loan/NOUN/6/compound -/HYPH/3/punct )/PUNCT/3/punct fraud/NOUN/1/obj"
    )
    assert say(words, "SOV") == "( loan - ) fraud saw"


def test_check_reports_nouns_that_became_lemmas_in_one_language_only():
    sentences = [conllu("sydäntäni=sydän/NOUN/2/obj särkee/VERB/0/root")]
    kinds = [
        {
            found["kind"]
            for found in synthlang.check(sentences, [control, "random+overt"], lang="fi", controlled=False)[
                "confounds"
            ]
        }
        for control in ("random", "random+syncretic")
    ]
    assert ["lemma-stems" in found for found in kinds] == [True, False]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "Tom/NNP/2/nsubj said/VBD/0/root ,/,/2/punct "
            "“/``/6/punct we/PRP/6/nsubj run/VBP/2/ccomp ././2/punct",
            "“ run we , said tom .",
        ),
        (
            "we/PRP/2/nsubj run/VBP/6/ccomp ,/,/6/punct ”/''/6/punct "
            "Tom/NNP/6/nsubj said/VBD/0/root ././6/punct",
            "run we , ” said tom .",
        ),
    ],
)
def test_a_quotation_that_runs_over_sentences_keeps_its_mark(words, expected):
    assert say(words, "OVS") == expected
