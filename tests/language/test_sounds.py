"""Invented stems, harmony and the cipher, and the glosses that let people read them."""

import shutil
import subprocess
import unicodedata
from itertools import product
from string import ascii_lowercase

import pytest
from support import ROOT, conllu, run, say

import synthlang
from synthlang import Language
from synthlang.errors import SettingError, SynthlangWarning
from synthlang.language.inventory import Inventory
from synthlang.language.lemma_ranks import rank_of
from synthlang.language.rules.forms.pseudo_words import nonce_stem

SAMPLE = ROOT / "examples" / "sample.conllu"
HARMONY = {"rule": "harmony", "sets": ["aou", "äöü"]}
LEMMAS = [*map("".join, product(ascii_lowercase, ["", *ascii_lowercase])), "é", "#a", "-", "а", "да", "1a"]


def mark(form, place="suffix", **keys):
    return {"rule": "mark", "where": "X [upos=NOUN]", "form": form, "place": place, "gloss": "PL"} | keys


def texts(*rules, **settings):
    language = Language(rules=rules, **settings)
    return [language.apply(sentence, at).text for at, sentence in enumerate(synthlang.read(SAMPLE))]


def test_no_two_lemmas_have_one_rank_or_stem():
    assert len(set(map(rank_of, LEMMAS)) - {None}) == len(LEMMAS)
    # With these, *s* + *h* is spelt as *sh* is, and *a* + *a* as *aa*.
    inventory = Inventory(("h", "s", "sh"), ("a", "aa"), None)
    assert len({inventory.stem(lemma, 3) for lemma in LEMMAS}) == len(LEMMAS)


def test_an_english_word_gives_its_place_to_a_spare_stem():
    inventory = Inventory(("m", "n", "p", "t"), ("a", "e"), (1, 1))
    stems = {inventory._stem_at(rank, 0) for rank in range(inventory.size)}
    assert len(stems) == inventory.size > 10
    assert "nat" in stems and not stems & {"pat", "net", "ten"}


def test_stems_are_about_as_long_as_their_lemmas_and_follow_the_seed():
    lemmas = [word.lemma.lower() for each in synthlang.read(SAMPLE) for word in each if word.form.isalpha()]
    stems = [nonce_stem(lemma, 0) for lemma in lemmas]
    assert 0.9 < len("".join(stems)) / len("".join(lemmas)) < 1.3
    assert not any(stem == nonce_stem(lemma, 1) for lemma, stem in zip(lemmas, stems))
    assert len({nonce_stem(lemma, 0)[:3] for lemma in ("walk", "walker", "walkway", "wall")}) == 4


def test_an_inventory_spells_every_stem_ending_and_invented_affix():
    sounds = {"rule": "pseudo-words", "consonants": ["p", "t", "ng"], "vowels": "a\u0308u"}
    tense = {"rule": "mark", "where": "X [upos=VERB]", "by": ["Tense"]}
    lines = texts(sounds, tense, agreement="keep")
    assert set(filter(str.isalpha, "".join(lines).replace("ng", ""))) == set("ptäu")
    assert lines == texts(sounds | {"consonants": ["ng", "T", "p"], "vowels": "u ä"}, tense, agreement="keep")


@pytest.mark.parametrize(("syllables", "counts"), [(2, {2}), ([2, 3], {2, 3})])
def test_syllables_are_counted(syllables, counts):
    lines = texts("strip", {"rule": "pseudo-words", "vowels": "ai", "syllables": syllables})
    words = filter(str.isalpha, " ".join(lines).split())
    assert {word.count("a") + word.count("i") for word in words} == counts


def test_lemmas_that_share_a_stem_are_counted():
    few = {"rule": "pseudo-words", "consonants": "ptk", "vowels": "ai", "syllables": 1}
    with pytest.warns(SynthlangWarning, match=r"\d+ of \d+ lemmas share"):
        list(synthlang.transform(synthlang.read(SAMPLE), Language(rules=[few])))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([{"rule": "pseudo-words", "consonants": "pty", "vowels": "ay"}], "both have 'y'"),
        ([{"rule": "pseudo-words", "consonants": "p1"}], "not a letter"),
        ([{"rule": "pseudo-words", "vowels": ""}], "is empty"),
        ([{"rule": "pseudo-words", "syllables": [3, 2]}], "fewest first"),
        ([{"rule": "harmony", "sets": ["aou", "äö"]}], "equal length"),
        ([{"rule": "harmony", "sets": ["ao", "äo"]}], "'o' twice"),
        ([{"rule": "cipher", "sets": ["a", "b"]}], "two or more letters"),
        ([HARMONY, mark("lar")], "must come after 'mark'"),
        ([mark("lar"), HARMONY, "pseudo-words"], "must come after 'pseudo-words'"),
    ],
)
def test_what_cannot_work_is_refused(rules, message):
    with pytest.raises(SettingError, match=message):
        Language(rules=rules)


@pytest.mark.parametrize(
    ("stem", "affix", "expected"),
    [
        ("köy", mark("lar"), "köylär"),
        ("kol", mark("lär"), "kollar"),
        ("köli", mark("isa"), "köliisä"),
        ("kili", mark("lär"), "kililär"),
        ("köla", mark("u...ü", "circumfix"), "ükölau"),
        ("köla", mark("um", "infix"), "kümöla"),
        ("KÖY", mark("LAR"), "KÖYLÄR"),
        ("ko\u0308y", mark("lar"), "ko\u0308ylär"),
        ("kol", mark("la\u0308r"), "kollar"),
        ("köy", mark("lar", "after"), "köy lar"),
    ],
)
def test_affixes_follow_the_nearest_harmonic_vowel(stem, affix, expected):
    written = say(f"{stem}/NOUN/0/root", rules=[affix, HARMONY], casing="keep")
    assert unicodedata.normalize("NFC", written) == unicodedata.normalize("NFC", expected)


def test_harmony_keeps_to_where_and_spares_labels():
    words = "köy/NOUN/2/nsubj gör/VERB/0/root göl/NOUN/2/obj"
    rules = [mark("a"), HARMONY | {"where": "* -[obj]-> X"}]
    assert say(words, rules=rules, case="overt", verb_marking="none") == "köy.nsubj.sga gör göl.dobj.sgä"


def test_harmony_with_nothing_to_change_says_so():
    with pytest.warns(SynthlangWarning, match="'harmony' changed nothing"):
        list(synthlang.transform(synthlang.read(SAMPLE), Language(rules=[HARMONY])))


def test_a_cipher_is_one_to_one_in_any_script_and_keeps_capitals():
    letters = "abcdefghijklmnopqrstuvwxyzäçžабвгдёїαβγאבגابتकखग猫犬ねこ한글ա"
    ciphered = say(f"{letters}/NOUN/0/root", rules=["cipher"])
    assert len(set(ciphered)) == len(ciphered) == len(letters)
    for old, new in zip(letters, ciphered):
        assert old != new and unicodedata.name(old).split()[0] == unicodedata.name(new).split()[0]
    assert say("Ab-2/NOUN/0/root", rules=[{"rule": "cipher", "sets": ["ab"]}], casing="keep") == "Ba-2"


def test_rules_after_a_cipher_bring_no_real_word_back():
    later = ["strip", {"rule": "case", "paradigm": "implicit"}, {"rule": "hop", "distance": 1}]
    swap = {"rule": "cipher", "sets": ["hy", "lm", "sw"]}
    expected = [line.translate(str.maketrans("hylmsw", "yhmlws")) for line in texts(*later[:2])]
    assert texts(swap, *later[:2]) == expected
    real = {word for line in texts(*later) for word in line.split() if len(word) > 3}
    assert not real & set(" ".join(texts("cipher", *later)).split())


GLOSSED = """rules = [
{ rule = "strip" },
{ rule = "mark", where = "X [upos=NOUN]", form = "syllable", place = "reduplicate", gloss = "PL" },
{ rule = "mark", where = "X [upos=NOUN]", form = "", gloss = "NOM" },
{ rule = "mark", where = "X [upos=VERB]", form = "üm", place = "infix", gloss = "PST" },
{ rule = "mark", where = "X [upos=VERB]", form = "ge...<b>", place = "circumfix", gloss = "3SG" },
]"""


@pytest.fixture
def show(tmp_path):
    (tmp_path / "glossed.toml").write_text(GLOSSED, encoding="utf-8")
    corpus = conllu("USA=USA/PROPN/2/nsubj saw=see/VERB/0/root cats=cat/NOUN/2/obj a_$%&#^~{\\/X/2/dep")
    return lambda *args: run("show", "--language", tmp_path / "glossed.toml", *args, stdin=corpus).stdout


def test_show_aligns_glosses_in_the_terminal_and_on_the_page(show, tmp_path):
    assert show().splitlines()[-2:] == [
        "      usa  ge-s<üm>ee-<b>    ca~cat-∅    a_$%&#^~{\\",
        "      USA  3SG-<PST>see-3SG  PL~cat-NOM  a_$%&#^~{\\",
    ]
    show("--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert ">3SG-&lt;PST&gt;see-3SG<" in page and "<b>" not in page


def test_latex_has_leipzigs_signs_and_compiles(show, tmp_path):
    body = show("--latex")
    assert r"usa ge-s$\langle$üm$\rangle$ee-\textless{}b\textgreater{} ca$\sim$cat-$\emptyset$" in body
    assert r"USA \textsc{3sg}-$\langle$\textsc{pst}$\rangle$see-\textsc{3sg} \textsc{pl}$\sim$cat" in body
    if (
        not shutil.which("pdflatex")
        or subprocess.run(["kpsewhich", "gb4e.sty"], capture_output=True).returncode
    ):
        pytest.skip("pdflatex and its package gb4e are not installed")
    page = rf"\documentclass{{article}}\usepackage{{gb4e}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "page.tex").write_text(page, encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-1000:]
