"""Every rule takes `where` and `rate`."""

import pickle
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from support import ROOT, SAMPLE, conllu, run, say

import synthlang
from synthlang import Language, SynthlangError, SynthlangWarning, registry
from synthlang.minimal_pairs.carrying import Carrier
from synthlang.plugins import is_ours
from synthlang.trees.convert import as_sentence

SENTENCES = list(synthlang.read(SAMPLE))
SENTENCES.append(
    as_sentence(conllu("Him=he/PRON/3/nsubj 's=be/AUX/3/cop old/ADJ/0/root an/DET/5/det era/NOUN/3/obl"))
)
CORPUS = list(enumerate(SENTENCES + SENTENCES[-1:] * 5 + SENTENCES[:6]))
BARE = {"agreement": "keep", "casing": "keep", "controlled": False}
KEYS = {
    "absorb": {"where": "* -[det]-> X", "feature": "Article"},
    "agree": {"where": "Y -[det]-> X", "features": ["Number"]},
    "by-length": {"order": "long-first"},
    "case": {"verb_marking": "none"},
    "classes": {"where": "X [upos=NOUN]", "shares": [0.5, 0.5]},
    "clause-order": {"order": "random"},
    "correlation-pairs": {"adposition": "after", "adjective": "after"},
    "drop": {"where": "X [upos=DET]"},
    "fitted": {"before": {"* * *": 0.5}},
    "harmony": {"sets": ["aou", "eiy"]},
    "head-direction": {"relations": ["det", "obj"], "before": 0.5},
    "hop": {"distance": 1},
    "insert": {"where": "X [upos=NOUN]", "form": "ka", "place": "after"},
    "length": {"most": 6},
    "mark": {"by": ["Number"]},
    "move": {"where": "Y -[obj]-> X", "to": "before Y"},
    "noun-phrase": {"order": ["noun", "adjective", "numeral", "determiner"]},
    "replace": {"where": "X [upos=NOUN]", "form": "wug"},
    "reverse": {"part": "rest"},
    "set": {"where": "X [upos=VERB]", "features": {"Evident": "Nfh"}},
}
# What has to come first for a rule to have anything to do.
EARLIER = {
    "by-length": ["full-forms"],
    "gather": ["shuffle"],
    "harmony": [{"rule": "mark", "by": ["Number"], "form": "lari"}],
    "sentence-case": [{"rule": "clause-order", "order": "VOS"}],
    "true-features": ["remove-agreement"],
    "verb-second": [{"rule": "clause-order", "order": "SOV"}],
}
MOVE_DEPENDENTS = ("correlation-pairs", "head-direction", "move")


def respelling(out, draws):
    for word in out.tree:
        out.forms[word.index] += str(draws.uniform(f"{word.index}"))[2:4]
        out.suffixes[word.index] = "-x"
        out.retag(word.index, "T", "Seen=Yes")


def mirroring(out, draws):
    for word in out.tree:
        out.arrange(word.index, out.family(word.index)[::-1], keep_fronted=False)


def dropping(out, draws):
    out.drop(word.index for word in out.tree if word.upos == "DET")


def inserting(out, draws):
    for word in out.tree:
        added = out.insert("mi", "after", word.index)
        out.affix(out.insert("lo", "after", added), "-z", "Z")


def reversing(out, draws):
    out.forms[0] += "!"
    out.order = out.order[::-1]


OWN = [respelling, mirroring, dropping, inserting, reversing]
RULES = [name for name in registry.rules.names() if is_ours(registry.rules[name])] + OWN


def applied(rule=None, corpus=CORPUS, earlier=(), **scope):
    rules = [{"rule": rule, **KEYS.get(rule, {}), **scope}] if rule else []
    language = Language(rules=[*earlier, *rules], **BARE)
    return [language.apply(sentence, index) for index, sentence in corpus]


def whole(out):
    # Some rules turn glosses on, at any rate.
    out.tree.is_glossed = True
    return out.to_conllu(), out.flag


def fate(out, word, rule):
    """All that a rule may do to one word."""
    tree, order = out.tree, out.order
    if word not in tree.present:
        return None
    family = sorted(tree.families[word], key=order.index)
    if rule in MOVE_DEPENDENTS:
        return tree.parents[word] < 0 or order.index(word) < order.index(tree.parents[word])
    added = [tree.spelt_out()[each] for each in family if tree.is_added(each)]
    members = [each for each in family if not tree.is_added(each) and tree.upos[each] != "PUNCT"]
    is_rearranged = members != sorted(members)
    return tree.spelt_out()[word], tree.xpos[word], tree.feats[word], added, is_rearranged and members


def fates(outs, rule, by_line):
    if by_line:
        return list(map(whole, outs))
    return [fate(out, word, rule) for out in outs for word in range(len(out.source))]


def is_over_lines(rule):
    return rule is reversing or (isinstance(rule, str) and registry.rules[rule].selects_sentences)


@pytest.mark.parametrize("rule", RULES)
def test_doses_are_nested_from_nothing_to_the_whole_rule(rule):
    earlier = EARLIER.get(rule, ())
    plain, full = applied(earlier=earlier), applied(rule, earlier=earlier)
    for where in [{}] if "where" in KEYS.get(rule, {}) else [{}, {"where": "X []"}]:
        doses = [applied(rule, earlier=earlier, rate=rate, **where) for rate in (0, 0.3, 0.7, 1)]
        assert list(map(whole, doses[0])) == list(map(whole, plain))
        assert list(map(whole, doses[-1])) == list(map(whole, full))
        before, *steps = (fates(outs, rule, is_over_lines(rule)) for outs in doses)
        for lower, higher in pairwise(steps):
            assert all(low in (was, high) for was, low, high in zip(before, lower, higher))
        assert any(before != step != steps[-1] for step in steps)


@pytest.mark.parametrize("rule", [rule for rule in RULES if "where" not in KEYS.get(rule, {})])
def test_a_rule_acts_on_x_alone(rule):
    earlier, corpus, by_line = EARLIER.get(rule, ()), CORPUS[:13], is_over_lines(rule)
    some = applied(rule, corpus, earlier, where="X [lemma=/.*[bw].*/]")
    plain, full = applied(None, corpus, earlier), applied(rule, corpus, earlier)
    chosen = [[bool({"b", "w"} & set(word.lemma)) for word in sentence] for _, sentence in corpus]
    flags = map(any, chosen) if by_line else (flag for flags in chosen for flag in flags)
    rows = zip(flags, *(fates(outs, rule, by_line) for outs in (plain, full, some)), strict=True)
    assert all(found == (changed if is_chosen else was) for is_chosen, was, changed, found in rows)


def marked(outs, affixes="suffixes"):
    return {(out.index, word) for out in outs for word in getattr(out, affixes)}


def test_the_share_is_right_and_apart_from_every_other_draw():
    def prefixing(out, draws):
        for word in out.tree:
            if draws.uniform(f"{word.index}") < 0.5:
                out.prefixes[word.index] = "y-"

    corpus = list(enumerate(SENTENCES * 15))
    size, other = sum(len(sentence) for _, sentence in corpus), {"rule": prefixing, "rate": 0.5}
    alone = marked(applied(respelling, corpus, rate=0.25))
    outs = applied(respelling, corpus, [other], rate=0.25)
    assert marked(outs) == alone
    assert len(alone) / size == pytest.approx(1 / 4, abs=0.03)
    assert len(marked(outs, "prefixes")) / size == pytest.approx(1 / 4, abs=0.03)
    assert len(marked(outs, "prefixes") & alone) / size == pytest.approx(1 / 16, abs=0.02)


def test_another_rule_of_the_kind_shifts_no_dose_and_a_twin_has_its_own():
    subjects = {"rule": "case", "where": "* -[nsubj]-> X", "rate": 0.5, "form": "prefix"}
    objects = {"where": "* -[obj]-> X", "rate": 0.5}
    alone = marked(applied("case", **objects))
    assert marked(applied("case", earlier=[subjects], **objects)) == alone
    assert marked(applied("case", earlier=[subjects | objects], **objects)) != alone


def test_orders_at_one_rate_take_the_same_sentences():
    one, other = (applied("clause-order", order=order, rate=0.5) for order in ("SOV", "random"))
    assert [bool(out.drawn_order) for out in one] == [bool(out.drawn_order) for out in other]


DOG = "The/DET/2/det dogs=dog/NOUN/3/nsubj/Number=Plur see/VERB/0/root him=he/PRON/3/obj"


@pytest.mark.parametrize(
    ("earlier", "where", "expected"),
    [
        ([], "X [form=him]", "the dogs see he-x"),
        (["lower-case"], "X [form=the]", "the-x dogs see he"),
        (
            [{"rule": "pseudo-words", "where": "X [upos=NOUN]"}],
            "Y [lemma=dog, form=dogs]; X []; X < Y",
            "the-x",
        ),
        ([lambda out, _: out.respell(1, "cats")], "X [form=cats]", "the cats-x see he"),
        ([lambda out, _: out.retag(2, "T", "A=B")], "X [A=B]", "the dogs see-x he"),
        ([{"rule": "clause-order", "order": "SOV"}], "Y [upos=VERB]; X []; X < Y", "the dogs he-x see"),
        ([lambda out, _: out.insert("mi", "after", 2)], "X [form=mi]", "the dogs see mi-x he"),
        ([dropping], "X [upos=NOUN] without { X -> * }", "dogs-x see he"),
    ],
)
def test_where_sees_the_tree_as_the_listed_rules_left_it(earlier, where, expected):
    def suffixing(out, draws):
        for match in out.matches:
            out.affix(match["X"], "-x", "X")

    assert say(DOG, rules=[*earlier, {"rule": suffixing, "where": where}]).startswith(expected)


def test_only_the_verbs_that_lose_agreement_lose_its_tags():
    out = Language(rules=[{"rule": "remove-agreement", "where": "X [lemma=own]"}]).apply(SENTENCES[5], 0)
    assert [(word.form, word.xpos) for word in out.tree if word.upos == "VERB"] == [
        ("own", "VBP"),
        ("sells", "VBZ"),
    ]


def test_inverse_differential_marking_is_a_language_file():
    text = run("transform", SAMPLE, "--language", ROOT / "tests/cases/language/inverse-marking.toml").stdout
    marked_words = [word.partition(".")[0] for word in text.split() if ".dobj" in word]
    assert marked_words == ["map", "mill", "bread", "song", "roof", "seed", "boat"]
    assert ".nsubj" not in text


def test_a_verb_repeats_only_the_markers_that_were_given():
    words = "men=man/NOUN/4/nsubj/Number=Plur I/PRON/3/nsubj saw/VERB/1/acl:relcl ran/VERB/0/root"
    assert "saw.dobj.pl" in say(words, case="overt")
    rules = [{"rule": "case", "where": "* -[nsubj]-> X"}]
    assert say(words, rules=rules) == "man.nsubj.pl i.nsubj.sg saw.nsubj.sg ran.nsubj.pl"


def test_a_rule_keeps_its_own_fields_of_these_names():
    @synthlang.rule("own-rate")
    class OwnRate:
        rate: int

        def __call__(self, out, draws):
            out.forms = [form * self.rate for form in out.forms]

    for rule in (
        OwnRate(rate=2, where="X [upos=VERB]"),
        {"rule": "own-rate", "rate": 2, "where": "X [upos=VERB]"},
    ):
        assert say(DOG, rules=[rule]) == "the dogs seesee he"


@pytest.mark.parametrize("where", ['X [lemma=@"lists/nouns.txt"]', "lists/nouns.grew"])
def test_a_scope_is_saved_signed_and_pickled(where, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lists").mkdir()
    Path("lists/nouns.grew").write_text('X [lemma=@"nouns.txt"]')
    (nouns := Path("lists/nouns.txt")).write_text("dog\nfox\ncat\n")
    rule = {"rule": "case", "where": where, "rate": 0.5}
    language = Language(rules=[rule], verb_marking="none")
    language.save("lists/saved.toml")
    for other in (Language.load("lists/saved.toml"), pickle.loads(pickle.dumps(language))):
        assert other.signature == language.signature
        assert all(whole(other.apply(each, at)) == whole(language.apply(each, at)) for at, each in CORPUS)
    assert nouns.absolute() in language.files
    assert Language(rules=[rule | {"rate": 0.51}], verb_marking="none").signature != language.signature
    nouns.write_text("dog\n")
    assert Language.load("lists/saved.toml").signature != language.signature


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("where = 'Y [upos=NOUN]'", "line 3: .*no word named X"),
        ("where = 'X [upos=NOUN] or Y [upos=PRON]'", "no word named X"),
        ("where = 'X [upos=NOUN'", "line 3: .*column 13"),
        ("where = 3", "must be text"),
        ("rate = 25", "line 3: .*from 0 to 1"),
        ("rate = nan", "from 0 to 1"),
        ("rat = 0.5", "'rate'"),
        ("where = '* -[objj]-> X'", "(?s)nothing matches.*'objj'.*'obj'"),
    ],
)
def test_a_bad_scope_is_named(keys, message, tmp_path):
    (path := tmp_path / "bad.toml").write_text(f'[[rules]]\nrule = "case"\n{keys}\n')
    with pytest.raises(SynthlangError, match=message):
        list(synthlang.transform(SENTENCES, path))


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("* -[obj|objj]-> X", "'objj'.*'obj'"),
        ("X [lemma=wug]", "changed nothing"),
        ("X -[obj]-> Y", "matches in 9 sentences, but the rule changed 0"),
    ],
)
def test_a_where_that_falls_short_gets_a_warning(where, message):
    with pytest.warns(SynthlangWarning, match=message):
        list(synthlang.transform(SENTENCES, Language(rules=[{"rule": "case", "where": where}])))


def test_both_members_of_a_carried_pair_have_one_dose():
    good = as_sentence(conllu("these/DET/2/det dogs=dog/NOUN/3/nsubj/Number=Plur ran/VERB/0/root"))
    swapped = as_sentence(conllu("these/DET/2/det dog/NOUN/3/nsubj/Number=Sing ran/VERB/0/root"))
    longer = as_sentence(
        conllu("these/DET/3/det a/DET/3/det dogs=dog/NOUN/4/nsubj/Number=Plur ran/VERB/0/root")
    )
    for rule in (respelling, "case", "even-odd"):
        language = Language(rules=[{"rule": rule, "where": "X [Number=Plur]", "rate": 0.5}])
        for bad in [swapped] if rule == "even-odd" else [swapped, longer]:
            pairs = [Carrier([language])([good], [bad], index, "test")[0] for index in range(12)]
            unchanged = [
                (pair["sentence_good"] == "these dogs ran", pair["sentence_bad"] == " ".join(bad.forms))
                for pair in pairs
            ]
            assert set(unchanged) == {(True, True), (False, False)}


def test_a_word_that_moves_in_a_carried_pair_keeps_its_draw():
    good = as_sentence(conllu("had/AUX/3/aux bo/PROPN/3/nsubj left/VERB/0/root"))
    bad = as_sentence(conllu("bo/PROPN/3/nsubj had/AUX/3/aux left/VERB/0/root"))
    for where in ({}, {"where": "* -[nsubj]-> X"}):
        carrier = Carrier([Language(rules=[{"rule": "case", "rate": 0.5, **where}])])
        pairs = [carrier([good], [bad], index, "test")[0] for index in range(12)]
        found = {("bo." in pair["sentence_good"], "bo." in pair["sentence_bad"]) for pair in pairs}
        assert found == {(True, True), (False, False)}


SOME_CASE = 'rules = [{ rule = "case", where = "* -[obj]-> X", rate = 0.5, paradigm = "%s" }]'
SOME_ORDER = 'rules = [{ rule = "clause-order", order = "%s", rate = 0.5 }]'


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        (SOME_CASE % "overt", {"case": "implicit"}, SOME_CASE % "implicit"),
        (SOME_CASE % "overt", {"case": "none"}, 'case = "none"'),
        (SOME_ORDER % "random", {"order": "SOV"}, SOME_ORDER % "SOV"),
        (
            f'order = "SOV"\n{SOME_ORDER % "random"}',
            {"order": "VSO"},
            f'order = "VSO"\n{SOME_ORDER % "random"}',
        ),
        (
            f'case = "syncretic"\n{SOME_CASE % "overt"}',
            {"case": "implicit"},
            f'case = "implicit"\n{SOME_CASE % "overt"}',
        ),
    ],
)
def test_an_option_keeps_where_and_rate(text, flags, expected, tmp_path):
    (tmp_path / "given.toml").write_text(text)
    (tmp_path / "meant.toml").write_text(expected)
    found = Language.load(tmp_path / "given.toml", **flags)
    assert found.signature == Language.load(tmp_path / "meant.toml").signature


def test_a_case_that_would_hide_the_dose_is_refused():
    with pytest.raises(SynthlangError, match="marks every argument"):
        Language(case="overt", rules=[{"rule": "case", "rate": 0.5}])


def test_pairs_change_only_what_the_dose_gave():
    language = Language(rules=[{"rule": "case", "rate": 0.5}])
    pairs = list(synthlang.pairs(SENTENCES, language, violations=["case"]))
    assert len(pairs) > 5
    for pair in pairs:
        members = (pair["sentence_good"].split(), pair["sentence_bad"].split())
        [(right, wrong)] = [words for words in zip(*members, strict=True) if words[0] != words[1]]
        assert right.count(".") == wrong.count(".") == 2


def test_the_source_order_is_no_violation_at_half_a_dose():
    language = Language(rules=[{"rule": "clause-order", "order": "SOV", "rate": 0.5}])
    bads = {
        pair["sentence_bad"] for pair in synthlang.pairs(SENTENCES[4:5] * 30, language, violations=["order"])
    }
    assert bads
    assert bads.isdisjoint(Language(order).apply(SENTENCES[4], 0).text for order in ("SVO", "SOV"))


def test_check_takes_the_intended_effect_for_no_fault():
    rules = {
        "half-order": {"rule": "clause-order", "order": "random", "rate": 0.1},
        "objects": {"rule": "case", "paradigm": "syncretic", "where": "* -[obj]-> X"},
        "half-case": {"rule": "case", "rate": 0.5},
    }
    languages = {"control": Language()} | {name: Language(rules=[rule]) for name, rule in rules.items()}
    assert synthlang.check(SENTENCES * 5, languages)["confounds"] == []


def test_a_language_with_no_pattern_does_not_load_the_matcher():
    code = f"""import sys, synthlang
list(synthlang.transform(synthlang.read({str(SAMPLE)!r}), synthlang.Language("SOV", "overt")))
assert "synthlang.syntax.patterns" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], check=True)
