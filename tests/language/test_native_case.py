"""A controlled language takes the source's own case off subjects and objects."""

import re
from itertools import islice
from pathlib import Path

import pytest
from support import assert_valid, conllu, run, say

import synthlang
from synthlang import Language
from synthlang.audit.ambiguity import Ambiguity, role_ambiguity
from synthlang.audit.cues import transitive_clauses
from synthlang.errors import InputError, SettingError, SynthlangWarning
from synthlang.trees.convert import as_sentence

GERMAN = (
    "Die=der/DET/2/det/Case=Nom|Gender=Fem|Number=Sing "
    "Frau=Frau/NOUN/3/nsubj/Case=Nom|Gender=Fem|Number=Sing "
    "gibt=geben/VERB/0/root den=der/DET/5/det/Case=Dat|Number=Plur "
    "Kindern=Kind/NOUN/3/obl:arg/Case=Dat|Number=Plur einen=ein/DET/8/det/Case=Acc|Gender=Masc "
    "alten=alt/ADJ/8/amod/Case=Acc|Gender=Masc Ball=Ball/NOUN/3/obj/Case=Acc|Gender=Masc "
    "für/ADP/11/case den=der/DET/11/det/Case=Acc Garten=Garten/NOUN/8/nmod/Case=Acc"
)
MARKER = re.compile(r"\.(?:nsubj|dobj|iobj)\.(?:sg|pl)")


@pytest.mark.parametrize(
    ("lang", "words", "right"),
    [
        ("de", GERMAN, "der:f frau gibt der:pl kind:pl ein alt ball für den garten"),
        (
            "ru",
            "вижу/VERB/0/root около/ADP/4/case пяти=пять/NUM/4/nummod/Case=Gen "
            "книг=книга/NOUN/1/obj/Case=Gen|Number=Plur",
            "вижу около пяти книг",
        ),
        (
            "ru",
            "вижу/VERB/0/root пять/NUM/3/nummod:gov/Case=Acc книг=книга/NOUN/1/obj/Case=Gen|Number=Plur "
            "брата=брат/NOUN/3/nmod/Case=Gen и/CCONJ/6/cc сестру=сестра/NOUN/3/conj/Case=Acc",
            "вижу пять книга:pl брата и сестра",
        ),
        (
            "cs",
            "vidí/VERB/0/root nás=já/PRON/1/iobj/Case=Acc|Number=Plur|Person=1 "
            "nezávislou=závislý/ADJ/1/obj/Case=Acc|Gender=Fem|Polarity=Neg",
            "vidí já:1:pl závislý:neg:f",
        ),
        (
            "fi",
            "näin/VERB/0/root tasa-arvoani=tasa#arvo/NOUN/1/obj/Case=Par|Person[psor]=1",
            "näin tasa-arvo:poss1",
        ),
        (
            "ja",
            "猫/NOUN/7/nsubj も/ADP/1/case 庭/NOUN/7/obl に/ADP/3/case "
            "魚/NOUN/7/obj を/ADP/5/case 運ぶ/VERB/0/root",
            "猫 も 庭 に 魚 運ぶ",
        ),
        (
            "hi",
            "लड़के=लड़का/NOUN/3/nsubj/Case=Acc ने/ADP/1/case देखा/VERB/0/root",
            "लड़का देखा",
        ),
        (
            "es",
            "la=él/PRON/2/obj/Case=Acc|Gender=Fem ven/VERB/0/root a/ADP/4/case "
            "niñas=niño/NOUN/2/obj/Gender=Fem|Number=Plur a/ADP/6/case pie/NOUN/2/obl",
            "él:f ven niñas a pie",
        ),
        ("it", "lo=il/DET/2/det zio/NOUN/4/nsubj la/PRON/4/obj vede/VERB/0/root", "il zio lei vede"),
        ("fr", "que/PRON/2/obj/PronType=Int dit/VERB/0/root -elle/PRON/2/nsubj", "que dit elle"),
        ("bg", "Лекарят/NOUN/2/nsubj/Definite=Def|Gender=Masc спи/VERB/0/root", "лекаря спи"),
        ("zh", "我們=我/PRON/2/nsubj/Number=Plur|Person=1 看/VERB/0/root 他/PRON/2/obj", "我們 看 他"),
        (
            "ja",
            "恐怖/NOUN/5/obj と/ADP/1/case 嘲り/NOUN/1/conj を/ADP/3/case 込める/VERB/0/root",
            "恐怖 と 嘲り 込める",
        ),
        (
            "es",
            "dijo/VERB/0/root lo=él/PRON/3/det/Case=Acc siguiente/NOUN/1/obj y/CCONJ/5/cc "
            "lo=él/PRON/3/conj/Case=Acc que/SCONJ/7/mark vio/VERB/5/acl:relcl",
            "dijo lo siguiente y lo que vio",
        ),
        (
            "hi",
            "वे=वह/PRON/4/nsubj/Case=Nom हमारे=हम/PRON/3/nmod:poss/Case=Nom|Person=1 फोन/NOUN/4/obj/Case=Nom "
            "लेंगे/VERB/0/root जो/PRON/6/nsubj/Case=Nom|Number[psor]=Plur बजे/VERB/3/acl:relcl",
            "वह:pl हमारे फोन लेंगे जो:pl बजे",
        ),
        (
            "ru",
            "её=ее/DET/3/det 22/NUM/3/nummod:gov/Case=Nom|Gender=Fem "
            "сестры=сестра/NOUN/4/nsubj/Case=Gen|Number=Sing играли/VERB/0/root",
            "её 22 сестра:pl играли",
        ),
        (
            "de",
            "Länder=Land/NOUN/3/compound/Case=Nom|Number=Plur -/PUNCT/1/punct "
            "Chefs=Chef/NOUN/4/nsubj/Case=Nom|Number=Plur reden/VERB/0/root",
            "länder - chef:pl reden",
        ),
        # A language that no table lists.
        ("qaa", "si/ADP/2/case kato/NOUN/3/nsubj vidas/VERB/0/root", "kato vidas"),
    ],
)
def test_case_goes_and_the_rest_still_shows(lang, words, right):
    assert say(words, lang=lang) == right
    assert MARKER.sub("", say(words, case="overt", lang=lang)) == right
    assert say(words, lang=lang, controlled=False) == " ".join(re.findall(r"(?:^| )([^=/]+)", words)).lower()


def test_a_dative_object_is_ordered_and_marked():
    marked = say(GERMAN, "OSV", "overt", lang="de", verb_marking="none")
    assert marked == "der:pl kind:pl.iobj.pl ein alt ball.dobj.sg für den garten der:f frau.nsubj.sg gibt"


def test_korean_particles_leave_every_column():
    rows = [
        "1\t내가\t나+가\tPRON\tNP+JKS\t_\t3\tnsubj\t_\tTranslit=.nae.ga",
        "2\t책만을\t책+만+을\tNOUN\tNNG+JX+JKO\t_\t3\tobj\t_\t_",
        "3\t본다\t보+ㄴ다\tVERB\tVV+EF\t_\t0\troot\t_\t_",
    ]
    written = Language(lang="ko").apply("\n".join(rows) + "\n\n", 0).to_conllu()
    assert "\t나\t나\tPRON\tNP\t" in written
    assert "\t책만\t책+만\tNOUN\tNNG+JX\t" in written
    assert "Translit" not in written


def test_korean_particles_go_wherever_the_tree_puts_them_and_plurals_count():
    rows = [
        "1 주요 주요 NOUN NNG _ 7 nsubj",
        "2 시민들이 시민+들+이 NOUN NNG+XSN+JKS _ 1 flat",
        "3 등은 등+은 NOUN NNB+JX _ 1 dep",
        "4 회의를 회의+를 NOUN NNG+JKO _ 7 advcl",
        "5 LTE LTE NOUN SL _ 7 advcl",
        "6 를 를 ADP JKO _ 5 obj",
        "7 본다 보+ㄴ다 VERB VV+EF _ 0 root",
    ]
    text = "".join(f"{row} _ _\n" for row in rows).replace(" ", "\t") + "\n"
    language = Language(case="overt", verb_marking="none", lang="ko")
    assert language.apply(text, 0).text == "주요 시민들.nsubj.pl 등 회의 lte 본다"


def test_a_genitive_singular_after_a_numeral_is_marked_as_plural():
    words = (
        "две=два/NUM/2/nummod:gov/Case=Nom сестры=сестра/NOUN/3/nsubj/Case=Gen|Number=Sing спят/VERB/0/root"
    )
    assert say(words, case="overt", lang="ru") == "два сестра:pl.nsubj.pl спят.nsubj.pl"


@pytest.mark.parametrize("lang", ["German", "deu", "ger", "de_AT"])
def test_every_name_of_a_language_gives_the_same_output(lang):
    assert Language(lang=lang).core.lang == "de"
    assert say(GERMAN, lang=lang) == say(GERMAN, lang="de")


@pytest.mark.parametrize(
    ("lang", "advice"),
    [("jp", "'ja'"), ("kr", "'ko'"), ("sp", "'es'"), ("frensh", "'fr'"), ("qz", "ISO 639")],
)
def test_what_names_no_language_is_refused(lang, advice):
    with pytest.raises(SettingError, match=advice):
        Language(lang=lang)


@pytest.mark.parametrize("keys", [{"where": "X [Case=Acc]"}, {"where": "X [upos=NOUN]", "by": ["Case"]}])
def test_a_rule_cannot_read_case_that_is_gone(keys):
    mark = {"rule": "mark", "form": "-X", **keys}
    with pytest.raises(SettingError, match="List 'caseless-arguments' after 'mark'"):
        Language(lang="de", rules=[mark])
    assert "ball-X" in say(GERMAN, lang="de", rules=[mark, "caseless-arguments"])
    assert Language(lang="de", rules=[{**mark, "where": "X [Case=Gen]", "by": []}])


def test_only_other_cases_are_left_in_conllu(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.conllu").write_text(conllu(GERMAN))
    run("transform", "in.conllu", "--lang", "de", "--order", "SOV", "-o", "out.conllu")
    assert_valid("out.conllu")
    (sentence,) = synthlang.read("out.conllu")
    assert [word.form for word in sentence if "Case" in word.feats] == ["den", "garten"]


def test_pseudo_words_do_not_bring_the_case_back():
    words = "den=der/PRON/2/obj/Case=Acc sieht/VERB/0/root der/PRON/2/nsubj/Case=Nom"
    first, _, last = say(words, lang="de", rules=["pseudo-words"]).split()
    assert first == last


def test_a_corpus_with_no_lemmas_is_refused_and_one_with_no_features_pointed_out():
    def texts(lemma, **options):
        sentences = [conllu(f"Jungen={lemma}/NOUN/2/obj sieht/VERB/0/root")] * 10
        return {out.text for out in synthlang.transform(sentences, Language(lang="de", **options))}

    with pytest.raises(InputError, match="no lemmas"):
        texts("_")
    assert texts("_", controlled=False) == {"jungen sieht"}
    with pytest.warns(SynthlangWarning, match="no FEATS"):
        assert texts("Junge") == {"junge sieht"}


@pytest.mark.parametrize("lang", ["de", "ru", "cs", "fi", "ja"])
def test_free_order_with_no_case_is_ambiguous_and_has_the_stems_of_overt_case(data, lang):
    bare, overt = (
        Language("random", case, per_clause=True, agreement="lemma", lang=lang) for case in ("none", "overt")
    )
    # This is the measure of `check`, without its work on the sentences that do not count.
    ambiguity = Ambiguity(lang)
    for at, sentence in enumerate(islice(synthlang.read(data / f"ud/{lang}.conllu.xz"), 630)):
        if transitive_clauses(sentence):
            out = bare.apply(sentence, at)
            ambiguity.add(as_sentence(out.to_conllu()))
            assert at > 150 or MARKER.sub("", overt.apply(sentence, at).text) == out.text
    assert role_ambiguity(ambiguity.evidence()) >= 0.85
