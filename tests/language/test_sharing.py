"""Languages that are made together share work, and still give the bytes that each gives alone."""

from itertools import islice, product
from pathlib import Path

import pytest
from support import OVER_WORDS, SAMPLE, conllu, run

import synthlang
from synthlang import Language
from synthlang.families.cache.omissions import without
from synthlang.language.sharing import Ensemble
from synthlang.realization.copies import copy_of
from synthlang.trees.convert import as_sentence
from synthlang.trees.sentence import Sentence

RATES = (0, 0.3, 0.7, 1)
ORDER, CASE = {"rule": "clause-order", "order": "random"}, {"rule": "case"}
SWEPT = {
    "by sentence, then by word": (ORDER, CASE),
    "per clause, and added words": (CASE | {"form": "word"}, ORDER | {"per_clause": True}),
    "two of a kind": (CASE, CASE | {"form": "prefix"}),
    "two orders": (ORDER | {"order": "SOV"}, ORDER),
    "confined, then on the line": ({"rule": "drop-punctuation"}, {"rule": "shuffle"}),
    "watched, then with where": (ORDER, CASE | {"where": "X [upos=NOUN]"}),
}


def sweep(first, second, rates=RATES):
    return [Language(rules=[first | {"rate": a}, second | {"rate": b}]) for a, b in product(rates, rates)]


def sample_lines():
    first, second, *others = synthlang.read(SAMPLE)
    return [[first, second], [Sentence.without_tree(["As", "is"], "kept")], *([each] for each in others[:4])]


def shown(passages):
    outs = [out for passage in passages for out in passage.sentences]
    searches = [(key, each.rate, each.has_changed) for out in outs for key, each in out.searches.items()]
    return [passage.to_conllu() + passage.to_json() for passage in passages], searches


def assert_as_alone(languages, lines):
    together = Ensemble(languages).apply_lines(lines, 3)
    for language, passages in zip(languages, together, strict=True):
        assert shown(passages) == shown(language.apply_lines(lines, 3)), language


@pytest.mark.parametrize("name", SWEPT)
def test_a_sweep_gives_what_each_language_gives_alone(name):
    assert_as_alone(sweep(*SWEPT[name]), sample_lines())


def test_so_does_a_sweep_of_real_sentences(data):
    lines = [[sentence] for sentence in islice(synthlang.read(data / "ewt/dev.conllu.xz"), 15)]
    assert_as_alone(sweep(ORDER, CASE), lines)


def test_so_do_languages_that_differ_in_any_other_way():
    settings = [
        {"seed": 1},
        {"spacing": "natural"},
        {"subjects": ["csubj"]},
        {"casing": "keep"},
        {"casing": "keep", "controlled": False},
        {"rules": ["pseudo-words"]},
        {},
        {},
    ]
    bare = Language(agreement="keep", casing="keep", controlled=False)
    languages = [bare, *(Language("random", "declension", **each) for each in settings)]
    assert_as_alone([*languages, *map(Language.load, OVER_WORDS), bare], sample_lines()[:3])


def test_a_sentence_is_made_once_for_the_doses_that_agree_on_it():
    languages = sweep(ORDER, CASE, [0.1, 0.3, 0.5, 0.7, 0.9])
    lines = [list(synthlang.read(SAMPLE))[3:4]] * 10
    for passages in zip(*Ensemble(languages).apply_lines(lines, 0)):
        # It is scrambled or not, and its one argument is marked or not.
        assert len(set(passages)) <= 4


def test_a_users_rule_runs_for_every_language_and_edits_only_that_one():
    calls = []

    def count(out, draws):
        calls.append(out.index)
        out.forms[0] += str(len(calls))

    languages = [Language(rules=[count]), Language(rules=[count]), Language()]
    sentences = [as_sentence(conllu("Go/VERB/0/root"), 0)]
    assert [line.text for (line,) in Ensemble(languages).apply_lines([sentences], 0)] == ["go1", "go2", "go"]


def test_editing_a_copy_leaves_the_original():
    def edit(out, text):
        out.tree.replace(0, text, text)
        out.affix(0, text, "X")
        out.retag(1, text, f"Mood={text}")
        out.tree.stripped.add(out.insert(text, "after", 1))
        out.arrange(head := out.clauses[0].head, out.family(head)[::-1])

    out = Language().apply(next(synthlang.read(SAMPLE)), 0)
    edit(out, "one")
    before = out.to_conllu(), out.tree.real.forms.copy(), out.tree.stripped.copy()
    other = copy_of(out)
    assert other.to_conllu() == before[0]
    edit(other, "two")
    other.drop([0])
    assert (out.to_conllu(), out.tree.real.forms, out.tree.stripped) == before


def test_leaving_a_sentence_out_of_one_variant_leaves_the_others():
    [passage], [other] = Ensemble([Language(), Language()]).apply_lines(sample_lines()[:1], 0)
    before = other.to_conllu()
    without(passage, [0])
    assert other.to_conllu() == before


def test_build_writes_the_same_bytes_together_and_apart(tmp_path):
    rules = '[{{ rule = "clause-order", order = "random", rate = {} }}, {{ rule = "case", rate = {} }}]'
    rows = [f"v{n}.rules = {rules.format(*rates)}" for n, rates in enumerate(product([0.5, 1], [0.4, 0.6]))]

    def built(name, rows):
        file = tmp_path / f"{name}.toml"
        file.write_text("\n".join([f"source = '{SAMPLE}'", "[languages]", *rows]))
        run("build", file, "-o", tmp_path / name, "-q", "--workers", 1)
        files = Path(tmp_path, name).rglob("train.src")
        return {path.relative_to(tmp_path / name): path.read_bytes() for path in files}

    apart = {path: text for n, row in enumerate(rows) for path, text in built(f"one{n}", [row]).items()}
    assert len(set(apart.values())) == len(rows)
    assert built("all", rows) == apart
