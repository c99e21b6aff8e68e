"""Experiments that score minimal pairs, and what their report says before its scores."""

import csv
import json
import warnings
from itertools import product
from pathlib import Path

import pytest
from support import run

import synthlang

pytest.importorskip("torch")
pytestmark = pytest.mark.filterwarnings("ignore::synthlang.errors.SynthlangWarning")

STUDY = {
    "kind": "language-model",
    "source": "trees.conllu",
    "held_out": {"valid": 10, "test": 40, "whole": "documents"},
    "duplicates": "keep",
    "factors": {
        "order": {"key": "order", "levels": {"fixed": "SOV", "free": "random"}},
        "case": {"key": "case", "levels": ["none", "overt"]},
    },
    "pairs": {"violations": ["role-swap"]},
    "models": {"m": {"preset": "tiny", "max_steps": 30, "valid_every": 15, "batch_size": 8}},
}
FIXED = {"order": "fixed", "case": "none"}
SWAP = "pairs_role-swap"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """Animals do things to food, in documents of ten sentences."""
    monkeypatch.chdir(tmp_path)
    verbs = ("ate", "found", "hid", "took", "saw", "stole")
    words = product(verbs, ("dog", "cat", "owl", "fox", "hen"), ("egg", "nut", "pie", "fig"))
    with open("trees.conllu", "w") as file:
        for number, (verb, doer, food) in enumerate(words):
            file.write("# newdoc\n" * (number % 10 == 0))
            rows = [
                (doer, "NOUN\tNN", 2, "nsubj"),
                (verb, "VERB\tVBD", 0, "root"),
                (food, "NOUN\tNN", 2, "obj"),
            ]
            for at, (form, tags, head, relation) in enumerate(rows, 1):
                file.write(f"{at}\t{form}\t{form}\t{tags}\t_\t{head}\t{relation}\t_\t_\n")
            file.write("\n")


def table(name):
    with open(f"out/{name}.csv") as file:
        return list(csv.DictReader(file))


def pairs_of(language):
    lines = Path(f"out/pairs/{language}/seed0/role-swap.jsonl").read_text().splitlines()
    return list(map(json.loads, lines))


def test_role_swaps_are_the_same_items_in_each_cell_and_need_a_cue():
    rows = synthlang.experiment(STUDY, "out", only={"case": "none"})
    fixed, free = (row[SWAP] for row in rows)
    assert fixed == 100 and 25 <= free <= 75
    items = [
        [(pair["line"], {word.partition(".")[0] for word in pair["sentence_bad"].split()}) for pair in pairs]
        for pairs in map(pairs_of, (path.name for path in Path("out/pairs").glob("order-*")))
    ]
    assert len(items) == 4 and len(items[0]) == 40 and all(each == items[0] for each in items)
    # The model that is kept scores as it did at its checkpoint.
    curve = {(point["language"], int(point["step"])): float(point[SWAP]) for point in table("curves")}
    assert len(curve) == 4 and [curve[row["language"], row["best_step"]] for row in rows] == [fixed, free]
    [test] = (row for row in table("significance") if row["metric"] == SWAP)
    assert (float(test["difference"]), test["items"]) == (free - fixed, "4")
    assert "pairs/order-free+case-none/seed0/role-swap.jsonl" in test["command"]
    report = Path("out/results.md").read_text()
    openings = ("**Design.**", "**Data.**", "**Confounds.**", "**Parser.**", ": 40 pairs", "## Scores")
    assert sorted(openings, key=report.index) == list(openings)
    assert "- `role-swap` has only 40 pairs, so chance alone can move a score by 15 points. Hold" in report
    assert "Whole documents" not in report
    assert report.count("| Stem bits |") == 1 and "only break the whole down" in report
    assert {row["metric"] for row in table("significance")} == {"bits_per_word", SWAP}


def test_other_pairs_are_scored_without_training_and_get_no_old_curve():
    synthlang.experiment(STUDY, "out", only=FIXED, settings={"max_steps": 1})
    [weights] = Path("out/runs").rglob("model.safetensors")
    log = weights.with_name("metrics.jsonl").read_text()
    fewer = STUDY | {"pairs": {"violations": ["role-swap", "case"], "limit": 5}}
    with pytest.warns(synthlang.SynthlangWarning, match="no score for `order-fixed\\+case-none`"):
        [row] = synthlang.experiment(fewer, "out", only=FIXED, settings={"max_steps": 1})
    assert weights.with_name("metrics.jsonl").read_text() == log
    [saved] = (json.loads(path.read_text()) for path in Path("out/runs").rglob("result.json"))
    assert (
        row[SWAP] == 20 * sum(saved["pairs"][SWAP]["credits"]) and len(saved["pairs"][SWAP]["credits"]) == 5
    )
    assert "pairs_case" not in row and SWAP not in table("curves")[0]


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ({"violations": ["role-swop"]}, "role-swap"),
        ({"limit": 5}, "must name some pairs"),
        ({"benchmarks": {"case": "b.jsonl"}}, "the name of a violation"),
        ({"benchmarks": {"b": {"path": "b.jsonl", "paradigms": ["pasive"]}}}, "Did you mean 'passive'"),
        ({"violations": ["marker-position"]}, "needs a hop rule"),
    ],
)
def test_pairs_that_cannot_be_had_are_refused_before_training(pairs, cause):
    Path("b.jsonl").write_text(json.dumps({"sentence_good": "a b", "sentence_bad": "b a", "UID": "passive"}))
    with pytest.raises(synthlang.SynthlangError, match=cause):
        synthlang.experiment(STUDY | {"pairs": pairs}, "out")
    assert not Path("out/runs").exists()


def test_a_benchmark_is_carried_into_the_language_of_each_cell():
    Path("lines.txt").write_text("".join(f"cat {n} saw a dog\n" for n in range(40)))
    given = [("cat saw a dog", "cat a saw dog", "kept"), ("a b", "b a", "other")]
    keys = ("sentence_good", "sentence_bad", "UID")
    Path("b.jsonl").write_text("".join(json.dumps(dict(zip(keys, pair))) + "\n" for pair in given))
    study = {key: STUDY[key] for key in ("kind", "models")} | {
        "source": "lines.txt",
        "held_out": {"valid": 4, "test": 4},
        "parser": {"name": "none"},
        "languages": {"back": {"rules": [{"rule": "reverse", "part": "everything"}]}},
        "pairs": {"benchmarks": {"b": {"path": "b.jsonl", "paradigms": ["kept"]}}},
    }
    [row] = synthlang.experiment(study, "out", settings={"max_steps": 1})
    pair = json.loads(Path("out/pairs/back/seed0/b.jsonl").read_text())
    assert [pair[key].replace("R", "").split() for key in keys[:2]] == [
        each.split()[::-1] for each in given[0][:2]
    ]
    assert row["pairs_b"] in (0, 100) and float(table("curves")[0]["pairs_b"]) == row["pairs_b"]
    assert "from `b.jsonl` (`kept`), parsed by `none" in Path("out/results.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("languages", [["unchanged"], ["sov", "unchanged"]])
def test_drops_and_confounds_are_reported_with_a_warning_only_where_languages_differ(languages):
    text = Path("trees.conllu").read_text().replace("egg\tegg\tNOUN\tNN\t_", "him\the\tPRON\tPRP\tCase=Acc")
    Path("trees.conllu").write_text(text.replace("stole\tstole", "took\ttook"))
    study = {key: STUDY[key] for key in ("kind", "source", "held_out", "models")}
    study |= {"languages": languages, "controlled": False}
    with warnings.catch_warnings(record=True, action="always") as caught:
        synthlang.experiment(study, "out", only={"language": "unchanged"}, settings={"max_steps": 1})
    assert any("differ in more" in str(each.message) for each in caught) == (len(languages) > 1)
    head = Path("out/results.md").read_text().partition("## Scores")[0]
    assert "of 120 lines (" in head and " duplicate)" in head
    assert ("pronoun" in head) == (len(languages) > 1)


def test_a_study_says_that_documents_enlarged_a_set_and_shows_pairs_by_their_name():
    Path("e.toml").write_text(
        'kind = "language-model"\nsource = "trees.conllu"\nheld_out = { valid = 10, test = 15 }\n'
        'languages = ["sov"]\npairs.violations = ["role-swap"]\nmodels.m.preset = "tiny"\n'
    )
    with pytest.warns(synthlang.SynthlangWarning, match="only 20 pairs"):
        assert f", {SWAP} " in run("experiment", "e.toml", "-o", "out", "--max-steps", 1).stderr
    assert "(60). Whole documents made test larger than the 15 lines" in Path("out/results.md").read_text()
