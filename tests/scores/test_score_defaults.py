"""With no option, markers, scripts and normal forms do not distort a translation's scores."""

import unicodedata

import pytest
from support import ROOT, lines, run

import synthlang
from synthlang.files.reading import read_lines
from synthlang.scores.splitting import markers_in
from synthlang.scores.tokenizers import tokenizer_for

pytestmark = pytest.mark.filterwarnings("error::synthlang.SynthlangWarning")
REFERENCES = ["the cat{0} the U.S.{1} saw{0}{1}, I think.", "a fox{0} 3.5%{1} of the hens{1} ate{0} today."]
REFERENCES += ["the old dog{0} a bone{1} in the yard found{0}."]
HYPOTHESES = ["the cat{0} the U.S.{1} saw{0}{1}, we think.", "a dog{0} 3.5%{1} of the hens{1} ate{0} today."]
HYPOTHESES += ["the old dog{0} a stick{1} in the yard found{0}."]
BY_WORD = ("bleu", "ribes", "exact")


@pytest.mark.parametrize("options", [{}, {"tokenizer": "intl"}, {"tokenize": True, "lowercase": True}])
@pytest.mark.parametrize(
    "markers",
    [(".nsubj.sg", ".dobj.pl"), (".erg.sg", ".abs.sg"), ("#S", "#O"), (".NOM", ".NOM"), ("=ga", "=ga")],
)
def test_the_same_errors_cost_the_same_with_markers(markers, options):
    marked, plain = (
        synthlang.score(
            *([line.format(*each) for line in side] for side in (HYPOTHESES, REFERENCES)), **options
        )
        for each in (markers, ("", ""))
    )
    assert 30 < plain["bleu"] < 90 and [marked[key] for key in BY_WORD] == [plain[key] for key in BY_WORD]
    assert marked["signatures"]["bleu"] == plain["signatures"]["bleu"] + "|markers:attached"
    assert marked["chrf"] is None and plain["chrf"] > 50


def test_addresses_beside_markers_are_split_as_ever():
    line = "the cat{0} the dog{0} saw{0} " + "and it went on " * 15 + "at a.com , b.com or c.com"
    marked, plain = (
        synthlang.score([text.replace("dog", "fox")], [text])["bleu"]
        for text in map(line.format, (".arg.sg", ""))
    )
    assert marked == plain < 100


def test_a_wrong_marker_is_one_wrong_word(tmp_path):
    reference = "the cat.nsubj.sg saw it in the yard"
    (tmp_path / "ref").write_text(reference)
    (tmp_path / "hyp").write_text(reference.replace("nsubj", "dobj"))
    shown = run("score", tmp_path / "hyp", tmp_path / "ref", "--compare", tmp_path / "ref").stdout
    expected = synthlang.score(["the dog saw it in the yard"], ["the cat saw it in the yard"])["bleu"]
    assert shown.split()[:2] == ["bleu", f"{expected:.2f}"] and "chrf     none" in shown


def test_natural_text_has_no_markers_and_gets_its_scripts_tokenizer(data):
    for path in [*data.glob("ud/*.conllu.xz"), *data.glob("multi30k/val.*")]:
        texts = list(read_lines(path))
        if ".conllu" in path.suffixes:
            texts = [line[9:] for line in texts if line.startswith("# text = ")]
        expected = {"zh": "zh", "ja": "char"}.get(path.name[:2], "13a")
        assert (markers_in(texts), tokenizer_for(texts)) == (None, expected), path


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (lines(ROOT / "tests/cases/scores/chinese.txt"), "zh"),
        (["我们 用 Python 写 程序.dobj.sg 。"], "zh"),
        (["私は毎朝公園を散歩します。"], "char"),
        (["ฉันชอบกินข้าวผัดมากที่สุด"], "char"),
        (["나는 매일 아침 공원을 산책한다."], "13a"),
        (["Beijing (北京) is at www.gov.sg in the U.S. sense."], "13a"),
    ],
)
def test_the_references_script_chooses_the_tokenizer(text, name):
    result = synthlang.score(text, text)
    assert [result[key] for key in BY_WORD] == pytest.approx([100] * 3)
    assert f"|tok:{name}|" in result["signatures"]["bleu"]


def test_a_named_tokenizer_is_used():
    text = ["他们在公园里散步。"]
    assert synthlang.score(text, text, tokenizer="13a")["bleu"] == 0
    with pytest.raises(synthlang.SynthlangError, match="would download"):
        synthlang.score(text, text, tokenizer="flores200")


@pytest.mark.parametrize("composed", ["un été à la mer", "यह ल\u095cका घर में है"])
def test_normal_forms_are_equal(composed):
    sides = [composed], [unicodedata.normalize("NFD", composed)]
    for result in (synthlang.score(*sides), synthlang.score(*reversed(sides), lowercase=True, tokenize=True)):
        assert [result[key] for key in result["signatures"]] == pytest.approx([100] * 4)
        assert all(signature.endswith("|norm:nfc") for signature in result["signatures"].values())
