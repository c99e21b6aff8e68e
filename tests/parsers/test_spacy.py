"""spaCy as a parser, and ClearNLP's trees as UD. The small trees are model-written."""

import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, assert_valid, conllu, run

import synthlang
from synthlang.errors import InputError, SynthlangError
from synthlang.parsers import ParserSettings
from synthlang.trees.clearnlp import words
from synthlang.trees.convert import as_sentence
from synthlang.trees.labels import CLEARNLP, CLEARNLP_LABELS, RELATIONS
from synthlang.trees.schemes import convert
from synthlang.trees.sentence import Sentence, word_in_cycle

spacy = pytest.importorskip("spacy")
# One process loads the model.
pytestmark = pytest.mark.xdist_group("spacy")
SOV = synthlang.Language("SOV")


@cache
def vocab_of(lang):
    return spacy.blank(lang).vocab


def doc_of(tree, lang="en"):
    """From `form[=lemma]/TAG/head/label` items, with `_` for a newline."""
    forms, tags, heads, labels = zip(*(item.split("/") for item in tree.split()))
    return spacy.tokens.Doc(
        vocab_of(lang),
        [form.partition("=")[0].replace("_", "\n") for form in forms],
        lemmas=[form.rpartition("=")[2] for form in forms],
        tags=list(tags),
        heads=[int(head) - 1 if head != "0" else at for at, head in enumerate(heads)],
        deps=list(labels),
    )


def arcs(sentence):
    return " ".join(f"{w.form}/{w.parent.form if w.parent else ''}/{w.deprel}" for w in sentence)


@pytest.fixture(scope="module")
def nlp(spacy_model):
    return spacy.load(spacy_model, exclude=["ner"])


def parser(**options):
    chosen = ParserSettings("spacy", **options)
    return chosen.kind(chosen)


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "cod/NN/0/ROOT ,/,/1/punct eel/NN/1/conj and/CC/3/cc ray/NN/3/conj",
            "cod//root ,/eel/punct eel/cod/conj and/ray/cc ray/cod/conj",
        ),
        (
            "ran/VBD/0/ROOT from/IN/1/prep under/IN/2/prep nets/NNS/3/pobj of/IN/4/prep rope/NN/5/pobj",
            "ran//root from/nets/case under/nets/case nets/ran/obl of/rope/case rope/nets/nmod",
        ),
        (
            "left/VBD/0/ROOT after/IN/1/prep eating/VBG/2/pcomp",
            "left//root after/eating/mark eating/left/advcl",
        ),
        (
            "left/VBD/0/ROOT because/IN/1/prep of/IN/2/pcomp rain/NN/2/pobj",
            "left//root because/rain/case of/because/fixed rain/left/obl",
        ),
        (
            "she/PRP/2/nsubj is=be/VBZ/0/ROOT not/RB/2/neg in/IN/2/prep Hull/NNP/4/pobj",
            "she/Hull/nsubj is/Hull/cop not/Hull/advmod in/Hull/case Hull//root",
        ),
        ("there/EX/2/expl are/VBP/0/ROOT nets/NNS/2/attr", "there/are/expl are//root nets/are/nsubj"),
        (
            "it/PRP/2/nsubj is/VBZ/0/ROOT hard/JJ/2/acomp to/TO/5/aux say/VB/2/xcomp",
            "it/hard/expl is/hard/cop hard//root to/say/mark say/hard/csubj",
        ),
        (
            "want/VBP/0/ROOT him/PRP/4/nsubj to/TO/4/aux go/VB/1/ccomp",
            "want//root him/want/obj to/go/mark go/want/xcomp",
        ),
        (
            "it/PRP/2/nsubj rained/VBD/5/ccomp ;/:/5/punct we/PRP/5/nsubj left/VBD/0/ROOT",
            "it/rained/nsubj rained//root ;/left/punct we/left/nsubj left/rained/parataxis",
        ),
        (
            "it/PRP/2/nsubj rained/VBD/4/ccomp we/PRP/4/nsubj said=say/VBD/0/ROOT",
            "it/rained/nsubj rained/said/ccomp we/said/nsubj said//root",
        ),
        (
            "go/VB/4/ccomp ”/''/4/punct she/PRP/4/nsubj snapped/VBD/0/ROOT",
            "go/snapped/ccomp ”/snapped/punct she/snapped/nsubj snapped//root",
        ),
        (
            "my/PRP$/2/poss net/NN/4/nsubjpass was/VBD/4/auxpass cut/VBN/0/ROOT up/RP/4/prt "
            "by/IN/4/agent Ivo/NNP/6/pobj",
            "my/net/nmod:poss net/cut/nsubj:pass was/cut/aux:pass cut//root up/cut/compound:prt "
            "by/Ivo/case Ivo/cut/obl:agent",
        ),
        (
            "Dr./NNP/3/compound Nora/NNP/3/compound Quill/NNP/4/nsubj gave/VBD/0/ROOT us/PRP/4/dative "
            "$/$/7/nmod 5/CD/4/dobj",
            "Dr./Nora/nmod:desc Nora/gave/nsubj Quill/Nora/flat gave//root us/gave/iobj "
            "$/gave/obj 5/$/nummod",
        ),
        (
            "nets/NNS/0/ROOT that/IN/4/dobj we/PRP/4/nsubj cut/VBD/1/relcl",
            "nets//root that/cut/obj we/cut/nsubj cut/nets/acl:relcl",
        ),
        ("_/_SP/0/ROOT owls/NNS/3/nsubj hunt/VBP/1/dep _/_SP/3/dep", "owls/hunt/nsubj hunt//root"),
    ],
)
def test_clearnlp_becomes_ud(tree, expected):
    assert arcs(as_sentence(doc_of(tree))) == expected


_FORMS = "is what that it to of because as well more than there - $ , tell said Mr. Nora".split()
_TAGS = "NN NNP NNP VB VBZ VBN JJ IN TO RB CD $ HYPH , WP".split()


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_any_clearnlp_tree_stays_a_tree(random):
    size = random.randint(1, 12)
    order, parents = random.sample(range(size), size), [-1] * size
    for at, word in enumerate(order[1:], 1):
        parents[word] = random.choice(order[:at])
    forms, tags = random.choices([*_FORMS, *words.AS_WELL_AS], k=size), random.choices(_TAGS, k=size)
    labels, empty = random.choices(sorted(CLEARNLP_LABELS), k=size), ["_"] * size
    sentence = Sentence(forms, forms.copy(), empty.copy(), tags, empty.copy(), parents, labels, empty)
    convert(sentence, CLEARNLP)
    assert word_in_cycle(sentence.parents) is None
    assert RELATIONS.issuperset(sentence.relations)
    assert [parent == -1 for parent in sentence.parents] == [label == "root" for label in sentence.deprels]
    assert sentence.parents.count(-1) == 1


def test_a_file_with_clearnlp_labels_is_converted():
    text = conllu("Nora/NNP/2/nsubj is/VBZ/0/ROOT in/IN/2/prep Hull/NNP/3/pobj")
    text += conllu("cod/NN/4/nsubj and/CC/1/cc eel/NN/1/conj swim/VBP/0/ROOT")
    result = run("transform", "-", "--order", "SOV", "--to", "conllu", stdin=text)
    assert "# text = nora in hull is\n" in result.stdout
    assert "\t3\tcc\t" in result.stdout
    assert "another scheme" not in result.stderr


def test_other_schemes_are_refused():
    with pytest.raises(InputError, match="TIGER"):
        SOV(doc_of("Nora/NE/2/sb flickt/VVFIN/0/ROOT Netze/NN/2/oa", "de"))
    with pytest.raises(InputError, match="has not parsed"):
        SOV(spacy.blank("en")("Owls hunt"))


def test_ud_labels_are_left_alone():
    tree = "it/PRP/2/nsubj rained/VBD/4/ccomp we/PRP/4/nsubj felt/VBD/0/ROOT it/PRP/4/obj"
    assert arcs(as_sentence(doc_of(tree))).startswith("it/rained/nsubj rained/felt/ccomp")


def test_docs_and_spans(nlp):
    doc = nlp("She mended  nets.\n\nNora is in the shed.")
    expected = ["she nets mended .", "nora in the shed is ."]
    assert [out.text for out in synthlang.transform(doc, SOV)] == expected
    assert [out.text for out in synthlang.transform(doc.sents, SOV)] == expected
    assert [SOV(span).text for span in doc.sents] == expected
    assert SOV(doc[-5:-1]).text == "in the shed is"
    assert as_sentence(doc[-3:]).parents.count(-1) == 1
    assert SOV(nlp(" \n")).text == SOV(nlp("")).text == ""
    with pytest.raises(InputError, match="2 sentences"):
        SOV(doc)


def test_a_text_is_one_sentence_unless_it_is_split(spacy_model):
    text = "She saw mice. Nora’s sister didn’t see them."
    ((whole,),) = parser(split_sentences=False).parse([text])
    assert whole.parents.count(-1) == 1
    ((first, second),) = parser(split_sentences=True).parse([text])
    assert first.forms + second.forms == whole.forms
    assert first.misc == ["_", "_", "SpaceAfter=No", "_"]
    assert (first.lemmas[2], first.feats[2]) == ("mouse", "Number=Plur")


def test_pretokenized_words_stay_whole(spacy_model):
    ((sentence,),) = parser(pretokenized=True).parse(["We can't go to well-known places."])
    assert len(sentence) == 6
    assert set(sentence.misc) == {"_"}


def test_parses_are_valid_ud(spacy_model, tmp_path):
    sentences = synthlang.read(ROOT / "examples" / "sample.conllu")
    (tmp_path / "raw.txt").write_text("".join(" ".join(s.forms) + "\n" for s in sentences))
    run("parse", tmp_path / "raw.txt", "--parser", "spacy", "--workers", 1, "-o", tmp_path / "out.conllu")
    assert_valid(tmp_path / "out.conllu")


def test_accuracy_on_real_text(spacy_model, data, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from parser_accuracy import scores

    gold = list(synthlang.read(data / "ewt" / "dev.conllu.xz"))[::5]
    texts = [" ".join(sentence.forms) for sentence in gold]
    parsed = parser(pretokenized=True, split_sentences=False).parse(texts)
    las, core_f1, same_order = scores(gold, [sentence for (sentence,) in parsed])
    assert las > 80 and core_f1 > 88 and same_order > 70


def test_a_folder_is_a_model_and_has_a_digest(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    own = parser(model=str(tmp_path))
    before = own.fingerprint()
    assert parser().fingerprint().items() < before.items()
    assert 400 < own.memory() < 700
    assert own.parse(["She mended nets."])[0][0].deprels == ["nsubj", "root", "obj", "punct"]
    (tmp_path / "parser" / "model").write_bytes(b"damaged")
    assert own.fingerprint() != before
    with pytest.raises(SynthlangError, match="Cannot load"):
        parser(model=str(tmp_path)).parse(["Owls hunt."])


@pytest.mark.parametrize("given", [{"lang": "zh"}, {"lang": "mk"}, {"lang": "de", "model": "de_dep_news_x"}])
def test_no_download_is_advised_of_a_model_that_would_be_refused(given):
    with pytest.raises(SynthlangError, match=r"scheme(.|\n)*or Stanza") as caught:
        parser(**given)
    assert "download" not in str(caught.value)


def test_models_that_cannot_serve_are_refused(spacy_model, tmp_path):
    with pytest.raises(SynthlangError, match="spacy download qq_core_news_sm"):
        parser(lang="qq")
    with pytest.raises(SynthlangError, match="is for 'en', but the text is in 'fr'"):
        parser(lang="fr", model=spacy_model)
    with pytest.raises(SynthlangError, match="cannot use the device"):
        parser(device="abacus").parse(["Owls hunt."])
    with pytest.raises(SynthlangError, match="not a spaCy model"):
        parser(model=str(tmp_path))
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(SynthlangError, match="has no parser"):
        parser(model=str(tmp_path)).parse(["Owls hunt."])
    (tmp_path / "meta.json").write_text(
        json.dumps({"lang": "de", "labels": {"parser": ["ROOT", "sb", "oa"]}})
    )
    with pytest.raises(SynthlangError, match="TIGER"):
        parser(lang="de", model=str(tmp_path))


def test_the_prefix_re_is_no_form_of_be():
    doc = doc_of("They/PRP/2/nsubj re=be/VBP/0/ROOT -/HYPH/2/punct read/VB/2/dep")
    assert as_sentence(doc, 0).lemmas[1] == "re"
