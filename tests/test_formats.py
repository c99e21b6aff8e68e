"""Files as each format version wrote them. Add samples; never edit one."""

from support import ROOT, run

import synthlang

FORMATS = ROOT / "tests" / "formats"


def test_parse_version_1():
    assert run("transform", FORMATS / "parse-1.conllu", "--order", "SOV").stdout == "\nwe it saw\nToo Long\n"


def test_grammar_version_1():
    grammar = synthlang.Grammar.load(FORMATS / "grammar-1" / "sample.scfg")
    assert [(d.text("en", ["flip"]), d.text("fr")) for d in grammar.enumerate()] == [
        ("sees bear", "l' ours voit"),
        ("sees wolf", "le loup voit"),
        ("wolf sees bear", "l' ours voit loup"),
        ("bear sees wolf", "le loup voit ours"),
    ]
