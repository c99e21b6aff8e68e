"""Each rule sees the tree as the last rule left it."""

import json
import pickle
import random
from itertools import islice

import pytest
from support import ROOT, SAMPLE, conllu, run

import synthlang
from synthlang import Language
from synthlang.language.rules import Rule, Slip, as_rule
from synthlang.realization.insertions import PLACES
from synthlang.trees.convert import as_sentence
from synthlang.trees.projective import top_down

CASES = ROOT / "tests" / "cases" / "language"
[COOK] = synthlang.read(CASES / "particles.conllu")
PARTICLES = {
    "rule": "case",
    "paradigm": {"nsubj": "ga", "dobj": "o", "iobj": "ni"},
    "form": "word",
    "verb_marking": "none",
}
MARKED = "the cook ga feed the duck o near the pond ."


def say(*rules, **options):
    return Language(rules=rules, **options).apply(COOK, 0)


def texts(case, language):
    return run("transform", CASES / f"{case}.conllu", "--language", CASES / f"{language}.toml", "-q").stdout


def test_line_rules_move_and_count_particles():
    assert texts("particles", "particles-even-odd") == "the ga the o the . cook feed duck near pond\n"
    assert texts("particles", "particles-hop") == "the cook ga feed the duck o near S the pond .\n"
    assert texts("particles", "particles-reverse").replace("R ", "").split() == MARKED.split()[::-1]
    assert "duck S o" in say(PARTICLES, {"rule": "hop", "distance": 2}).text
    assert [say(PARTICLES, {"rule": "length", "most": most}).flag for most in (10, 11)] == ["too long", None]


@pytest.mark.parametrize(
    "options", [{"rules": [PARTICLES, "shuffle"]}, {"order": "shuffle", "rules": [PARTICLES]}]
)
def test_a_shuffle_parts_particles_from_their_nouns(options):
    language = Language(**options)
    assert sum("cook ga" in language.apply(COOK, index).text for index in range(200)) < 40


def test_a_second_rule_of_one_kind_has_its_own_draws():
    words = texts("two-rules", "two-rules").split()
    assert {word[-4:] for word in words if "-" in word} == {"-a-x", "-a-y", "-b-x", "-b-y"}
    once = say("shuffle").order
    assert say("shuffle", "shuffle").order != [once[at] for at in once]


@pytest.mark.parametrize("controlled", [True, False])
def test_no_an_stands_before_a_pseudo_word(controlled):
    language = Language.load(CASES / "pseudo-an.toml", controlled=controlled)
    assert language.apply(next(synthlang.read(CASES / "pseudo-an.conllu")), 0).words[0] == "a"


def test_a_treebanks_own_segmentation_is_no_leak():
    report = json.loads(run("check", CASES / "own-mseg.conllu.xz", "--language", "random", "--json").stdout)
    assert [found for found in report["confounds"] if found["kind"] == "role-cue"] == []
    assert report["languages"]["random"]["role_ambiguity_by_cue"]["agreement"] > 0.9


def test_an_added_word_is_moved_marked_and_dropped():
    def add_object(out, draws):
        assert out.insert("it", "after", 2, deprel="iobj", upos="PRON") == len(out.source)

    out = say(add_object, {"rule": "clause-order", "order": "SOV"}, {"rule": "case", "verb_marking": "none"})
    assert out.text == "the cook.nsubj.sg it.iobj.sg the duck.dobj.sg feed near the pond ."
    assert "Inserted=Yes|MSeg=it-.iobj.sg|MGloss=it-DAT.SG\n" in out.to_conllu()
    assert pickle.loads(pickle.dumps(out)).to_conllu() == out.to_conllu()
    assert say(add_object, lambda out, draws: out.drop([9])).text == say().text
    assert "ga the cook" in say(PARTICLES, {"rule": "correlation-pairs", "adposition": "before"}).text


def test_a_particle_follows_its_word_through_an_order_that_leaves_it_out():
    def particle(out, draws):
        out.insert("mi", "after", 2)

    def reverse_source(out, draws):
        out.order = reversed(range(len(out.source)))

    assert say(particle, {"rule": "clause-order", "order": "VOS"}).text.startswith("feed mi the duck")
    assert say(particle, reverse_source).text.endswith("feed mi cook the")


def test_a_dropped_word_takes_its_particle_along():
    out = say(PARTICLES, lambda out, draws: out.drop([4]))
    assert out.text == "the cook ga feed the near the pond ."
    assert [argument.word for argument in out.arguments] == [1]
    assert (len(out.tree), out.tree[3].parent.form) == (9, "feed")
    without_verb = say(PARTICLES | {"form": "phrase"}, lambda out, draws: out.drop([2]))
    assert without_verb.text == "the cook ga the duck o near the pond ."


def test_a_marker_outlives_the_mark_that_it_stood_beside():
    for seed in range(20):
        both = say({"rule": "reverse", "part": "everything"}, "drop-punctuation", seed=seed)
        alone = say({"rule": "reverse", "part": "everything"}, seed=seed)
        assert both.words == [word for word in alone.words if word != "."]


def test_a_new_tag_is_seen_by_later_rules():
    out = say(lambda out, draws: out.retag(1, "NNS", "Number=Plur"), "case")
    assert "cook.nsubj.pl" in out.words
    assert (out.tree[1].feats["Number"], COOK[1].feats["Number"]) == ("Plur", "Sing")
    assert "cook.nsubj.sg" in say("case").words


def test_a_hop_marks_the_number_that_true_features_took_out_of_the_tags():
    assert "S" in say("true-features", {"rule": "hop", "distance": 1}).words


def test_a_rule_reads_a_family_with_particles_in_the_order_of_the_line():
    def compare(out, draws):
        out.gather()
        for word in out.tree:
            assert out.family(word.index) == sorted(out.family(word.index), key=out.order.index)
        out.flag = "compared"

    for form in ("word", "phrase"):
        assert say(PARTICLES | {"form": form, "verb_marking": "all"}, compare).flag == "compared"


def test_variants_share_their_views_until_a_rule_edits_the_tree():
    first, second = (say(order=order, controlled=False) for order in ("SOV", "VSO"))
    assert first.clauses is second.clauses
    assert say("drop-punctuation", controlled=False).clauses is not first.clauses


def test_an_edited_suffix_keeps_the_glosses_of_its_morphs():
    def lengthen(out, draws):
        out.suffixes[1] += "ya"

    assert "MSeg=cook-.nsubj.sg-ya|MGloss=cook-NOM.SG-ya|" in say("case", lengthen).to_conllu()


def test_a_rule_after_pseudo_words_knows_the_real_lemma_and_writes_the_nonce_one():
    case = {"rule": "case", "lemmas": ["duck"], "paradigm": "declension"}
    assert say("pseudo-words", case).text == say(case, "pseudo-words").text != say("pseudo-words").text


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('["shuffle", "random-projective"]', "would undo 'shuffle'"),
        ('[{ rule = "hop", distance = 1 }, "min-dependency-length"]', "would undo 'hop'"),
        ('["pseudo-words", "full-forms"]', "must come before 'pseudo-words'"),
    ],
)
def test_an_order_that_cannot_work_is_refused_unless_version_1_stored_it(tmp_path, rules, message):
    path = tmp_path / "language.toml"
    path.write_text(f"rules = {rules}")
    with pytest.raises(synthlang.SynthlangError, match=message):
        Language.load(path)
    path.write_text(f"version = 1\nrules = {rules}")
    stored = Language.load(path)
    stored.save(path)
    assert Language.load(path).signature == stored.signature


def test_language_version_2():
    out = Language.load(ROOT / "tests" / "formats" / "language-2.toml").apply(COOK, 0)
    assert len(out.words) == 11
    assert not {"cook", "feed", "duck"} & set(out.words)
    assert (
        "sentence"
        in Language.load(ROOT / "tests" / "formats" / "language-2.toml").signature.split("casing:")[-1]
    )


def test_flags_go_where_their_stages_belong():
    @synthlang.rule("dummy-object", stage="words")
    class DummyObject:
        def __call__(self, out, draws):
            out.insert("it", "after", 1, deprel="obj", upos="PRON")

    sentence = conllu("Nora/PROPN/2/nsubj slept/VERB/0/root")
    out = Language("SOV", "overt", verb_marking="none", rules=[DummyObject()]).apply(sentence, 0)
    assert out.text == "nora.nsubj.sg it.dobj.sg slept"


def test_pairs_ask_a_users_rule_for_its_violations():
    @synthlang.rule("subject-suffix", stage="forms")
    class SubjectSuffix(Rule):
        violations = ("case",)

        def __call__(self, out, draws):
            out.affix(1, "-ga", "NOM")

        def slips(self, violation, out, draws):
            yield Slip(1, lambda bad: bad.affix(1, "-o", "ACC"))

    [pair] = synthlang.pairs([COOK], Language(rules=[SubjectSuffix()]), violations=["case"])
    assert pair["sentence_bad"] == pair["sentence_good"].replace("-ga", "-o") != pair["sentence_good"]


def add_words(out, draws):
    for word in out.tree:
        if draws.uniform(f"add {word.index}") < 0.15:
            place = draws.choice(f"place {word.index}", dict.fromkeys(PLACES, 1))
            deprel = draws.choice(f"relation {word.index}", {"dep": 2, "det": 1, "obj": 1, "aux": 1})
            out.insert(f"w{word.index}", place, word.index, deprel=deprel, upos="NOUN")


def drop_words(out, draws):
    out.drop(word.index for word in out.tree if draws.uniform(f"drop {word.index}") < 0.15)


def retag_words(out, draws):
    for word in out.tree:
        if word.upos == "NOUN":
            out.retag(word.index, "NNS", "Number=Plur")


ANYWHERE = [
    *(
        add_words,
        drop_words,
        retag_words,
        "drop-punctuation",
        "pseudo-words",
        "sentence-case",
        "lemmatize-verbs",
    ),
    *({"rule": "case", "form": form, "probability": 0.8} for form in ("suffix", "prefix", "word", "phrase")),
    {"rule": "case", "alignment": "ergative", "only": "definite", "complete": False},
    *({"rule": "drop", "where": "X []", "rate": 0.15, "phrase": phrase} for phrase in (False, True)),
    *({"rule": "insert", "where": "X []", "rate": 0.2, "form": "ka", "place": place} for place in PLACES),
    {"rule": "replace", "where": "* -[obj]-> X", "relation": "obl"},
    *(
        "strip",
        "cipher",
        {"rule": "classes", "shares": [0.5, 0.5]},
    ),
    {"rule": "set", "where": "X [upos=VERB]", "features": {"Number": "Plur"}},
    {"rule": "absorb", "where": "* -[case|det|aux]-> X", "rate": 0.5, "feature": "Absorbed"},
    *({"rule": "agree", "with": role, "features": ["Number"]} for role in ("subject", "noun")),
    *(
        {"rule": "mark", "where": "X []", "rate": 0.5, "by": ["Number"], "place": place}
        for place in ("circumfix", "infix", "reduplicate", "before", "after phrase")
    ),
]
BY_TREE = [
    {"rule": "clause-order", "order": "random", "per_clause": True},
    {"rule": "head-direction", "relations": ["case", "det", "dep", "obj"], "before": 0.5},
    {"rule": "correlation-pairs", "adposition": "after", "auxiliary": "after", "complementiser": "after"},
    {"rule": "noun-phrase", "order": ["noun", "adjective", "numeral", "determiner"]},
    {"rule": "fitted", "before": {"* * nsubj": 0.2}},
    {"rule": "move", "where": "Y -> X", "to": "before Y", "rate": 0.3},
    {"rule": "move", "where": "X -> Y", "to": "after Y", "rate": 0.3},
    {"rule": "move", "where": "X []; Y []; delta(X,Y) = 2", "to": "after Y", "rate": 0.3, "relation": "obj"},
    {"rule": "by-length", "order": "long-first"},
    {"rule": "clause-order", "order": "random", "question_words": "in place", "adjuncts": "with objects"},
    *("verb-second", "weight-grammar", "random-projective", "min-dependency-length"),
]
ON_REAL_WORDS = [{"rule": "replace", "where": "X []", "rate": 0.3, key: "eat"} for key in ("form", "lemma")]
ON_LINE = ["shuffle", "even-odd", {"rule": "reverse", "part": "rest"}, {"rule": "hop", "distance": 2}]


@pytest.fixture(scope="module", params=["sample", "ewt"])
def sentences(request):
    if request.param == "sample":
        return list(synthlang.read(SAMPLE))
    return list(islice(synthlang.read(request.getfixturevalue("data") / "ewt" / "dev.conllu.xz"), 600))


def assert_sound(out):
    if not out.words:
        return
    written = as_sentence(out.to_conllu())
    assert [word.deprel for word in written if word.parent is None] == ["root"]
    assert written.forms == out.text.split(" ")
    assert sorted(out.order) == [word.index for word in out.tree]
    for word, index in zip(written, out.order, strict=True):
        if (
            index in out.tree.markers
            and word.parent
            and out.order[word.parent.index] != out.tree.parents[index]
        ):
            # UD hangs a function word's marker from a word above it.
            assert out.tree.parents[index] in top_down(out.tree.families, out.order[word.parent.index])
            continue
        assert (word.parent and out.order[word.parent.index]) == (
            out.tree[index].parent and out.tree.parents[index]
        )


def test_any_stack_of_rules_gives_a_sound_tree_and_a_fair_line(sentences):
    chance = random.Random(21)
    for seed in range(60):
        rules = chance.choices(ON_REAL_WORDS, k=chance.randint(0, 1))
        rules += chance.choices(ANYWHERE + BY_TREE, k=chance.randint(1, 6))
        rules += chance.choices(ANYWHERE + ON_LINE * 3, k=chance.randint(0, 3))
        # Harmony must follow every affix and stem.
        rules += [{"rule": "harmony", "sets": ["aou", "eöü"]}] * (seed % 2)
        rules = list(map(as_rule, rules))

        def stacked(*last, rules=rules, seed=seed):
            return Language(rules=[*rules, *last], seed=seed, casing="keep")

        base, halved = stacked(), stacked("even-odd")
        flipped = stacked({"rule": "reverse", "part": "everything", "marker": "REV"})
        for sentence in chance.sample(sentences, 6):
            out = base.apply(sentence, seed)
            words = out.words
            assert_sound(out)
            assert_sound(reversal := flipped.apply(sentence, seed))
            assert [word for word in reversal.words if word != "REV"] == words[::-1]
            assert halved.apply(sentence, seed).words == words[::2] + words[1::2]
            assert json.loads(out.to_json(arguments=True))["words"] == words
            assert out._repr_html_().count("<figure>") == 1
        assert stacked({"rule": "length", "least": len(words) + 1}).apply(sentence, seed).flag == "too short"
        assert stacked({"rule": "length", "least": len(words)}).apply(sentence, seed).flag == out.flag


CATS = "Cats=cat/NNS/4/nsubj and/CC/3/cc dogs=dog/NNS/1/conj sleep/VBP/0/root"


def cats(*rules):
    return Language(rules=rules).apply(conllu(CATS), 0).text


def test_conjuncts_share_the_particle_of_their_phrase():
    paradigm = {"nsubj": "ga", "dobj": "o", "iobj": "ni"}
    rule = {"rule": "case", "form": "phrase", "paradigm": paradigm, "verb_marking": "none"}
    assert cats(rule) == "cat and dogs ga sleep"


def test_a_rule_with_no_stage_cannot_undo_a_shuffle_unawares():
    def verb_first(out, draws):
        out.arrange(3, [3, 0])

    with pytest.raises(ValueError, match="would undo 'shuffle'"):
        cats("shuffle", verb_first)
    assert cats("shuffle", "gather", verb_first).startswith("sleep")


def test_case_builds_on_a_lemma_that_a_rule_has_set():
    def feline(out, draws):
        out.respell(0, "felines", lemma="feline")

    assert cats(feline, "case").startswith("feline.nsubj.pl ")


def test_an_added_word_is_treated_as_a_word_and_a_marker_is_not():
    def add(out, draws):
        out.insert("Lisbon", "after", 3, upos="PROPN", deprel="obl")
        out.insert("PAST", "after", 3)

    assert {"lisbon", "PAST"} < set(cats(add).split())
    nonce = cats(add, "pseudo-words")
    assert "lisbon" not in nonce.lower() and "PAST" in nonce


def test_odd_edits_still_give_one_token_a_word_and_ordered_features():
    def edit(out, draws):
        out.forms[0] = ""
        out.retag(2, "NNS", "Number=Plur|Case=Nom")

    out = Language(rules=[edit]).apply(conllu(CATS), 0)
    assert out.text == "_ and dogs sleep" and "\tCase=Nom|Number=Plur\t" in out.to_conllu()
