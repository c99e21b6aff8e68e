"""Languages that are the cross product of a file's factors."""

import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, SAMPLE, run

import synthlang
from synthlang import InputError, Language
from synthlang.families.description import Family

SWEEP = """language = { rules = [{ rule = "clause-order", order = "random" }, { rule = "case" }] }
[factors]
scrambling = { key = "clause-order.rate", levels = [0, 0.5, 1.0] }
marking = { key = "case.rate", levels = [0, 1] }
"""
ORDER = 'order.levels = { fixed = { order = "SOV" }, free = { order = "random" } }\n'
CASE = 'case = { key = "case", levels = ["none", "overt"] }\n'
ORDER_AND_CASE = f"[factors]\n{ORDER}{CASE}"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, "sample.conllu")


def written(text):
    Path("study.toml").write_text(f'source = "sample.conllu"\n{text}')
    return "study.toml"


def signatures(text):
    return [language.signature for language in Family.load(written(text)).languages.values()]


def test_build_and_check_take_an_experiments_file():
    file = written(
        f'kind = "language-model"\nmodels.m.preset = "tiny"\nannotations = ["alignments"]\n{SWEEP}'
    )
    manifest = synthlang.build(file, "out")
    names = [f"scrambling-{rate}+marking-{marked}" for rate in (0, 0.5, 1) for marked in (0, 1)]
    assert [entry["language"] for entry in manifest["corpora"].values()] == names
    assert manifest["factors"] == {"scrambling": ["0", "0.5", "1"], "marking": ["0", "1"]}
    assert manifest["levels"][names[3]] == {"scrambling": "0.5", "marking": "1"}
    assert Family.load(file).design.factors[0].values == {"0": 0, "0.5": 0.5, "1": 1}
    assert synthlang.check(file)["controls"] == dict.fromkeys(names, names[0])

    def orders(name):
        return Path(f"out/{name}/seed0/mono/all/train.align").read_text().splitlines()

    none, half, whole = (orders(name) for name in names[::2])
    assert [none, half, whole] == [orders(name) for name in names[1::2]]
    assert none != half != whole and all(line in either for line, *either in zip(half, none, whole))


def test_check_follows_the_controls_that_an_experiment_names():
    file = written('languages = ["sov", "vso", "vos"]\ncontrol = "vso"\ncontrols.sov = "vos"\n')
    assert synthlang.check(file)["controls"] == {"sov": "vos", "vso": "vso", "vos": "vos"}


@pytest.mark.parametrize(
    "base",
    [
        "",
        'language = "vso"',
        'language = { language = "random+overt", order = "OSV" }',
        'language.rules = [{ rule = "clause-order" }, "case"]',
    ],
)
def test_a_factor_replaces_what_the_base_says_of_its_subject(base):
    expected = [Language(order, case).signature for order in ("SOV", "random") for case in ("none", "overt")]
    assert signatures(f"{base}\n{ORDER_AND_CASE}") == expected


@pytest.mark.parametrize(
    "base",
    [
        '{ order = "SOV", per_clause = true, case = "overt", verb_marking = "subject" }',
        '{ rules = [{ rule = "clause-order", order = "SOV", per_clause = true }, '
        '{ rule = "case", verb_marking = "subject" }] }',
    ],
)
def test_a_factor_keeps_the_rest_of_the_base(base):
    first, *_, last = signatures(f"language = {base}\n{ORDER_AND_CASE}")
    assert first == Language("SOV").signature
    assert last == Language("random", "overt", per_clause=True, verb_marking="subject").signature


@pytest.mark.parametrize("base", ['"random+overt"', '{ order = "random", case = "overt" }'])
def test_a_rule_that_a_short_key_stands_for_takes_a_factor(base):
    assert signatures(f"language = {base}\n{SWEEP.partition(chr(10))[2]}") == signatures(SWEEP)


def test_each_file_keeps_its_own_paths():
    Path("far").mkdir()
    for file, word in (("far/words.txt", "cat"), ("words.txt", "dog")):
        Path(file).write_text(f"{word}\n")
    Path("far/base.toml").write_text("""rules = [{ rule = "case", where = 'X [lemma=@"words.txt"]' }]""")
    levels = """{ far = { case.form = "word" }, near = { "case.where" = 'X [lemma=@"words.txt"]' } }"""
    far, near = Family.load(
        written(f'language = "far/base.toml"\nfactors.x.levels = {levels}')
    ).languages.values()
    assert [Path(each.files[0]) for each in (far, near)] == [
        Path.cwd() / "far/words.txt",
        Path.cwd() / "words.txt",
    ]


def factor(key, levels, name="x"):
    return f'{name} = {{ key = "{key}", levels = {levels} }}\n'


def adding(rule, name="x"):
    return f"{name}.levels = {{ without = {{}}, with.rules = [{rule}] }}\n"


LANGUAGES = factor("language", ["svo", "random+overt"], "l")


def test_settings_that_do_not_meet_are_crossed():
    levels = factor("language", ["svo", "vso"])
    assert signatures(f'language.casing = "keep"\n[factors]\n{levels}{CASE}') == [
        Language(order, case, casing="keep").signature
        for order in ("SVO", "VSO")
        for case in ("none", "overt")
    ]
    roles = (adding(f'{{ rule = "case", where = "V -[{role}]-> X" }}', role) for role in ("nsubj", "obj"))
    assert len(set(signatures(f"[factors]\n{''.join(roles)}"))) == 4


@pytest.mark.parametrize(
    "chosen",
    [
        adding('"pseudo-words"'),
        adding('"drop-punctuation"'),
        'x.levels = { fake.rules = ["pseudo-words"], real = {} }',
        factor("casing", '{ without = "lower", with = "keep" }'),
    ],
)
def test_what_a_factor_chose_is_no_confound(chosen):
    def kinds(report):
        return {each["kind"] for each in report["confounds"]} & {"stems", "token-count"}

    file = written(f'language = "sov"\n[factors]\n{CASE}{chosen}')
    assert not kinds(synthlang.check(file))
    listed = [Language("SOV"), Language("SOV", casing="keep", rules=["drop-punctuation"])]
    assert len(kinds(synthlang.check(synthlang.read(SAMPLE), listed))) == 2


def test_what_comes_with_a_factor_unasked_is_a_confound():
    levels = 'x.levels = { a = {}, b = { rules = [{ rule = "case", form = "word" }] } }\n'
    fake = adding('"pseudo-words"', "y")
    found = synthlang.check(written(f"[factors]\n{levels}{fake}"))["confounds"]
    assert {each["language"] for each in found if each["kind"] == "token-count"} == {
        "x-b+y-without",
        "x-b+y-with",
    }


@pytest.mark.parametrize(
    ("base", "factors", "line", "cause"),
    [
        ("", factor("case.rate", [0, 1]), 4, "needs a rule 'case'"),
        ('language.rules = ["case", "case"]', factor("case.rate", [0, 1]), 4, "the language's 2 rules"),
        ("", factor("oder", ["SOV", "VSO"]), 4, "Did you mean 'order'"),
        ("", factor("cse.rate", [0, 1]), 4, "Did you mean 'case'"),
        ("", factor("case.rat", [0, 1]), 4, "Did you mean 'rate'"),
        ("", factor("seed", [0, 1]), 4, "no key of a language"),
        ("", 'x.levels = { a = {}, b = { oder = "SOV" } }', 4, "Did you mean 'order'"),
        ("", ORDER + factor("order", ["VSO", "VOS"]), 5, "as the factor 'order' does"),
        ("", ORDER + factor("clause-order.order", ["VSO", "VOS"]), 5, "as the factor 'order' does"),
        ('language.rules = ["case"]', factor("case", ["overt", "implicit"], "y")
         + factor("case.paradigm", ["overt", "implicit"]), 5, "as the factor 'y' does"),
        ('language.case = "overt"', factor("case.rate", "[0.5, 0.50]"), 4, "has 0.5 twice"),
        ('language.case = "overt"', factor("case.rate", "[1, 1.0]"), 4, "has 1 twice"),
        ('language.case = "overt"', ORDER + factor("case.rate", [0, 50]), 5, "from 0 to 1, not '50'"),
        ("", CASE + factor("order", ["SOV", "SOW"]), 5, "SOW"),
        ("", factor("order", ["SOV"]), 4, "at least two"),
        ("", factor("case.where", ["X [upos=NOUN]", "X []"]), 4, "cannot name a folder"),
        ("", factor("order", ["SOV", "VSO"], '"a/b"'), 4, "cannot name a folder"),
        ("", factor("order", ["SOV", "VSO"], "size"), 4, "another column"),
        ("", 'x.levels = ["SOV", "VSO"]', 4, "key' is missing"),
        ('languages = ["sov"]', CASE, 2, "cannot stand beside 'factors'"),
        ('language.order = "SOV"', factor("per_clause", "[false, true]"), 4, "give the same language"),
        ('language.rules = ["shuffle"]', ORDER, 4, "would be undone"),
        ('language.order = "SOV"', LANGUAGES, 2, "would override 'order' in svo"),
        ('language.case = "none"', LANGUAGES, 2, "would override 'case' in random"),
        ('language.rules = ["clause-order"]', LANGUAGES, 2, "would override 'order' in svo"),
        ('language = "sov+overt"', LANGUAGES, 2, "is never used"),
        ("", LANGUAGES + ORDER, 5, "'order' as the factor 'l' does"),
        ("", LANGUAGES + CASE, 5, "'case' as the factor 'l' does"),
        ("", CASE + adding('{ rule = "case", only = "definite" }'), 5, "'case' as the factor 'case' does"),
        ("", adding('"case"', "y") + adding('{ rule = "case", rate = 0.5 }'), 5, "as the factor 'y' does"),
        ("", ORDER + adding('{ rule = "clause-order", order = "VSO" }'), 5, "as the factor 'order' does"),
        ("", ORDER + adding('"shuffle"'), 5, "as the factor 'order' does"),
        ("", factor("casing", ["lower", "keep"], "y") + adding('"true-case"'), 5, "as the factor 'y' does"),
        ("", 'y.levels = { a.rules = ["case"], b.rules = [{ rule = "case", rate = 0.5 }] }\n'
         + factor("case.rate", [0, 1]), 5, "'case.rate' as the factor 'y' does"),
        ('language.oder = "SOV"', CASE, 2, "Did you mean 'order'"),
        ("", factor("case.rate", [n / 300 for n in range(257)]), 3, "the most is 256"),
    ],
)  # fmt: skip
def test_slips_are_refused_at_their_line(base, factors, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        Family.load(written(f"{base}\n[factors]\n{factors}"))
    assert (raised.value.file, raised.value.line) == ("study.toml", line)


def test_a_base_language_needs_factors():
    with pytest.raises(InputError, match=r"line 2: 'language' is what \[factors\] change"):
        Family.load(written('language = "sov"'))


def test_an_empty_source_is_not_the_whole_data_folder():
    Path("study.toml").write_text(f'source = ""\n{SWEEP}')
    with pytest.raises(InputError, match="line 1: 'source' is empty"):
        Family.load("study.toml", data=ROOT / "examples")


def test_a_bundled_name_is_built_as_its_experiment_would_be():
    family = Family.load("multi30k", data="there")
    assert family.parts["train"].source.files[0] == Path("there/multi30k/train.en.gz")
    assert list(family.challenges) == ["fr"]
    assert all(language.is_controlled for language in family.languages.values())
    assert family.design == Family.load("stories-roles").design
    assert list(family.languages) == [
        f"order-{order}+case-{case}" for order in ("fixed", "free") for case in ("none", "overt")
    ]


def test_check_takes_a_parsing_experiment_and_its_data_folder():
    banks = 'treebanks = { train = "sample.conllu", dev = "sample.conllu", test = "sample.conllu" }'
    Path("study.toml").write_text(f'{banks}\ncontrol = "m"\nmodels.m.preset = "tiny"\n[factors]\n{CASE}')
    Path("sample.conllu").unlink()
    report = json.loads(run("check", "study.toml", "--data", ROOT / "examples", "--json").stdout)
    assert report["controls"] == {"case-none": "case-none", "case-overt": "case-none"}
