import json
import lzma
import pickle

import pytest
from support import conllu

import synthlang
from synthlang.errors import InputError
from synthlang.syntax.patterns import Census, Pattern, regexes, search, selecting
from synthlang.trees.convert import as_sentence
from synthlang.trees.sentence import ROOT, Sentence

SEEN = as_sentence(
    "# sent_id = s-1\n"
    + conllu(
        "The/DET/2/det dogs=dog/NOUN/4/nsubj:pass/Number=Plur were=be/AUX/4/aux:pass/Number=Plur "
        "seen=see/VERB/0/root/Voice=Pass by/ADP/6/case Zoë/PROPN/4/obl:agent/Number[psor]=Sing"
    )
)


def long_sentence(parents):
    size = len(parents)
    blank = ["_"] * size
    return Sentence(["word"] * size, blank, ["NOUN"] * size, blank, blank, parents, ["conj"] * size, blank)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ("V -[nsubj]-> X", []),
        ("V -[1=nsubj]-> X", [1]),
        ("X [Number<>Sing]", [1, 2]),
        ("X [form=/do/]", []),
        (r'X [form=re"\(do\|see\).+"]', [1, 3]),
        ('X [form="Zoe\u0308"]', [5]),
        ("X [Number__psor=Sing, Number[psor]]", [5]),
        ("X -[root]-> V", [ROOT]),
        ("X [!upos]", [ROOT]),
        ("X []; X < D; D [form=The]", [ROOT]),
        ("X [upos=NOUN] without { Y [upos=NOUN] }", [1]),
        ("X [upos=DET] with { * -[det]-> Y }", []),
        ("X [Number] without { X -[det]-> *; X -[case]-> * }", [1, 2]),
        ("X [Number] without { X -[det]-> * } without { X -[case]-> * }", [2]),
        ("pattern { X << Y } pattern { X [Number]\n Y [upos=AUX] }", [1]),
        ('X []; X.lemma = "be"|see; !X.Voice', [2]),
        ("X [Voice] or X [lemma=see|be]", [3, 2]),
        ("X [Voice] global { upos=/DET NOUN .*/; sent_id=s-1; text=/.*seen by.*/; lemma<>/the/ }", [3]),
        ("X [Voice] global { form=/dogs/ }", []),
    ],
)
def test_grews_meanings(request_, words):
    assert [match["X"] for match in Pattern(request_).matches(SEEN)] == words


@pytest.mark.parametrize("corpus", ["ewt/dev", "ewt/test", "fict/binding"])
def test_ficts_filters_select_its_sentences(corpus, data):
    expected = json.loads(lzma.decompress((data / "fict/expected.json.xz").read_bytes()))[corpus]
    sentences = list(synthlang.read(data / f"{corpus}.conllu.xz"))
    assert len(expected) == 12
    for name, ids in expected.items():
        found = filter(Pattern(data / f"fict/{name}.grew").found_in, sentences)
        assert [selecting.global_value(sentence, "sent_id") for sentence in found] == ids, name


def test_a_sentence_with_no_tree_has_only_its_forms():
    sentence = Sentence.without_tree(["a", "b"], "over 1 word")
    assert all(
        Pattern(text).found_in(sentence) for text in ('global { text="a b" }', "X [form=a]; X < Y; Y []")
    )
    assert not any(
        Pattern(text).found_in(sentence) for text in ("X -> Y", "X [upos=X]", "without { X [Voice] }")
    )


def test_a_pickled_pattern_needs_no_file(tmp_path):
    (tmp_path / "verbs.txt").write_text("SEE\n")
    pattern = Pattern('X [lemma=@"verbs.txt", form=/s.*/]', tmp_path)
    assert pattern.found_in(SEEN)
    (tmp_path / "verbs.txt").unlink()
    assert list(pickle.loads(pickle.dumps(pattern)).matches(SEEN)) == [{"X": 3}]


@pytest.mark.parametrize("parents", [[ROOT] + [0] * 499, list(range(ROOT, 499))], ids=["flat", "deep"])
def test_a_long_sentence_is_searched_along_its_edges(parents, monkeypatch):
    monkeypatch.setattr(search, "MAX_TRIES", 10_000)
    sentence = long_sentence(parents)
    assert not Pattern("X -> Y; Y < Z; W -> Z; W.upos <> X.upos").found_in(sentence)
    assert len(list(Pattern("X -> Y").matches(sentence))) == 500
    with pytest.raises(InputError, match="over 10,000 tries on this sentence of 500 words"):
        Pattern("V ->> A; V ->> B; V ->> C; A.upos <> C.upos").found_in(sentence)


def test_no_regular_expression_explodes(monkeypatch):
    monkeypatch.setattr(regexes, "_MAX_MOVES", 5)
    sentence = long_sentence([ROOT] + [0] * 499)
    for regex in (r"(\w+ ?)+", "(.*)*", ".*o.*o.*o.*o.*o.*o.*", ".*o.{2}"):
        assert Pattern(f"global {{ text=/{regex}/ }}").found_in(sentence)
        assert not Pattern(f"global {{ text=/{regex}!/ }}").found_in(sentence)


def census_of(text, *sentences):
    census = Census(Pattern(text).labels)
    for sentence in sentences:
        census.see(sentence)
    return census


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (
            "X -[obl:agnt]-> Y",
            "The relation 'obl:agnt' never occurs in the corpus. The nearest that does is 'obl:agent'.",
        ),
        ("X -[nsubj]-> Y", "write -[1=nsubj]->"),
        (
            "X [number=Plur]",
            "The feature 'number' never occurs in the corpus. The nearest that does is 'Number'.",
        ),
        ("X [pos=NOUN]", "'upos'"),
        ("X [Number=Plural]", "'Plur'"),
        ("X [xpos=NN]", "The feature 'xpos' never occurs"),
        ("X -> Y; X.Number = Y.Numbr", "'Numbr'"),
        ("X [] without { X [!Vioce] }", "'Voice'"),
    ],
)
def test_a_label_that_never_occurs_is_named(text, complaint):
    (found,) = census_of(text, SEEN).complaints(matched=False)
    assert complaint in found


def test_a_rare_label_is_no_fault_in_a_pattern_that_matched():
    census = census_of("X -[det|iobj|ibj]-> Y", SEEN)
    assert [len(census.complaints(matched=matched)) for matched in (False, True)] == [2, 1]
    assert census_of("passive", SEEN).complaints(matched=True) == []


def test_censuses_add_up():
    text, other = "X -[det|obj|objj]-> Y", as_sentence(conllu("See/VERB/0/root it/PRON/1/obj"))
    parts = [census_of(text, SEEN), census_of(text), pickle.loads(pickle.dumps(census_of(text, other)))]
    expected = ["The relation 'objj' never occurs in the corpus. The nearest that does is 'obj'."]
    assert sum(parts, Census()).complaints(matched=False) == expected
    assert census_of(text, SEEN, other).complaints(matched=False) == expected


def test_a_feature_is_seen_late_in_misc_that_never_repeats():
    cells = [*(f"start_char={number}" for number in range(1100)), "start_char=0|Cxn=Late"]
    sentences = [Sentence(["a"], ["a"], ["X"], ["_"], ["_"], [ROOT], ["root"], [cell]) for cell in cells]
    assert census_of("X [Cxn=Late]", *sentences[:-1]).missing
    assert not census_of("X [Cxn=Late]", *sentences).missing


def test_a_typed_apostrophe_matches_a_curly_one(tmp_path):
    (tmp_path / "list.txt").write_text("n’t\n", encoding="utf-8")
    straight, curly = (as_sentence(conllu(f"do/AUX/0/root n{mark}t/PART/1/advmod")) for mark in "'’")
    for text in ("global { text=/.*n't.*/ }", "X [form=n't]", 'X [form=@"list.txt"]'):
        assert all(map(Pattern(text, tmp_path).found_in, (straight, curly)))
    assert not Pattern("X [upos=PART, form<>n't]").found_in(curly)
    assert list(map(Pattern("X [form=/n’t/]").found_in, (straight, curly))) == [False, True]


def test_values_that_the_trees_have_as_several_words_are_named():
    words = "Do/AUX/3/aux n’t/PART/3/advmod e-mail/VERB/0/root"
    split = as_sentence("# text = Don’t e-mail\n" + conllu(words))
    text = 'X [form="don\'t"|"can\'t"|e-mail|seen] or X [lemma="pick up"]'
    first = census_of(text, SEEN)
    assert not first.is_settled(matched=True)
    (complaint,) = (Census() + first + census_of(text, split)).complaints(matched=True)
    assert """as several: "don't", 'pick up'.""" in complaint
    spaced = Sentence(["Pick up"], ["pick up"], ["VERB"], ["_"], ["_"], [ROOT], ["root"], ["_"])
    assert census_of(text, spaced).complaints(matched=True) == []
