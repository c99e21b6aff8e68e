"""Grammars that are large, or written in another tool's notation."""

import pytest

from synthlang import Grammar, InputError
from synthlang.files.tables import read_table


def texts(derivations):
    return [derivation.text() for derivation in derivations]


def chain(length, body):
    """Rules from A0 down, where _ stands for the next symbol."""
    rules = [f"A{n} -> {body.replace('_', f'A{n + 1}')}" for n in range(length - 1)]
    return "\n".join([*rules, f"A{length - 1} -> 'x'"])


def alternating(length):
    symbols = " ".join(f"A[f=?v{n}]" for n in range(length))
    constraints = ", ".join(f"?v{n} != ?v{n + 1}" for n in range(length - 1))
    return f"S -> {symbols} where {constraints}\nA[f=1] -> 'a'\nA[f=2] -> 'b'"


def test_the_longest_chain_works_in_every_way():
    grammar = Grammar.fromstring(chain(1000, "_:head 'a' <=> 'b' _"))
    assert grammar.count() == 1
    for derivations in (grammar.enumerate(), grammar.sample(1), grammar.sample(unique=True)):
        (derivation,) = derivations
        assert derivation.words() == derivation.sentence().forms == ["x"] + ["a"] * 999
        assert derivation.words(1) == ["b"] * 999 + ["x"]
    assert derivation.alignment() == [(n, 999 - n) for n in range(1000)]
    assert derivation.tree().label() == "A0"


def test_a_chain_with_an_exit_at_every_rule():
    grammar = Grammar.fromstring(chain(500, "'a' _ | 'x'"))
    assert grammar.count() == 500
    assert sorted(len(d.words()) for d in grammar.sample(unique=True)) == list(range(1, 501))
    assert [len(d.words()) for d in grammar.enumerate()] == list(range(500, 0, -1))


def test_a_language_too_deep_to_list_can_be_counted_and_sampled():
    grammar = Grammar.fromstring(chain(1200, "_ | 'x'"))
    assert grammar.count() == 1200
    assert texts(grammar.sample(2)) == ["x", "x"]
    with pytest.raises(InputError, match=r"line 1: .* limit of 1,000 rules"):
        grammar.enumerate()


def test_a_rule_with_thousands_of_children():
    grammar = Grammar.fromstring("S -> " + "A " * 3000 + "B\nA -> 'a'\nB -> 'b' | 'c'")
    both = ["a " * 3000 + last for last in "bc"]
    assert texts(grammar.enumerate()) == sorted(texts(grammar.sample(unique=True))) == both
    assert next(grammar.sample()).text() in both


def test_several_constraints():
    assert texts(Grammar.fromstring(alternating(8)).enumerate()) == ["a b a b a b a b", "b a b a b a b a"]


def test_a_sentence_that_doubles_at_every_rule():
    grammar = Grammar.fromstring(chain(60, "_ _"))
    assert grammar.count() == 1
    for derivations in (grammar.enumerate(), grammar.sample(unique=True)):
        with pytest.raises(InputError, match=r"line 40: .* limit of 2,000,000 words and rules"):
            next(derivations)
    with pytest.raises(InputError, match="limit of 1,000,000 rules drawn"):
        next(grammar.sample())


def many_features():
    passed_up = ",".join(f"f{n}=?v{n}" for n in range(8))
    children = " ".join(f"W[f=?v{n}]" for n in range(8))
    words = "".join(f"\nW[f=a{n}] -> 'w{n}'" for n in range(10))
    return f"S -> X[{passed_up}] 'x'\nX[{passed_up}] -> {children}{words}"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (many_features(), 2, "limit of 1,000,000 steps"),
        (alternating(30), 1, "limit of 1,000,000 steps"),
        (chain(1001, "_"), 1, "limit of 1,000 rules"),
        ("S -> " + "('a') " * 10 + "'b' " * 100, 1, "limit of 100,000 parts"),
        (f"S -> A.{'1' * 5000}\nA -> 'a'", 1, "limit of 100 digits"),
        (chain(3000, "_").replace("'x'", "A2999"), 3000, "A2999 is unproductive"),
        ("S -> A[" + "=" * 200_000, 1, "cannot read the rule"),
        ("%spell a" + " " * 100_000 + "b", 1, "cannot read the spelling rule"),
        ("%spell src a -> b before c{99999999999}", 1, "not a regular expression"),
        ("%spell src a -> b before " + "(" * 5000, 1, "not a regular expression"),
        ("%table " + "a" * 5000, 1, "does not exist"),
        ("S -> N[AGR=?a]\nN[AGR=[NUM=sg,PER=3]] -> 'Ida'", 2, "nested features are not supported"),
        ("S[+Q, AGR=[+PL], CASE=nom] -> 'a'", 1, "nested features are not supported"),
        ("S/?x -> NP VP/?x", 1, "slash categories"),
        ("S -> VP[+AUX]/NP\n/NP -> 'a'\nVP[+AUX] -> 'b'", 1, "slash categories"),
        ("S[-INV]/NP -> 'a'", 1, "slash categories"),
        ("?x/?x ->", 1, "slash categories"),
        (r"N[SEM=<\x.dog(x)>] -> 'dog'", 1, "semantic values"),
        (r"N[SEM=<\P Q.all x.(P(x) -> Q(x))>] -> 'every'", 1, "semantic values"),
        ("S[SEM=<?a(?b)>] -> A[SEM=?a] A[SEM=?b]", 1, "semantic values"),
        ("S[SEM=(?a + ?b)] -> A[SEM=?a] A[SEM=?b]", 1, "semantic values"),
        ("# a comment\n1\tROOT\tS .", 2, r"tab-separated \.gr"),
        ("0.5\tS\tNP_Subj VP\t1", 1, r"tab-separated \.gr"),
        ("S -> V [+AUX]", 1, "with no space"),
        ("S[+AUX, -AUX] -> 'a'", 1, "cannot read the features"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_refusals_name_their_place_and_cause(text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        Grammar.fromstring(text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("features", "words"),
    [
        ("+AUX", ["can", "has"]),
        ("-AUX", ["nap"]),
        ("+AUX, n=sg", ["has"]),
        ("n=pl,+AUX", ["can"]),
        ("AUX=False", ["nap"]),
        ("", ["can", "has", "nap"]),
    ],
)
def test_boolean_features(features, words):
    rules = "V[+AUX, n=pl] -> 'can'\nV[n=sg, +AUX] -> 'has'\nV[-AUX] -> 'nap'"
    grammar = Grammar.fromstring(f"S -> V[{features}]\nS -> 'or' V\n{rules}")
    assert texts(grammar.enumerate())[:-3] == words


@pytest.mark.parametrize(
    "text",
    [
        "S -> S/NP[n=1]\nS/NP[n=1] -> 'a'",
        "S -> A[+0.5]\nA -> 'a'",
        "1\t->\t'a'",
        "S[tag=<unk>, sem='<f(?x)>', b='['] -> 'a'",
    ],
)
def test_what_only_looks_foreign_loads(text):
    assert texts(Grammar.fromstring(text).enumerate()) == ["a"]


def test_a_long_cell_is_not_blamed_on_quotes(tmp_path):
    (tmp_path / "words.csv").write_text("a,b\nc," + "d" * 200_000)
    with pytest.raises(InputError, match="line 2: a cell is too long"):
        read_table(tmp_path / "words.csv")
