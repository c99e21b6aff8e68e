import json
import math
from itertools import permutations, product
from statistics import mean

import pytest
from hypothesis import given, settings
from support import ORDERS, ROOT, SAMPLE, conllu, run, trees

import synthlang
from synthlang import Language, order_distance, statistics
from synthlang.audit.cues import transitive_clauses
from synthlang.audit.measures import dependency_lengths
from synthlang.realization.tree import linearize


def length(sentence, order):
    position = {word: at for at, word in enumerate(order)}
    return sum(abs(position[word.index] - position[word.parent.index]) for word in sentence if word.parent)


def measured(sentences, language):
    return statistics(out.to_conllu() for out in synthlang.transform(sentences, language))


@settings(max_examples=200)
@given(trees(max_size=8))
def test_baselines_match_brute_force(sentence):
    arrangements = product(*(map(list, permutations(family)) for family in sentence.families))
    lengths = [length(sentence, linearize(families)) for families in arrangements]
    assert length(sentence, Language.load("min-dependency-length").apply(sentence, 0).order) == min(lengths)
    actual = length(sentence, range(len(sentence)))
    assert dependency_lengths(sentence) == pytest.approx((actual, mean(lengths), min(lengths)))


def test_measures_of_two_sentences():
    found = statistics(
        [
            conllu("we/PRON/3/nsubj ,/PUNCT/3/punct saw/VERB/0/root it/PRON/3/obj"),
            conllu("we/PRON/3/nsubj it/PRON/3/obj saw/VERB/0/root"),
        ]
    )
    assert (found["tokens"], found["types"], found["order_entropy"]) == (6, 3, 1)
    assert found["orders"]["SVO"] == found["orders"]["SOV"] == 0.5
    assert found["head_direction"]["PRON VERB obj"] == {"before": 0.5, "count": 2}
    assert found["direction_entropy"] == 0.5
    assert found["dependency_length"] == pytest.approx({"actual": 5 / 4, "random": 4 / 3, "least": 1})


def test_case_resolves_what_free_order_leaves_ambiguous():
    sentences = [derivation.sentence() for derivation in synthlang.Grammar.load("toy").sample(600)]
    fixed, free = (measured(sentences, Language(order)) for order in ("SOV", "random"))
    marked = measured(sentences, Language("random", "overt"))
    found = (fixed["role_ambiguity"], free["role_ambiguity"], marked["role_ambiguity"])
    assert found == pytest.approx((0, 1, 0), abs=0.05)
    assert free["order_entropy"] == pytest.approx(math.log2(6), abs=0.03)
    assert marked["types"] > free["types"]


def test_one_odd_clause_costs_about_one_clause(tmp_path):
    cliff, osv = ROOT / "tests/cases/language/ambiguity-cliff.conllu", tmp_path / "osv.conllu"
    run("transform", cliff, "--order", "OSV", "-o", osv)
    found = json.loads(run("stats", osv, "--json").stdout)["corpora"][str(osv)]
    assert found["orders"]["SOV"] == pytest.approx(1 / 11)
    assert 0 < found["role_ambiguity"] <= 0.2


@pytest.mark.parametrize(
    ("cue", "subject", "verb", "direct_object"),
    [
        ("markers", "canis=can/NOUN/V/nsubj", "videt", "felem=fel/NOUN/V/obj"),
        ("pronouns", "he/PRON/V/nsubj", "saw", "him=he/PRON/V/obj"),
        ("articles", "der/DET/N/det Hund/NOUN/V/nsubj", "sieht", "den=der/DET/N/det Kater/NOUN/V/obj"),
        ("articles", "ga/ADP/N/case inu/NOUN/V/nsubj", "miru", "o/ADP/N/case neko/NOUN/V/obj"),
    ],
)
def test_a_cue_on_the_arguments_is_credited_alone(cue, subject, verb, direct_object):
    def clause(first, second, number):
        # Many lemmas, since an ending that one lemma always has is no evidence of case.
        text = f"{first} {second} {verb}/VERB/0/root".replace("can", f"c{number}n").replace(
            "fel", f"f{number}l"
        )
        words = text.split()
        heads = (word.replace("/N/", f"/{at + 2}/") for at, word in enumerate(words))
        return conllu(" ".join(heads).replace("/V/", f"/{len(words)}/"))

    orders = permutations((subject, direct_object))
    found = statistics(clause(*order, number) for order, number in product(orders, range(20)))
    assert found["role_ambiguity"] < 0.01
    cues = ("order", "markers", "pronouns", "articles", "agreement", "other_clauses")
    expected = dict.fromkeys(cues, 1) | {cue: 0}
    assert found["role_ambiguity_by_cue"] == pytest.approx(expected, abs=0.01)


def test_agreement_tells_roles_only_where_the_numbers_differ():
    verbs = {"Sing": "sees=see", "Plur": "see"}
    sentences = [
        conllu(
            f"{verbs[subject]}/VERB/0/root "
            + " ".join(order((f"x/NOUN/1/nsubj/Number={subject}", f"x/NOUN/1/obj/Number={direct_object}")))
        )
        for subject, direct_object, order, _ in product(verbs, verbs, (list, reversed), range(10))
    ]
    assert statistics(sentences)["role_ambiguity_by_cue"]["agreement"] == pytest.approx(0.5, abs=0.01)


def test_no_transitive_clause_gives_no_ambiguity():
    found = statistics([conllu("we/PRON/2/nsubj slept/VERB/0/root")])
    assert {found["role_ambiguity"], *found["role_ambiguity_by_cue"].values()} == {None}


def test_role_ambiguity_on_english(data):
    sentences = [s for s in synthlang.read(data / "ewt/test.conllu.xz") if transitive_clauses(s)]

    def ambiguity(*settings, **keys):
        return measured(sentences, Language(*settings, **keys))["role_ambiguity"]

    for order, controlled in [*product(ORDERS, [False]), ("OSV", True)]:
        assert ambiguity(order, controlled=controlled) <= 0.1, order
    overt, syncretic, caseless = (ambiguity("random", case) for case in ("overt", "syncretic", "none"))
    assert overt <= 0.03 and caseless == pytest.approx(0.62, abs=0.03)
    assert ambiguity("random", per_clause=True) >= 0.9
    assert overt < syncretic < caseless


def test_latex_glosses_each_morph():
    text = run("show", SAMPLE, "--order", "SOV", "--case", "implicit", "--latex", "--skip", 1, "-n", 1).stdout
    assert text.splitlines()[1:] == [
        r"\begin{exe}",
        r"\ex",
        r"\gll the cat-kar have slept-kar in the big house . \\",
        r"     the cat-\textsc{nom.sg} have sleep.\textsc{pst.ptcp}-\textsc{nom.sg} in the big house . \\",
        r"\glt `The cat has slept in the big house .'",
        r"\end{exe}",
    ]
    assert "exe" not in run("show", SAMPLE, "--latex", "--skip", 99).stdout
    assert "one of" in run("show", SAMPLE, "--latex", "--html", "page.html", fails=True).stderr


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        *((letter, f"\\{letter}") for letter in "#$%&_{}"),
        *((letter, f"{{{letter}}}") for letter in "[]*`"),
        ("\\", r"\textbackslash{}"),
        ("^", r"\textasciicircum{}"),
        ("~", r"\textasciitilde{}"),
        ("<", r"\textless{}"),
        (">", r"\textgreater{}"),
        ("|", r"\textbar{}"),
        ('"', r"\symbol{34}"),
        ("---", "-{}-{}-"),
        ("\x1b", r"\textbackslash{}x1b"),
    ],
)
def test_latex_escapes_words_glosses_and_source(text, escaped):
    printed = run("show", "--latex", stdin=conllu(f"a{text}b/NOUN/0/root")).stdout
    word = f"a{escaped}b"
    assert printed.splitlines()[3:6] == [rf"\gll {word} \\", rf"     {word} \\", rf"\glt `{word}'"]


def test_latex_escapes_markers_and_keeps_a_spaced_word_in_one_column(tmp_path):
    rows = "".join(f'{role} = {{ sg = "%$", pl = "#" }}\n' for role in ("nsubj", "dobj", "iobj"))
    (tmp_path / "odd.toml").write_text(f'[[rules]]\nrule = "case"\n[rules.paradigm]\n{rows}')
    corpus = conllu("a_b/NOUN/2/nsubj ran/VERB/0/root").replace("a_b", "a b")
    printed = run("show", "--latex", "--language", tmp_path / "odd.toml", stdin=corpus).stdout
    assert r"\gll {a b-\%\$} ran-\%\$ \\" in printed


def test_command(tmp_path):
    other = tmp_path / "$x$.conllu"
    run("transform", SAMPLE, "--order", "VOS", "-o", other)
    report = json.loads(run("stats", SAMPLE, other, "--json", "--plot", tmp_path / "plot.svg").stdout)
    assert report["distances"][str(SAMPLE)][str(SAMPLE)] == 0 < report["distances"][str(SAMPLE)][str(other)]
    assert "$x$.conllu" in (tmp_path / "plot.svg").read_text()
    assert "not CoNLL-U" in run("stats", "-", stdin="Just text.\n", fails=True).stderr
    assert "no dependencies" in run("fit", "-", stdin="", fails=True).stderr


def test_distances_rank_as_published(data):
    english = statistics(synthlang.read(data / "ewt/test.conllu.xz"))
    targets = (statistics(synthlang.read(data / f"ud/{code}.conllu.xz")) for code in ("fr", "de", "hi", "ja"))
    distances = [order_distance(english, target) for target in targets]
    assert distances == sorted(distances)


@pytest.mark.parametrize(
    ("code", "most"), [("ja", 0.25), ("hi", 0.25), ("ko", 0.25), ("ar", 0.5), ("fr", 0.5)]
)
def test_a_fitted_language_approaches_unseen_sentences(data, tmp_path, code, most):
    english, target = (
        list(synthlang.read(data / f"{name}.conllu.xz")) for name in ("ewt/test", f"ud/{code}")
    )
    half = len(target) // 2
    (tmp_path / "fitted.toml").write_text(synthlang.fit(target[:half]))
    before, held_out = statistics(english), statistics(target[half:])
    after = measured(english, Language.load(tmp_path / "fitted.toml"))
    assert (after["sentences"], after["tokens"]) == (before["sentences"], before["tokens"])
    assert order_distance(after, held_out) <= most * order_distance(before, held_out)
