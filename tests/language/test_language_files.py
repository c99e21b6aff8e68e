import json
import pickle
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import OVER_WORDS, SAMPLE, assert_valid, conllu, lines, run, subtrees, trees

import synthlang
from synthlang.files.bundled import LANGUAGES
from synthlang.language.rules.order.head_direction import NOUN_PHRASE_CLASSES, PAIRS
from synthlang.trees.convert import as_sentence

BUNDLED = OVER_WORDS
SENTENCES = list(synthlang.read(SAMPLE))
TREE_RULES = [
    'rule = "clause-order", order = "random", per_clause = true',
    'rule = "head-direction", relations = ["amod", "obj", "aux"], before = 0.5',
    *(
        'rule = "correlation-pairs", ' + ", ".join(f'{p} = "{side}"' for p in PAIRS)
        for side in ("before", "after")
    ),
    'rule = "noun-phrase", order = ["numeral", "noun", "determiner", "adjective"]',
    'rule = "weight-grammar"',
    'rule = "weight-grammar", function_heads = true',
    'rule = "random-projective"',
    'rule = "min-dependency-length"',
    'rule = "fitted", before = { "* * nsubj" = 0.2 }, distance = { "* before obj" = 1.5 }',
]
LINEAR_RULES = [
    'rule = "shuffle", window = 3',
    'rule = "shuffle", by_length = true',
    'rule = "even-odd"',
    'rule = "reverse", part = "rest"',
    'rule = "reverse", part = "everything"',
    'rule = "hop", distance = 2',
]
MARKING_RULES = [
    'rule = "case", form = "prefix", alignment = "ergative"',
    'rule = "case", form = "phrase", paradigm = "declension", probability = 0.5',
    'rule = "case", form = "word", alignment = "tripartite", only = "definite"',
    'rule = "caseless-pronouns"',
]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("languages") / "language.toml"

    def language(*rules, **overrides):
        # Version 1 lets a rule order by the tree after any other.
        path.write_text("version = 1\nrules = [" + ", ".join(f"{{ {rule} }}" for rule in rules) + "]")
        return synthlang.Language.load(path, **overrides)

    return language


@settings(max_examples=300)
@given(
    sentence=trees(punctuation=True),
    rules=st.lists(st.sampled_from(TREE_RULES + LINEAR_RULES + MARKING_RULES), max_size=5),
    seed=st.integers(0, 99),
)
def test_any_stack_keeps_words_and_arcs_and_repeats_itself(load, sentence, rules, seed):
    language = load(*rules, seed=seed)
    out = language.apply(sentence, 7)
    ids = out.source_ids
    assert sorted(filter(None, ids)) == list(range(1, len(sentence) + 1))
    written = as_sentence(out.to_conllu())
    for word, source_id in zip(written, ids, strict=True):
        if source_id:
            source = sentence[source_id - 1]
            assert (word.deprel, word.lemma) == (source.deprel, source.lemma)
            assert (word.parent and ids[word.parent.index] - 1) == (source.parent and source.parent.index)
    for again in (load(*rules, seed=seed), pickle.loads(pickle.dumps(language))):
        assert again.apply(sentence, 7).to_conllu() == out.to_conllu()
        assert again.signature == language.signature


@given(sentence=trees(), rules=st.lists(st.sampled_from(TREE_RULES), min_size=1, max_size=3))
def test_tree_rules_keep_phrases_together(load, sentence, rules):
    position = {word: at for at, word in enumerate(load(*rules).apply(sentence, 0).order)}
    for words in subtrees(sentence):
        places = [position[word] for word in words]
        assert max(places) - min(places) + 1 == len(words)


@given(sentence=trees(), order=st.sampled_from(TREE_RULES), marking=st.sampled_from(MARKING_RULES))
def test_order_and_marking_commute(load, sentence, order, marking):
    if 'form = "word"' in marking or 'form = "phrase"' in marking:
        # A particle is a word, which the other rules move as they would any other.
        order = TREE_RULES[0]
    assert load(order, marking).apply(sentence, 3).text == load(marking, order).apply(sentence, 3).text


@pytest.mark.parametrize("order", list(permutations(NOUN_PHRASE_CLASSES)))
def test_all_noun_phrase_orders(load, order):
    phrase = (
        "the/DET/6/det two/NUM/6/nummod big/ADJ/6/amod red/ADJ/6/amod toy/NOUN/6/compound cars/NOUN/0/root"
    )
    words = {"determiner": "the", "numeral": "two", "adjective": "big red", "noun": "toy cars"}
    out = load(f'rule = "noun-phrase", order = {json.dumps(order)}').apply(conllu(phrase), 0)
    assert out.text == " ".join(words[name] for name in order)


def test_head_final():
    texts = [out.text for out in synthlang.transform(SENTENCES, synthlang.Language.load("head-final"))]
    assert texts[1] == "the cat the big house in slept have ."
    assert texts[5] == "who the mill own the baker bread sell ."
    assert texts[9] == "we the birds seeds eat that know ."


def test_ergative_marks_an_intransitive_subject_like_an_object():
    outs = list(synthlang.transform(SENTENCES, synthlang.Language.load("ergative")))
    assert "cat.abs.sg" in outs[1].words
    assert {"dog.erg.pl", "fox.abs.sg"} <= set(outs[4].words)


def test_random_projective_is_uniform():
    sentence = as_sentence(conllu("a/DET/2/det b/NOUN/3/nsubj c/VERB/0/root d/NOUN/3/obj"))
    language = synthlang.Language.load("random-projective")
    counts = Counter(language.apply(sentence, index).text for index in range(6000))
    assert len(counts) == 12
    assert all(420 < count < 580 for count in counts.values())


def test_shuffles_by_length_and_window():
    sentence = SENTENCES[1]
    fixed = synthlang.Language.load("shuffle-by-length")
    local = synthlang.Language(rules=[{"rule": "shuffle", "window": 3}])
    assert fixed.apply(sentence, 0).order == fixed.apply(SENTENCES[2], 5).order != list(range(9))
    orders = [local.apply(sentence, index).order for index in range(20)]
    assert all(word // 3 == at // 3 for order in orders for at, word in enumerate(order))
    assert len(set(map(tuple, orders))) > 10


def test_subject_and_object_relations_are_settings(tmp_path):
    (tmp_path / "l.toml").write_text('order = "SOV"\nobjects = ["obj", "obl"]')
    out = synthlang.Language.load(tmp_path / "l.toml").apply(SENTENCES[1], 0)
    assert out.text == "the cat in the big house have slept ."


def test_flags_are_shorthand_for_a_file():
    flags = run("transform", SAMPLE, "--order", "random", "--case", "overt", "--seed", 4)
    assert run("transform", SAMPLE, "--language", "random+overt", "--seed", 4).output == flags.output


def test_bundled_languages_are_listed_distinct_and_valid(tmp_path):
    listing = run("languages").stdout.splitlines()
    assert [line.partition(":")[0] for line in listing[::2]] == LANGUAGES.names()
    assert len({synthlang.Language.load(name).signature for name in BUNDLED}) == len(BUNDLED)
    text = "".join(
        run("transform", SAMPLE, "--language", name, "--to", "conllu", "-q").stdout for name in BUNDLED
    )
    numbered = (part + f"# sent_id = {n}-" for n, part in enumerate(text.split("# sent_id = ")[:-1]))
    (tmp_path / "all.conllu").write_text("".join(numbered) + text.rpartition("# sent_id = ")[2])
    assert_valid(tmp_path / "all.conllu")


def test_a_hop_that_does_not_fit_leaves_every_variant(tmp_path):
    (tmp_path / "family.toml").write_text(f'source = "{SAMPLE}"\nlanguages = ["hop-4", "sov"]')
    synthlang.build(tmp_path / "family.toml", tmp_path / "out")
    hopped = synthlang.transform(SENTENCES, synthlang.Language.load("hop-4"))
    kept = [out.index for out in hopped if not out.flag]
    assert 0 < len(kept) < len(SENTENCES)
    for name in ("hop-4", "sov"):
        whole = run("transform", SAMPLE, "--language", name, "-q").stdout.splitlines()
        assert lines(tmp_path / f"out/{name}/seed0/mono/all/train.src") == [whole[index] for index in kept]


def test_challenge_takes_a_language(tmp_path):
    run("challenge", "--language", "vos", "-o", tmp_path / "file")
    run("challenge", "--order", "VOS", "-o", tmp_path / "flag")
    assert lines(tmp_path / "file/challenge.en") == lines(tmp_path / "flag/challenge.en")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ('ordr = "SOV"', 1, "Did you mean 'order'?"),
        ("# Nothing yet", 1, "it is empty"),
        ("version = 3", 1, "reads version 2"),
        ('\n[[rules]]\nrule = "shufle"', 3, "Did you mean 'shuffle'?"),
        ('[[rules]]\nrule = "even-odd"\n[[rules]]\nrule = "shuffle"\nwindw = 3', 5, "Did you mean 'window'?"),
        (
            '[[rules]]\nrule = "head-direction"\nrelations = "amodd"\nside = "after"',
            3,
            "Did you mean 'amod'?",
        ),
        ('[[rules]]\nrule = "head-direction"\nrelations = "amod"\nbefore = 1.5', 4, "from 0 to 1"),
        ('[[rules]]\nrule = "noun-phrase"\norder = ["noun"]', 3, "must list each"),
        ('[[rules]]\nrule = "reverse"\npart = "rest"\nmarker = "a b"', 4, "one word"),
        ('[[rules]]\nrule = "case"\nparadigm = { nsubj = "a", dobj = "b" }', 3, "iobj' is missing"),
        ('[[rules]]\nrule = "os.system"', 2, "cannot be 'os.system'"),
        ('subjects = ["obj"]', 1, "both a subject and an object"),
    ],
)
def test_faults_name_file_line_and_cause(tmp_path, text, line, message):
    (tmp_path / "l.toml").write_text(text)
    error = run("transform", SAMPLE, "--language", tmp_path / "l.toml", fails=True).stderr
    assert f"l.toml, line {line}:" in error
    assert message in error


def test_the_language_file_is_not_overwritten(tmp_path):
    (tmp_path / "l.toml").write_text('order = "SOV"')
    run("transform", SAMPLE, "--language", tmp_path / "l.toml", "-o", tmp_path / "l.toml", fails=True)
    assert (tmp_path / "l.toml").read_text() == 'order = "SOV"'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("order = { SOV = " + "9" * 400 + " }", "over 100 digits"),
        ("seed = " + "9" * 5000, "over 100 digits"),
        ("version = 0x" + "f" * 5000, "over 100 digits"),
        ("order = " + "[" * 2000, "nested over 20 deep"),
        ("order" + ".a" * 2000 + " = 1", "nested over 20 deep"),
        ('case = "declension"\nlexicon = "~no.such.user"', "cannot read it"),
        ('case = "declension"\nlexicon = "\\u0000"', "null character"),
        ('[[rules]]\nrule = "case"\nparadigm = "declension"\nshares = [1e308, 1e308, 0]', "from 0 to 1"),
    ],
    ids=lambda value: value[:20],
)
def test_extreme_values_are_refused(tmp_path, text, message):
    (tmp_path / "l.toml").write_text(text)
    with pytest.raises(synthlang.SynthlangError, match=message):
        synthlang.Language.load(tmp_path / "l.toml")
