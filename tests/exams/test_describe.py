"""A language as an exam."""

import csv
import json
import re
import warnings

import pytest
from support import ROOT, SAMPLE, conllu, lines, run, say

import synthlang
from synthlang.exams.conditions import conditions
from synthlang.exams.sampling import blemishes, sample
from synthlang.exams.word_order import Orders, _table
from synthlang.syntax.patterns import Pattern
from synthlang.trees.convert import as_sentence

RULES = [
    {"rule": "classes", "shares": [0.5, 0.5]},
    {"rule": "drop", "where": "X [lemma=the]"},
    {"rule": "strip"},
    {"rule": "mark", "where": "X [upos=NOUN]", "by": ["Number", "Class"], "place": "prefix"},
    {"rule": "mark", "where": "X [upos=NOUN]; * -[obj]-> X", "form": "ko", "gloss": "ACC"},
    {"rule": "mark", "where": "X [upos=NOUN]", "form": "zu", "gloss": "N", "description": "Nouns end <so>."},
    {"rule": "head-direction", "relations": ["amod"], "side": "after"},
    {"rule": "pseudo-words"},
]
FILES = ("grammar.md", "dictionary.tsv", "items.jsonl", "items.conllu")


def written(folder, sentences=None, items=3, words=1000, **settings):
    language = synthlang.Language(**settings)
    synthlang.describe(sentences or synthlang.read(SAMPLE), language, folder, items=items, words=words)
    return (folder / "grammar.md").read_text()


def items_in(folder):
    return list(map(json.loads, lines(folder / "items.jsonl")))


def entries_in(folder):
    return list(csv.DictReader(lines(folder / "dictionary.tsv"), delimiter="\t"))


def sentence(subject, thing="maps", end="."):
    return conllu(
        f"The/DET/2/det {subject}/NOUN/3/nsubj sell/VERB/0/root some/DET/5/det {thing}/NOUN/3/obj "
        f"{end}/PUNCT/3/punct"
    )


def test_the_sketch_has_the_rules_paradigms_and_orders(tmp_path):
    sketch = written(tmp_path, order="SOV", rules=RULES)
    assert "the subject first, then the objects, then the verb" in sketch
    assert re.search(
        r"### Rule \d+: marking accusative .*\n\nA word, here called X, takes a suffix.\n\n"
        "This applies where X is a noun, and X is a direct object.",
        sketch,
    )
    assert 'The words left out are "the".' in sketch and ': leaving out "the"\n' in sketch
    assert "| `ACC` | accusative (direct object) | `-ko` |" in sketch
    assert re.search(
        r"prefix of rule \d+ \(.*\) \+ \*\*stem\*\* \+ suffix .*`ACC`\) \+ suffix .*`N`\)", sketch
    )
    assert re.search(
        r"\| subject .*\n(\|.*\n)*\| direct object .*before \|.*\n(\|.*\n)*.*\| \*\*the main verb", sketch
    )
    assert re.search(r"\*\*the noun\*\*.*\n(\|.*\n)*\| describing adjective \|  \| after", sketch)
    assert "Nouns end \\<so\\>." in sketch
    assert not re.search("upos|nsubj|amod|NOUN", sketch)


def test_the_dictionary_covers_the_items_and_the_sketch_has_none(tmp_path):
    sketch = written(tmp_path, words=0, rules=RULES)
    entries = {(entry["form"], entry["gloss"]): entry for entry in entries_in(tmp_path)}
    items, trees = items_in(tmp_path), list(synthlang.read(tmp_path / "items.conllu"))
    assert [" ".join(tree.forms) for tree in trees] == [item["target"] for item in items]
    assert len(items) == 3
    for item, tree in zip(items, trees):
        assert item["source"] not in sketch and item["target"] not in sketch
        assert item["gloss"].split() == [word.misc.get("MGloss", word.form) for word in tree]
        for word in (word for word in tree if word.upos != "PUNCT"):
            parts = list(zip(word.misc.get("MSeg", word.form).split("-"), word.misc["MGloss"].split("-")))
            assert entries.keys() >= set(parts)
            if word.upos == "NOUN":
                assert entries[parts[1]]["class"] == word.feats["Class"]


def test_items_are_what_transform_gives_and_are_the_same_again(tmp_path):
    flags = ("--order", "random", "--case", "declension", "--seed", 3)
    for name in "ab":
        run("describe", SAMPLE, *flags, "--items", 4, "-o", tmp_path / name)
    for name in FILES:
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()
    made = run("transform", SAMPLE, *flags).stdout.splitlines()
    assert all(item["target"] in made for item in items_in(tmp_path / "a"))
    sketch = (tmp_path / "a" / "grammar.md").read_text()
    assert "by chance" in sketch
    assert "| Class 1 |" in sketch and "`-kar`" in sketch


def test_a_rule_of_your_own_gives_its_docstring_and_its_rate(tmp_path):
    def shout(out, draws):
        """Verbs end in a cry.

        How that is done is no business of the sketch.
        """
        for word in out.tree:
            if word.upos == "VERB":
                out.affix(word.index, "ah", "CRY")

    sketch = written(tmp_path, rules=[{"rule": shout, "rate": 0.75}])
    assert "Verbs end in a cry.\n\nThis happens at random, in 75% of the places" in sketch
    assert "`-ah`" in sketch and "business" not in sketch


@pytest.mark.parametrize(
    ("name", "tag", "lemmas"),
    [
        ("remove-agreement", "VERB", {"walks": "walk", "has": "have"}),
        ("caseless-pronouns", "PRON", {}),
        ("invariant-article", "DET", {}),
    ],
)
def test_the_controls_do_what_they_say(name, tag, lemmas):
    [rule] = [each for each in synthlang.Language().rules if each.rule_name == name]
    claims = re.findall(r'"(\w+)" (?:becomes|is|is the same word as) "(\w+)"', rule.describe())
    assert claims
    for form, wanted in claims:
        lemma, feats = (lemmas.get(form, "be"), "/Tense=Pres") if tag == "VERB" else (form, "")
        assert say(f"{form}={lemma}/{tag}/0/root{feats}") == wanted.lower()


def test_a_verb_with_no_agreement_has_none_in_its_gloss():
    word = conllu("are=be/AUX/0/root/Number=Plur|Person=3|Tense=Pres")
    for controlled in (True, False):
        assert synthlang.Language(controlled=controlled).apply(word, 0).tree.stem_gloss(0) == "be.PRS"


def test_a_rule_that_is_undone_is_left_out_and_an_infix_is_inside(tmp_path):
    assert "Verbs lose" in written(tmp_path)
    infix = {"rule": "mark", "where": "X [upos=VERB]", "form": "um", "gloss": "V", "place": "infix"}
    sketch = written(tmp_path, rules=["strip", infix])
    assert "Verbs lose" not in sketch
    assert re.search(r"\| \*\*stem\*\*, with the infix of rule \d+ \(`V`\) inside it \|", sketch)


def test_no_example_is_nearly_an_item(tmp_path):
    near = [sentence(subject) for subject in ("bakers", "sailors", "farmers", "keys")]
    assert "sell" not in written(tmp_path, [*near, near[0].replace("The", "the")], items=2, order="SOV")


def test_text_stays_text(tmp_path):
    corpus = [sentence("+cmd", "```"), conllu("<b>/NOUN/2/nsubj run/VERB/0/root ````/NOUN/2/obj")]
    with pytest.warns(synthlang.SynthlangWarning) as caught:
        sketch = written(tmp_path, corpus, order="VSO")
    assert ["only 1 items" in str(each.message) for each in caught] == [True, False]
    assert "`````text\n<b> run ````\n" in sketch
    assert "'+cmd" in [entry["form"] for entry in entries_in(tmp_path)]


@pytest.mark.parametrize(
    "odd",
    [
        sentence("www.a.b"),
        sentence("bakers", end="!!!"),
        sentence("bakres").replace("NOUN\t_\t_", "NOUN\t_\tTypo=Yes"),
        sentence("bakers").replace("nsubj", "obl"),
    ],
)
def test_ordinary_sentences_come_first(odd):
    assert blemishes(as_sentence(sentence("bakers"), 0)) == 0 < blemishes(as_sentence(odd, 0))


def test_the_sample_is_bounded_and_keeps_what_a_rare_rule_changed():
    nouns = [first + second for first in "abcdefg" for second in "hijklmn"]
    corpus = [*map(sentence, nouns), sentence("bakers", "wool", end="!!!")]
    language = synthlang.Language(lang="en", rules=[{"rule": "drop", "where": "X [form=wool]"}])
    kept = sample(synthlang.transform(corpus, language), 8, 0)
    assert (len(kept), kept[-1].index) == (9, len(nouns))


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ("V -[nsubj]-> X; X [Number=Plur]", "X is a subject of V, and X is plural"),
        ("X [upos=VERB] without { X -[obj]-> * }", "X is a verb; but not where X has a direct object"),
        ("X [form=/.*ing/, !Tense]", 'X is anything that ends in "ing" and lacks the feature tense'),
        (
            "X []; Y []; X < Y; X.Number <> Y.Number",
            "X stands just before Y, and the number of X is not the number of Y",
        ),
    ],
)
def test_patterns_in_words(request_, words):
    assert conditions(Pattern(request_)) == [words]


def test_a_description_is_saved_and_changes_no_output(tmp_path):
    described = synthlang.Language(rules=[{"rule": "strip", "description": "Bare."}])
    assert described.signature == synthlang.Language(rules=["strip"]).signature
    described.save(tmp_path / "bare.toml")
    synthlang.describe(synthlang.read(SAMPLE), tmp_path / "bare.toml", tmp_path, items=1)
    assert "\nBare.\n" in (tmp_path / "grammar.md").read_text()


def test_refusals(tmp_path):
    (tmp_path / "grammar.md").write_text("mine")
    assert "no record of writing it" in run("describe", SAMPLE, "-o", tmp_path, fails=True).output
    assert (tmp_path / "grammar.md").read_text() == "mine"
    with pytest.raises(synthlang.InputError, match="fewer than two"):
        written(tmp_path, [sentence("bakers")] * 2)


def test_exam_version_1(tmp_path):
    stored = ROOT / "tests" / "formats" / "exam-1"
    targets = [item["target"] for item in items_in(stored)]
    assert [" ".join(tree.forms) for tree in synthlang.read(stored / "items.conllu")] == targets
    written(tmp_path)
    assert items_in(tmp_path)[0].keys() >= items_in(stored)[0].keys()
    assert entries_in(tmp_path)[0].keys() >= entries_in(stored)[0].keys()


NOUNS = [first + second for first in "abcdefghijklmno" for second in "abcdefghijklmno"]


def test_examples_are_typical_and_strays_are_in_no_table(tmp_path):
    """The odd sentences are the shortest, and share no word with an item."""
    plain = [
        conllu(
            f"The/DET/2/det {n}/NOUN/3/nsubj {n}ed/VERB/0/root a/DET/6/det "
            f"{n}y/ADJ/6/amod {n}s/NOUN/3/obj ./PUNCT/3/punct"
        )
        for n in NOUNS
    ]
    odd = conllu(
        "Odd/ADJ/2/amod men/NOUN/3/nsubj go/VERB/0/root so/VERB/3/advmod far/ADJ/3/obj ./PUNCT/3/punct"
    )
    phrases = [conllu(f"{n}ing/VERB/3/case to/ADP/1/fixed {n}/NOUN/0/root") for n in NOUNS[:5]]
    rules = [
        {"rule": "mark", "where": "X [upos=VERB]", "form": "ko", "gloss": "PROG"},
        {"rule": "mark", "where": "* -[obj]-> X", "form": "mi", "gloss": "ACC"},
    ]
    sketch = written(tmp_path, [odd, *phrases, *plain], items=1, rules=rules)
    told, _, rest = sketch.partition("## The parts of a word")
    assert "Odd men" not in told.partition(": marking progressive")[2]
    assert re.findall(r"^\| (.*) \| \*\*stem", rest, re.MULTILINE) == ["noun", "verb"]


@pytest.mark.parametrize("name", ["agglutinating", "noun-classes", "verb-second"])
def test_a_bundled_language_has_titles_and_no_variables(name, tmp_path):
    synthlang.describe(synthlang.read(SAMPLE), name, tmp_path, items=1)
    sketch = (tmp_path / "grammar.md").read_text()
    assert not re.search(r"\bX\b|^### Rule \d+$|the feature", sketch, re.MULTILINE)


def test_an_order_that_varies_is_told_in_its_row():
    orders = Orders()
    for line in ("advmod iobj obj head", "iobj obj advmod head") * 4:
        orders.see(line.split())
    [table] = _table(orders, "iobj obj advmod head".split(), "main verb", "English")
    assert table.count("before or after") == 1
    assert re.search(r"\| 3 \| adverbial .*\| before or after row 1 or 2, as the rules say \|", table)


def test_the_dictionary_has_no_digits_or_symbols_that_stay(tmp_path):
    written(tmp_path, [sentence("bakers", "%"), sentence("12", "-"), sentence("keys")], items=1)
    assert {entry["form"].lower() for entry in entries_in(tmp_path)} == {
        "the",
        "bakers",
        "sell",
        "some",
        "keys",
        "maps",
    }


def test_lower_case_counts_only_where_the_corpus_has_capitals(tmp_path):
    lower = [sentence(noun).replace("The", "the") for noun in NOUNS[:4]]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        written(tmp_path, lower, items=2)
    with pytest.warns(synthlang.SynthlangWarning, match="1 of the items"):
        written(tmp_path, [*lower, sentence("bakers")], items=2)


def test_the_prefix_re_is_no_contraction():
    assert "re" in say("re/VERB/0/root -/PUNCT/1/punct read/VERB/1/conj").split()
    assert say("they/PRON/3/nsubj re=be/AUX/3/cop old/ADJ/0/root") == "they are old"
