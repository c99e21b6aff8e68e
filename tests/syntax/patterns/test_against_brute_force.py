"""Random requests, each with its meaning as a plain function, tried on every choice of words."""

import operator
import os
import random
import re
from itertools import permutations

import pytest

from synthlang.errors import InputError
from synthlang.syntax.patterns import Pattern, search
from synthlang.syntax.patterns.regexes import Automaton
from synthlang.syntax.patterns.request import Regex
from synthlang.trees.sentence import Sentence

ROUNDS = int(os.environ.get("SYNTHLANG_TEST_ROUNDS", "150"))
VALUES = {
    "form": ["a", "A", "b"],
    "lemma": ["a", "b"],
    "upos": ["NOUN", "VERB"],
    "Number": ["Sing", "Plur"],
    "Gloss": ["a", "b"],
}
LABELS = ["nsubj", "nsubj:pass", "obj"]
EDGES = {
    "->": lambda label: True,
    "-[nsubj]->": lambda label: label == "nsubj",
    "-[1=nsubj]->": lambda label: label.startswith("nsubj"),
    "-[obj|root]->": lambda label: label in ("obj", "root"),
    "-[^nsubj|root]->": lambda label: label not in ("nsubj", "root"),
    "-[1=nsubj, !2]->": lambda label: label == "nsubj",
    "-[2=pass]->": lambda label: label == "nsubj:pass",
    '-[re".*bj"]->': lambda label: label in ("nsubj", "obj"),
}
ORDERS = {"<": lambda a, b: b - a == 1, ">": lambda a, b: a - b == 1, "<<": operator.lt, ">>": operator.gt}
SIGNS = dict(zip("= <> < <= > >=".split(), (getattr(operator, name) for name in "eq ne lt le gt ge".split())))


def random_tree(rng):
    """Rows numbered as in CoNLL-U, with node 0 first, and the same as a sentence."""
    size = rng.randint(1, 6)
    order = rng.sample(range(1, size + 1), size)
    rows = [{}] + [{name: rng.choice(values) for name, values in VALUES.items()} for _ in order]
    for at, word in enumerate(order):
        rows[word].update(
            head=rng.choice(order[:at]) if at else 0, label=rng.choice(LABELS) if at else "root"
        )
        for name in ("lemma", "Number", "Gloss"):
            if rng.random() < 0.3:
                del rows[word][name]

    def column(name, prefix=""):
        return [prefix + row[name] if name in row else "_" for row in rows[1:]]

    heads = [row["head"] - 1 for row in rows[1:]]
    columns = column("form"), column("lemma"), column("upos"), column("xpos"), column("Number", "Number=")
    return rows, Sentence(*columns, heads, column("label"), column("Gloss", "Gloss="))


def above(rows, word):
    return [rows[word]["head"], *above(rows, rows[word]["head"])] if word else []


def random_test(rng):
    name = rng.choice(list(VALUES))
    one, other = rng.sample(VALUES[name], 2)
    return rng.choice(
        [
            (name, lambda row: name in row),
            (f"!{name}", lambda row: name not in row),
            (f"{name}={one}", lambda row: row.get(name) == one),
            (f'{name}="{one}"|{other}', lambda row: row.get(name) in (one, other)),
            (f"{name}<>{one}", lambda row: row.get(name, one) != one),
            (f"{name}=/{one[0]}.*/i", lambda row: row.get(name, " ")[0].lower() == one[0].lower()),
        ]
    )


def random_measure(rng, x, y):
    return rng.choice(
        [
            (f"length({x},{y})", lambda rows, at: abs(at[x] - at[y])),
            (f"delta({x},{y})", lambda rows, at: at[y] - at[x]),
            (f"proj_size({x})", lambda rows, at: 1 + sum(at[x] in above(rows, w) for w in range(len(rows)))),
        ]
    )


def random_clause(rng, names):
    x, y = rng.choice(names), rng.choice(names)
    if len(names) > 1:
        x, y = rng.sample(names, 2)
    arrow, fits = rng.choice(list(EDGES.items()))
    choices = [[random_test(rng) for _ in range(rng.randint(1, 2))] for _ in range(rng.randint(1, 2))]
    choices = [
        list({text.strip("!")[:4]: (text, test) for text, test in tests}.values()) for tests in choices
    ]
    clauses = [
        (
            f"{x} " + "|".join(f"[{', '.join(text for text, _ in tests)}]" for tests in choices),
            lambda rows, at: any(all(test(rows[at[x]]) for _, test in tests) for tests in choices),
        ),
        (f"* {arrow} {x}", lambda rows, at: at[x] > 0 and fits(rows[at[x]]["label"])),
        (f"{x} {arrow} *", lambda rows, at: any(r["head"] == at[x] and fits(r["label"]) for r in rows[1:])),
    ]
    if x != y:
        order, sign, equality = rng.choice(list(ORDERS)), rng.choice(list(SIGNS)), rng.choice(["=", "<>"])
        f, g = rng.choice([("Number", "Number"), ("upos", "upos"), ("lemma", "Gloss")])
        number = rng.randint(-1, 3)
        left, measure = random_measure(rng, x, y)
        right, other = rng.choice([(number, lambda rows, at: number), random_measure(rng, y, x)])
        edge = (
            f"{x} {arrow} {y}",
            lambda rows, at: rows[at[y]].get("head") == at[x] and fits(rows[at[y]]["label"]),
        )
        clauses += [
            edge,
            edge,
            (f"{x} ->> {y}", lambda rows, at: at[x] in above(rows, at[y])),
            (f"{x} {order} {y}", lambda rows, at: ORDERS[order](at[x], at[y])),
            (f"{left} {sign} {right}", lambda rows, at: SIGNS[sign](measure(rows, at), other(rows, at))),
            (
                f"{x}.{f} {equality} {y}.{g}",
                lambda rows, at: (
                    f in rows[at[x]] and g in rows[at[y]] and SIGNS[equality](rows[at[x]][f], rows[at[y]][g])
                ),
            ),
        ]
    return rng.choice(clauses)


def random_block(rng, kind, new, outer=()):
    clauses = [random_clause(rng, [*outer, *new]) for _ in range(rng.randint(1, 3))]
    text = f"{kind} {{ {'; '.join([*(f'{name} []' for name in new), *(text for text, _ in clauses)])} }}"

    def extensions(rows, given):
        for words in permutations(set(range(len(rows))) - set(given.values()), len(new)):
            at = given | dict(zip(new, words))
            if all(holds(rows, at) for _, holds in clauses):
                yield at

    return text, extensions


def random_request(rng):
    names = list("XYZ"[: rng.randint(1, 3)])
    text, main = random_block(rng, "pattern", names)
    kinds = rng.choices(["with", "without"], k=rng.randint(0, 2))
    filters = [random_block(rng, kind, list("AB"[: rng.randint(0, 2)]), names) for kind in kinds]

    def matches(rows):
        return {
            frozenset((name, word - 1) for name, word in at.items())
            for at in main(rows, {})
            if all(any(block(rows, at)) == (kind == "with") for kind, (_, block) in zip(kinds, filters))
        }

    return " ".join([text, *(text for text, _ in filters)]), matches


@pytest.mark.parametrize("small", [32, 0], ids=["scanning", "walking"])
def test_the_matcher_agrees_with_brute_force(small, monkeypatch):
    monkeypatch.setattr(search, "_SMALL", small)
    rng = random.Random(small)
    trees = [random_tree(rng) for _ in range(100)]
    outcomes = []
    for _ in range(ROUNDS):
        requests = [random_request(rng) for _ in range(rng.choice([1, 1, 2]))]
        try:
            pattern = Pattern(" or ".join(text for text, _ in requests))
        except InputError as error:
            assert "nothing joins" in str(error)
            continue
        for rows, sentence in rng.sample(trees, 6):
            expected = set().union(*(matches(rows) for _, matches in requests))
            found = [frozenset(match.items()) for match in pattern.matches(sentence)]
            assert (set(found), len(found)) == (expected, len(expected)), (pattern, rows)
            assert pattern.found_in(sentence) == bool(expected)
            outcomes.append(bool(expected))
    assert min(outcomes.count(True), outcomes.count(False)) > ROUNDS


def random_regex(rng, depth=2):
    parts = []
    for _ in range(rng.randint(1, 3)):
        atom = rng.choice(["a", "B", "é", " ", ".", r"\w", "[^a]", "[]a-b]", r"\x61", r"\.", "{"])
        if depth and rng.random() < 0.3:
            atom = rng.choice(["(", "(?:"]) + random_regex(rng, depth - 1) + ")"
        parts.append(atom + rng.choice(["", "", "*", "+", "?", "*?", "{2}", "{,2}", "{1,}", "{0,1}", "{0}"]))
        parts.append(rng.choice(["", "", "", "", "|", r"\b", r"\B", "^", "$"]))
    return "".join(parts)


def test_regular_expressions_agree_with_pythons():
    rng = random.Random(0)
    accepted = 0
    for _ in range(ROUNDS):
        regex = Regex(random_regex(rng), rng.random() < 0.5)
        ours, theirs = Automaton(regex), re.compile(regex.source, re.IGNORECASE * regex.ignores_case)
        for _ in range(20):
            text = "".join(rng.choices("aabBÉé .{", k=rng.randint(1, 4)))
            assert ours.accepts(text) == bool(theirs.fullmatch(text)), (regex, text)
            accepted += ours.accepts(text)
    assert accepted > ROUNDS
