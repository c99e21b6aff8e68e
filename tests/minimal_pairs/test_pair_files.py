"""The one reader of files of minimal pairs."""

import json

import pytest
from support import ROOT

from synthlang.errors import InputError
from synthlang.minimal_pairs.reading import holds_pairs, pairs_in, read_pairs

GOOD, BAD = "Goats eat, I hear.", "Goats eats, I hear."


def test_multiblimp_s_table_is_read_by_phenomenon():
    assert [
        (pair.line, pair.uid, pair.texts) for pair in read_pairs(ROOT / "tests/cases/pairs/pair-table.tsv")
    ] == [
        (2, "SV-#", ["The goats eat hay.", "The goats eats hay."]),
        (3, "SV-P", ["She mends nets.", "She mend nets."]),
    ]


@pytest.mark.parametrize(
    ("name", "lines", "uid"),
    [
        ("a.jsonl", ["", json.dumps({"sentence_bad": BAD, "sentence_good": GOOD, "UID": 7})], "7"),
        ("a.jsonl", [json.dumps({"sen": GOOD, "wrong_sen": BAD})], "none"),
        ("a.csv", ["UID;sentence_bad;sentence_good", f"x;{BAD};{GOOD}", ";;"], "x"),
        ("a.csv", ['"sentence_good","sentence_bad"', f'"{GOOD}","{BAD}"'], "none"),
        ("en/simple_agrmt.txt", [f"True\t{GOOD}", f"False\t{BAD}"], "simple_agrmt"),
        ("zorro/irregular-verb.txt", [BAD, GOOD], "irregular-verb"),
    ],
)
def test_each_format_gives_the_good_member_first(name, lines, uid):
    assert holds_pairs(lines, name)
    assert [(pair.uid, pair.texts) for pair in pairs_in(lines, name)] == [(uid, [GOOD, BAD])]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_syntaxgym_suite_is_refused_by_name(indent):
    lines = json.dumps({"meta": {}, "region_meta": {"1": "intro"}, "items": []}, indent=indent).split("\n")
    assert holds_pairs(lines, "suite.json")
    with pytest.raises(InputError, match="SyntaxGym"):
        pairs_in(lines, "suite.json")


@pytest.mark.parametrize(
    "lines",
    [
        [BAD, GOOD],
        ["text\tlabel", "a\t1"],
        ["True\ta", "True\tb", "False\tc"],
        [json.dumps({"text": 'He wrote {"sentence_good": 1, "region_meta": 2}'})],
    ],
)
def test_other_files_are_not_taken_for_pairs(lines):
    assert not holds_pairs(lines, "case-overt.txt")
    with pytest.raises(InputError, match="Zorro"):
        pairs_in(lines, "case-overt.txt")
