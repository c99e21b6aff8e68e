import itertools
import math
import random
from collections import Counter

import nltk
import pytest
from nltk.parse.generate import generate as nltk_generate
from support import ROOT, lines

import synthlang
from synthlang import Grammar


def texts(derivations, side=0, switches=()):
    return [derivation.text(side, switches) for derivation in derivations]


def random_cfg(rng):
    rules = []
    for at, symbol in enumerate("SABC"):
        choices = [*"SABC"[at + 1 :], "'x'", "'y'"]
        sides = {" ".join(rng.choices(choices, k=rng.randint(1, 2))) for _ in range(rng.randint(1, 3))}
        rules.append(f"{symbol} -> " + " | ".join(sorted(sides)))
    return "\n".join(rules)


@pytest.mark.parametrize("seed", range(25))
def test_count_enumeration_and_chart_parser_agree(seed):
    text = random_cfg(random.Random(seed))
    ours, theirs = Grammar.fromstring(text), nltk.CFG.fromstring(text)
    derivations = list(ours.enumerate())
    assert ours.count() == len(derivations)
    assert [d.words() for d in derivations] == list(nltk_generate(theirs))
    parser = nltk.ChartParser(theirs)
    parses = [tree for words in {tuple(d.words()) for d in derivations} for tree in parser.parse(words)]
    assert sorted(map(str, parses)) == sorted(str(d.tree()) for d in derivations)
    assert sorted(texts(ours.sample(unique=True))) == sorted(texts(derivations))


@pytest.mark.parametrize("seed", range(60))
def test_features_and_constraints_match_brute_force(seed):
    rng = random.Random(seed)
    words = {f"w{n}": (rng.choice(["a", "b", None]), rng.choice("pqr")) for n in range(6)}
    slots = [(rng.choice(["?f", "?f", "?g", "a"]), f"?k{rng.randrange(3)}") for _ in range(3)]
    keys = sorted({key for _, key in slots})
    unequal = rng.sample(list(itertools.combinations(keys, 2)), k=min(len(keys) - 1, 2))
    text = "S -> " + " ".join(f"W[f={f}, k={k}]" for f, k in slots)
    text += " where " * bool(unequal) + ", ".join(f"{a} != {b}" for a, b in unequal)
    text += "".join(f"\nW[{f'f={f}, ' if f else ''}k={k}] -> '{w}'" for w, (f, k) in words.items())

    def is_valid(choice):
        values = {"a": {"a"}}
        for word, slot in zip(choice, slots):
            for value, name in zip(words[word], slot):
                values.setdefault(name, set()).update({value} - {None})
        return all(len(v) <= 1 for v in values.values()) and all(values[a] != values[b] for a, b in unequal)

    expected = [" ".join(choice) for choice in itertools.product(words, repeat=3) if is_valid(choice)]
    if not expected or all(f is None for f, _ in words.values()):
        with pytest.raises(synthlang.InputError):
            Grammar.fromstring(text)
        return
    grammar = Grammar.fromstring(f"%allow unused\n{text}")
    assert grammar.count() == len(expected)
    assert texts(grammar.enumerate()) == expected
    assert sorted(texts(grammar.sample(unique=True, seed=seed))) == expected
    assert set(texts(grammar.sample(50))) <= set(expected)


@pytest.mark.parametrize("seed", range(60))
def test_sets_and_negations_match_brute_force(seed):
    rng = random.Random(seed)
    # No rule names d, which stands for all the other values that a negation allows.
    meanings = {"=a": "a", "=b": "b", "=A|b": "ab", "=b | c": "bc", "!=a": "bcd", "!=b|c": "ad", "!=c": "abd"}
    words = {f"w{n}": rng.choice([*meanings]) for n in range(5)}
    asked = rng.choice([*meanings])
    text = f"%version 2\n%allow unused\nS -> P[f=?x] W[f=?x] W[f{asked}]\nP[f=?y] -> W[f=?y] W[f=?y]"
    text += "".join(f"\nW[f{value}] -> '{word}'" for word, value in words.items())

    def agree(*values):
        return set.intersection(*(set(meanings[value]) for value in values))

    expected = [
        " ".join(choice)
        for choice in itertools.product(words, repeat=4)
        if agree(*map(words.get, choice[:3])) and agree(words[choice[3]], asked)
    ]
    if not expected:
        with pytest.raises(synthlang.InputError, match="never unify"):
            Grammar.fromstring(text)
        return
    grammar = Grammar.fromstring(text)
    assert grammar.count() == len(expected)
    assert texts(grammar.enumerate()) == expected
    assert sorted(texts(grammar.sample(unique=True, seed=seed))) == expected
    assert set(texts(grammar.sample(50))) <= set(expected)


def test_version_1_has_no_sets():
    text = "S -> A[f=a|b]\nA[f=a|b] -> 'x'\nA[f=a] -> 'y'\nS -> A[f=a] 'z'"
    with pytest.raises(synthlang.InputError, match=r"%version 2 .* %version 1"):
        Grammar.fromstring(text)
    assert texts(Grammar.fromstring(f"%version 1\n{text}").enumerate()) == ["x", "y z"]
    assert texts(Grammar.fromstring(f"%version 2\n{text}").enumerate()) == ["x", "y", "x z", "y z"]


def test_a_misspelt_negation_is_refused():
    with pytest.raises(synthlang.InputError, match="line 1: no rule has the value 'dta'"):
        Grammar.fromstring("S -> A[case!=dta]\nA[case=dat] -> 'a'")


AGREEING = "%table t.csv\nS -> N.1[num=?n] V[num=?n] N.2\nV[num=sg] -> 'is'\nV[num=pl] -> 'are'\n"
CONTRACTING = "S -> ADP (E) DET 'Ort'\nE -> ''\nADP -> 'in'\nDET -> 'dem'\n%contract src "


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("S -> N[c=nom|akk] | 'x' N[c=acc]\nN[c=nom] -> 'a'\nN[c=acc] -> 'b'", "line 2: .* 'akk'"),
        ("S -> N[c=nom] | 'x' N[c=acc]\nN[c=nom|akk] -> 'a'\nN[c=acc] -> 'b'", "line 3: .* 'akk'"),
        ("S -> N[c=nom|acc]\nN[c!=dat] -> 'a'\nN[c=dat|nom] -> 'b'", ""),
        ("S -> N[c=nom]\nN[c=nom] -> 'a'\nN[c=nmo] -> 'b'", "line 4: .* never unifies"),
        ("S -> N\nN[Case=Nom|Acc] -> 'a'", ""),
        (AGREEING + "N[num=$num] -> $word", "t.csv, line 3: no V has num=sg\\."),
        (
            "%table t.csv\nS -> A[num=sg] | B\nA[num=$num] -> $word\nB -> $word",
            "t.csv, line 3: no sentence can use this row as A",
        ),
        ("%table t.csv\nS -> 'a'\nN -> $word", "t.csv, line 2: no sentence can use this row"),
        (CONTRACTING + "in dem/DET -> im", ""),
        (CONTRACTING + "in dem/det -> im", "line 6: .* no word 'dem/det'"),
        (CONTRACTING + "in dem/PRON -> im", "line 6: .* never has the tag PRON"),
        (CONTRACTING + "dem in -> im", "line 6: .* 'in' never follows 'dem'"),
        (CONTRACTING + "in d' -> im\n%spell src dem -> d' before O", ""),
    ],
)
def test_slips_are_refused_unless_allowed(tmp_path, text, slip):
    (tmp_path / "t.csv").write_text("word,num\ncat,sg\ndog,sg.\n")
    (path := tmp_path / "g.scfg").write_text(f"%version 2\n{text}")
    if slip:
        with pytest.raises(synthlang.InputError, match=f"{slip}.*\n.*%allow unused"):
            Grammar.load(path)
        path.write_text(f"%version 2\n{text}\n%allow unused")
    assert Grammar.load(path).count()


def test_another_vocabulary_need_not_use_all_of_a_grammar(tmp_path):
    (tmp_path / "t.csv").write_text("word,num\ncat,sg\ncats,pl\n")
    (tmp_path / "few.csv").write_text("word,num\ndog,sg\n")
    rules = (
        "%version 2\n%table t.csv\nS -> 'a' N[num!=pl] | N\nN[num=$num] -> $word\n%contract src a cat -> x"
    )
    (tmp_path / "g.scfg").write_text(rules)
    grammar = Grammar.load(tmp_path / "g.scfg", vocabulary=tmp_path / "few.csv")
    assert texts(grammar.enumerate()) == ["a dog", "dog"]


def test_sound_grammars_are_not_refused():
    samples = [*ROOT.glob("tests/formats/*/*.scfg"), *(ROOT / "tests/cases/scores").glob("*.scfg")]
    for name in ("challenge", "constructions", "recursive", "toy", *samples):
        Grammar.load(name)
    Grammar.load("constructions", vocabulary="multi30k")


def test_grammar_version_2():
    grammar = Grammar.load(ROOT / "tests/formats/grammar-2/sample.scfg")
    derivations = list(grammar.enumerate())
    assert [(d.text(), d.text("de"), d.constructions) for d in derivations] == [
        ("Ivo sleeps in gardens", "Ivo schläft in den Gärten", ("place",)),
        ("Ivo sleeps in houses", "Ivo schläft in den Häusern", ("place",)),
        ("Ivo sleeps in town", "Ivo schläft im Ort", ("place", "singular")),
        ("Ivo sees gardens", "Ivo sieht die Gärten", ()),
        ("Ivo sees houses", "Ivo sieht die Häuser", ()),
        ("Ivo sees town", "Ivo sieht den Ort", ("singular",)),
    ]
    assert sorted(texts(grammar.sample(unique=True), 1)) == sorted(texts(derivations, 1))
    assert derivations[0].alignment() == [(0, 0), (1, 1), (2, 2), (3, 4)]
    contracted = derivations[2]
    assert contracted.alignment() == [(0, 0), (1, 1), (2, 2), (3, 3)]
    assert contracted.tree("de").leaves() == contracted.words("de")
    sentence = contracted.sentence("de")
    assert [(w.form, w.deprel, w.parent and w.parent.form) for w in sentence][2:] == [
        ("in", "case", "Ort"), ("dem", "det", "Ort"), ("Ort", "obl", "schläft")
    ]  # fmt: skip
    assert [token[:3] for token in sentence.ranges] == [(2, 3, "im")]
    assert derivations[3].sentence("de").feats[2] == "Case=Acc,Nom"


def test_a_stem_needs_a_cell_and_an_ending_does_not(tmp_path):
    (tmp_path / "g.scfg").write_text("%table t.csv\nS -> 'ge'+$stem+$end[lemma=$stem+'en']")
    (tmp_path / "t.csv").write_text("stem,end\nsag,t\nfall,\n")
    found = [d.sentence()[0] for d in Grammar.load(tmp_path / "g.scfg").enumerate()]
    assert [(word.form, word.lemma) for word in found] == [("gesagt", "sagen"), ("gefall", "fallen")]
    (tmp_path / "t.csv").write_text("stem,end\n,t\n")
    with pytest.raises(synthlang.InputError, match="line 2: the column 'stem' is empty"):
        Grammar.load(tmp_path / "g.scfg")


def test_an_optional_symbol_on_one_of_three_sides():
    grammar = Grammar.fromstring("S -> N <=> N <=> N (P:case)\nN -> 'n'\nP -> 'ga' | 'wa'")
    assert [(d.text(1), d.text(2), d.alignment(0, 2)) for d in grammar.enumerate()] == [
        ("n", text, [(0, 0)]) for text in ("n", "n ga", "n wa")
    ]


def test_contraction_on_the_first_side_follows_tags_and_switches(tmp_path):
    (tmp_path / "g.scfg").write_text(
        """S -> ADP:case W:det 'x'.1:head <=> ADP W 'y'.1:head @flip
        ADP -> 'in' <=> 'in'
        W -> 'dem'[upos=DET] <=> 'the' | 'dem'[upos=PRON] <=> 'which'
        %contract src in dem/DET -> im"""
    )
    synthlang.generate(tmp_path / "g.scfg", tmp_path / "out")
    assert lines(tmp_path / "out/corpus.src") == ["im x", "in dem x"]
    assert lines(tmp_path / "out/corpus.align") == ["0-0 0-1 1-2", "0-0 1-1 2-2"]
    assert "# text = im x\n1-2\tim\t" in (tmp_path / "out/corpus.conllu").read_text()
    assert texts(Grammar.load(tmp_path / "g.scfg").enumerate(), 0, ["flip"]) == ["x dem in"] * 2


@pytest.mark.parametrize("seed", range(5))
def test_sampled_frequencies_match_a_random_pcfg(seed):
    rng = random.Random(seed)
    cfg = nltk.CFG.fromstring(random_cfg(rng))
    weights = {rule: rng.randint(1, 5) for rule in cfg.productions()}
    chance = {rule: w / sum(weights[r] for r in cfg.productions(rule.lhs())) for rule, w in weights.items()}
    grammar = Grammar.fromstring("\n".join(f"{rule} [{p}]" for rule, p in chance.items()))
    seen = Counter(texts(grammar.sample(20_000, seed=seed)))
    expected = Counter()
    for derivation in grammar.enumerate():
        expected[derivation.text()] += math.prod(chance[rule] for rule in derivation.tree().productions())
    assert {text: seen[text] / 20_000 for text in expected} == pytest.approx(dict(expected), abs=0.012)


def test_agreement_does_not_skew_weights():
    grammar = Grammar.fromstring(
        """S -> W[n=?n] W[n=?m] where ?n != ?m [3] | 'z' (W [0.2]) [1]
        W[n=1] -> 'a'
        W[n=2] -> 'b'"""
    )
    seen = Counter(texts(grammar.sample(20_000)))
    expected = {"a b": 0.375, "b a": 0.375, "z": 0.2, "z a": 0.025, "z b": 0.025}
    assert {text: count / 20_000 for text, count in seen.items()} == pytest.approx(expected, abs=0.01)


def test_recursion_and_depth():
    grammar = Grammar.fromstring("S -> S S [0.4] | 'a' [0.6]")
    assert grammar.count() == math.inf
    assert [grammar.count(depth) for depth in (1, 2, 3, 4, 5)] == [1, 2, 5, 26, 677]
    assert len(list(grammar.enumerate(5))) == 677
    assert max(d.tree().height() - 1 for d in grammar.sample(500, depth=4)) == 4
    assert (
        texts(grammar.sample(20, seed=1))
        == texts(grammar.sample(20, seed=1))
        != texts(grammar.sample(20, seed=2))
    )
    with pytest.raises(synthlang.SynthlangError, match="infinite"):
        grammar.enumerate()
    with pytest.raises(synthlang.SynthlangError, match="210,066,388,901"):
        grammar.enumerate(7)
    with pytest.raises(synthlang.SynthlangError, match="more than 10"):
        grammar.enumerate(60)


def test_features_can_bound_recursion():
    assert Grammar.fromstring("S[d=2] -> S[d=1] 'b'\nS[d=1] -> 'a'").count() == 2


def test_an_enormous_language_is_counted_and_sampled():
    grammar = Grammar.fromstring("S -> " + "D " * 30 + "\nD -> " + " | ".join(f"'{d}'" for d in range(10)))
    assert grammar.count() == 10**30
    assert len(set(texts(grammar.sample(200, unique=True)))) == 200


def test_unique_samples_are_uniform():
    grammar = Grammar.fromstring("S -> 'a' [99] | B\nB -> 'b' | 'c' | 'd'")
    firsts = Counter(next(grammar.sample(unique=True, seed=seed)).text() for seed in range(1200))
    assert [count / 1200 for count in firsts.values()] == pytest.approx([0.25] * 4, abs=0.045)
    with pytest.raises(synthlang.SynthlangError, match="only 4"):
        grammar.sample(5, unique=True)


def test_nltk_notation():
    text = """% start S/NP
    # a comment
    X -> '#' | "it's" |
    S/NP -> X \\
        NP-1
    NP-1 -> 'New York'"""
    assert [d.words() for d in Grammar.fromstring(text).enumerate()] == list(
        nltk_generate(nltk.CFG.fromstring(text))
    )


def test_three_sides_trees_and_alignments():
    [derivation] = Grammar.fromstring(
        """%sides en fr ja
        S -> N.1:nsubj V:head N.2:obj <=> N.1 N.2 V <=> N.1 'ga':dep N.2 V
        N -> 'it'.1 <=> 'le'.1 <=> 'sore'.1
        V -> 'aims' <=> 'ajuste' <=> 'nerau'
        %spell fr le -> l' before [aeiou]"""
    ).enumerate()
    assert [derivation.text(side) for side in ("fr", "ja")] == ["le l' ajuste", "sore ga sore nerau"]
    assert derivation.alignment("en", "ja") == [(0, 0), (1, 3), (2, 2)]
    assert [(word.form, word.deprel) for word in derivation.sentence("fr")] == [
        ("le", "nsubj"), ("l'", "obj"), ("ajuste", "root")
    ]  # fmt: skip
    assert derivation.tree("fr").leaves() == derivation.words("fr")


def test_six_switches_give_64_languages_with_one_set_of_arcs():
    grammar = Grammar.load("recursive")
    sample = list(grammar.sample(60))
    settings = [chosen for size in range(7) for chosen in itertools.combinations(grammar.switches, size)]
    assert len({tuple(texts(sample, 0, switches)) for switches in settings}) == 64

    def arcs(sentence):
        return sorted((word.form, word.deprel, word.parent.form if word.parent else "") for word in sentence)

    assert all(arcs(d.sentence()) == arcs(d.sentence(0, grammar.switches)) for d in sample)
    assert all(d.sentence(0, ["adjective"]).forms == d.words(0, ["adjective"]) for d in sample)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("S -> A\nA -> B", 2, "B is undefined"),
        ("S -> A | 'x'\nA -> A 'y'", 2, "A is unproductive"),
        ("S -> A 'x' <=> 'y'\nA -> 'a'", 1, "broken link"),
        ("S -> A A <=> A A\nA -> 'a'", 1, "broken link"),
        ("S -> A[n=pl]\nA[n=sg] -> 'a'", 1, "never unify"),
        ("S -> A[nm=sg]\nA[num=sg] -> 'a'", 1, "Did you mean 'num'"),
        ("S -> A\nA -> 'a' [-1]", 2, "bad weight"),
        ("S -> 'a' [0,5]", 1, "bad weight"),
        ("S -> 'a' [nan]", 1, "bad weight"),
        ("S -> 'a' [0]", 1, "bad weight"),
        ("S -> 'a", 1, "cannot read"),
        ("S = 'a'", 1, "cannot read"),
        ("S -> 'a':nsbj 'b':head", 1, "Did you mean 'nsubj'"),
        ("S -> 'a':head 'b':head", 1, "two heads"),
        ("S -> A[n=?x] where ?x != ?y\nA[n=1] -> 'a'", 1, "never gets a value"),
        ("%version 3\nS -> 'a'", 1, "version"),
        ("S -> 'a'\n%version 2", 2, "before the rules"),
        ("%version 2\nS -> A[n=a|]\nA[n=a] -> 'a'", 2, "empty value"),
        ("S -> A[n=?x] A[n!=?x]\nA[n=a] -> 'a'", 1, "fixed values"),
        ("S -> A[n!=a]\nA[n=a] -> 'a'", 1, "never unify"),
        ("%version 2\nS -> A[n=?x] A[n=?y] where ?x != ?y\nA[n=a|b] -> 'a'", 2, "leave open"),
        ("S -> 'a'[Case!=Dat]", 1, "cannot have not Dat"),
        ("S -> 'a' + 'b'", 1, "no spaces"),
        ("S -> A <=> A[n=a]\nA[n=a] -> 'a'", 1, "first side that has it"),
        ("S -> 'a' <=> B", 1, "B is undefined"),
        ("S -> 'a'\n%contract src a -> b", 2, "cannot read the contraction"),
        ("S -> 'a'\n%contract de a b -> c", 2, "no side 'de'"),
        ("S -> 'a'\n%contract src a b/DTE -> c", 2, "not a UPOS"),
        ("%start T\nS -> 'a'", 1, "T is undefined"),
        ("%sides a b\nS -> 'x' <=> 'y' <=> 'z'", 2, "3 sides"),
        ("S -> $word", 1, "no %table"),
    ],
)
def test_bad_grammars_are_placed(tmp_path, text, line, cause):
    (tmp_path / "bad.scfg").write_text(text)
    with pytest.raises(synthlang.InputError, match=cause) as caught:
        Grammar.load(tmp_path / "bad.scfg")
    assert f"bad.scfg, line {line}:" in str(caught.value)
