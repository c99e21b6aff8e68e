import inspect
import json
import os
import pickle
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import pytest
from msgspec import Meta
from support import COMMAND, ROOT, SAMPLE, lines, run

import synthlang
from synthlang import Language

SENTENCES = list(synthlang.read(SAMPLE))
EXAMPLE = ROOT / "examples" / "evidential.py"
MINE = 'order = "SOV"\ncase = "overt"\nrules = [{ rule = "evidential", particle = "si" }]\n'
BACK_ENDS = """
import synthlang
from collections import namedtuple
from synthlang import registry

@registry.parsers.register("first-word")
class FirstWord:
    def __init__(self, settings):
        self.lang = settings.lang
    def parse(self, texts):
        row = "{}\\t{}\\t_\\t{}\\t_\\t_\\t{}\\t{}\\t_\\tLang={}\\n".format
        verb, noun = ("VERB", 0, "root", self.lang), ("NOUN", 1, "obj", self.lang)
        lines = map(str.split, texts)
        return [["".join(row(n + 1, w, *(noun if n else verb)) for n, w in enumerate(t))] for t in lines]
    def fingerprint(self):
        return {}

@registry.formats.register("shout")
def shout(out):
    return f"{out.text.upper()} {out.source[0].misc['Lang']}"

@registry.exporters.register("counts")
def counts(corpora, home):
    words = {name: files["train"]["src"].read_text().split() for name, files in corpora.items()}
    yield "counts.txt", [f"{name} {len(words[name])}" for name in words]

@registry.experiments.register("nothing")
class Nothing:
    cells, reports = [namedtuple("Cell", "seed")(1)], ["done.txt"]
    def __init__(self, setup): self.ran = []
    def build(self, folder): pass
    def finished(self, cell): return False
    def run(self, cell): self.ran.append(cell.seed)
    def report(self): return [], {"done.txt": repr(self.ran).encode()}
"""


@synthlang.rule("suffix")
class Suffix:
    ending: str
    times: Annotated[int, Meta(ge=1)] = 1
    upos: list[Literal["NOUN", "VERB"]] = ["NOUN"]
    words: Path | None = None

    def __call__(self, out, draws):
        for word in out.source:
            if word.upos in self.upos:
                out.suffixes[word.index] = self.ending * self.times
                out.set_misc(word.index, "Ending", self.ending)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(MINE)
    Path("family.toml").write_text(f'source = "{SAMPLE}"\nlanguages = ["mine.toml"]')


def command(*arguments, **options):
    result = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_example_runs_wherever_a_language_does():
    from distributed import LocalCluster

    assert len(lines(EXAMPLE)) < 20
    job = ("transform", SAMPLE, "--language", "mine.toml", "--plugin", EXAMPLE, "--chunk-size", 2)
    expected = command(*job, "--workers", 1)
    assert "the farmer.nsubj.sg the lamb.dobj.sg picked.dobj.sg.nsubj.sg si up" in expected
    assert command(*job, "--workers", 2) == expected
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert command(*job, "--scheduler", cluster.scheduler_address) == expected
        # The same workers must not go on with the code that they loaded first.
        Path("edited.py").write_text(EXAMPLE.read_text().replace('"after"', '"before"'))
        edited = command(*job, "--plugin", "edited.py", "--scheduler", cluster.scheduler_address)
        assert "si picked" in edited
    command("build", "family.toml", "-o", "out", "--plugin", EXAMPLE, "--workers", 2, "--chunk-size", 2)
    assert Path("out/mine/seed0/mono/all/train.src").read_text() == expected
    pairs = list(map(json.loads, command("pairs", *job[1:-2]).splitlines()))
    assert {pair["UID"] for pair in pairs} == {"case", "verb-marking", "order"}
    for pair in pairs:
        assert pair["sentence_good"] == expected.splitlines()[pair["line"] - 1]
        assert pair["sentence_bad"].count(" si ") == pair["sentence_good"].count(" si ")


def test_an_edited_plugin_is_built_again():
    shutil.copy(EXAMPLE, "mine.py")
    command("build", "family.toml", "-o", "out", "--plugin", "mine.py")
    Path("mine.py").write_text(EXAMPLE.read_text().replace('"after"', '"before"'))
    command("build", "family.toml", "-o", "out", "--plugin", "mine")
    assert "si picked" in Path("out/mine/seed0/mono/all/train.src").read_text()


def test_an_installed_package_needs_no_flag():
    Path("site/mine-1.dist-info").mkdir(parents=True)
    Path("site/mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    Path("site/mine-1.dist-info/entry_points.txt").write_text("[synthlang.plugins]\nmine = my_rules\n")
    shutil.copy(EXAMPLE, "site/my_rules.py")
    assert " si " in command(
        "transform", SAMPLE, "--language", "mine.toml", env=os.environ | {"PYTHONPATH": "site"}
    )


def test_a_language_with_a_plugin_opens_in_another_process():
    synthlang.load_plugin(EXAMPLE)
    code = "import sys, pickle; language, sentence = pickle.load(sys.stdin.buffer); print(language(sentence))"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], input=pickle.dumps((Language.load("mine.toml"), SENTENCES[8]))
    )
    assert b" si up" in printed


def test_back_ends_from_outside_the_package():
    Path("ends.py").write_text(BACK_ENDS)
    Path("raw.txt").write_text("one two\nthree four\n" * 300)
    # This parser gives no lemmas, which a controlled language needs outside English.
    options = (
        "--plugin",
        "ends.py",
        "--parser",
        "first-word",
        "--lang",
        "xx",
        "--no-controlled",
        "--workers",
        2,
    )
    assert command("transform", "raw.txt", "--to", "shout", *options) == "ONE TWO xx\nTHREE FOUR xx\n" * 300
    Path("family.toml").write_text('source = "raw.txt"\nlanguages = ["sov"]\nparser.name = "first-word"')
    command("build", "family.toml", "-o", "out", *options[:2])
    command("export", "out", "--to", "counts", *options[:2])
    assert lines(Path("out/export/counts/counts.txt")) == ["sov/seed0/mono/all 1200"]
    assert "conllu|ids|jsonl|text|shout" in command("transform", *options[:2], "--help")
    Path("grid.toml").write_text('kind = "nothing"')
    run("experiment", "grid.toml", "-o", "grid", "-q", *options[:2])
    assert Path("grid/done.txt").read_text() == "[1]"


def test_fields_give_keys_defaults_and_checks():
    Path("mine.toml").write_text('[[rules]]\nrule = "suffix"\nending = "o"\ntimes = 2\nupos = "verb"')
    out = Language.load("mine.toml").apply(SENTENCES[1], 1)
    assert out.text == "the cat have sleptoo in the big house ."
    assert "Ending=o|MSeg=slept-oo|MGloss=slept-oo|SourceId=4" in out.to_conllu()
    assert Language(rules=[Suffix("oo", upos=["VERB"])]).apply(SENTENCES[1], 1).text == out.text
    with pytest.raises(synthlang.SynthlangError, match="'times' must be a whole number from 1, not '0'"):
        Suffix("o", 0)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("times = 2", "line 2: 'rules.ending' is missing"),
        ('endng = "o"', "line 3: 'rules.endng' is not a known key.\nDid you mean 'ending'?"),
        ("ending = 3", "line 3: 'rules.ending' must be text in quotes"),
        ('ending = "o"\nupos = ["NOUNS"]', "line 4: 'rules.upos' cannot be 'NOUNS'.\nDid you mean 'NOUN'?"),
    ],
)
def test_a_fault_is_blamed_on_its_own_rule(keys, message):
    Path("mine.toml").write_text(
        f'[[rules]]\nrule = "suffix"\n{keys}\n[[rules]]\nrule = "suffix"\nending = "a"'
    )
    assert message in run("transform", SAMPLE, "--language", "mine.toml", fails=True).stderr


def test_bad_plugins_are_named():
    assert "neither a .py file nor" in run("transform", SAMPLE, "--plugin", "no.such", fails=True).stderr
    with pytest.raises(synthlang.SynthlangError, match="built-in rule called 'hop'"):
        synthlang.rule("hop")(type("Mine", (), {"__call__": print}))
    french = synthlang.rule("liaison", langs={"fr"})(type("Liaison", (), {"__call__": print}))
    with pytest.raises(synthlang.SynthlangError, match="for fr only"):
        Language(rules=[french()])


def test_signatures_tell_settings_apart():
    class Plain:
        def __init__(self, ending):
            self.ending = ending

        def __call__(self, out, draws):
            out.suffixes[0] = self.ending

    def closure(ending):
        return lambda out, draws: out.suffixes.update({0: ending})

    def with_words(text):
        Path("words.txt").write_text(text)
        return Suffix("o", words="words.txt")

    for make in (Suffix, Plain, closure, partial(partial, print), with_words):
        first, again, other = (Language(rules=[make(ending)]).signature for ending in "xxy")
        assert first == again != other
    assert 'suffix(ending="x",times=1' in Language(rules=[Suffix("x")]).signature


def test_reading_a_realization_never_changes_it():
    out = Language("shuffle").apply(SENTENCES[0], 0)
    before = out.text
    inspect.getmembers(out)
    assert sorted(out.family(1)) == [0, 1]
    assert out.text == before


def test_clauses_and_their_roles():
    [clause] = Language().apply(SENTENCES[4], 0).clauses
    forms = {role: [SENTENCES[4].forms[word] for word in words] for role, words in clause.roles.items()}
    assert forms == {"S": ["dogs"], "V": ["do", "not", "chase"], "O": ["fox"]}


def test_a_twin_is_never_what_a_random_rule_could_say():
    def either_role(out, draws):
        for word, *_ in out.arguments:
            out.suffixes[word] = ".nsubj.sg" if draws.uniform(f"role {word}") < 0.5 else ".dobj.sg"

    def pairs(*rules):
        return list(synthlang.pairs(SENTENCES[1:2], Language(rules=rules), violations=["case"]))

    assert len(pairs("case")) == 1
    assert pairs(either_role, "case") != []
    assert pairs("case", either_role) == []


@pytest.mark.parametrize(
    ("language", "flags", "same_as"),
    [
        ("ergative", "--case none", ""),
        ("ergative", "--case overt", "--case overt"),
        ("ruled.toml", "--order SOV", "--order SOV --case overt"),
        ("ruled.toml", "--order original --verb-marking none", "--case overt --verb-marking none"),
        ("ruled.toml", "--per-clause", "--order random --per-clause --case overt"),
    ],
)
def test_flags_override_rules(language, flags, same_as):
    Path("ruled.toml").write_text('rules = [{ rule = "clause-order", order = "random" }, { rule = "case" }]')
    overridden = run("transform", SAMPLE, "--language", language, *flags.split())
    assert overridden.output == run("transform", SAMPLE, *same_as.split()).output


@pytest.mark.parametrize(("language", "order"), [("min-dependency-length", "VSO"), ("head-final", "shuffle")])
def test_an_order_that_a_rule_would_undo_is_refused(language, order):
    assert (
        "would undo" in run("transform", SAMPLE, "--language", language, "--order", order, fails=True).stderr
    )


def test_empty_weights_are_no_order():
    Path("mine.toml").write_text("version = 1\norder = {}")
    assert (
        "line 2: The table of order" in run("transform", SAMPLE, "--language", "mine.toml", fails=True).stderr
    )


NOTEBOOK = """
import re, sys, synthlang
PATTERN, ENDING = re.compile("{0}"), sys.argv[1]
class Base:
    def stem(self): return "{1}"
@synthlang.rule("mine")
class Mine(Base):
    @property
    def prefix(self): return "{2}"
    def __call__(self, out, draws): out.forms[0] = PATTERN.sub(ENDING, self.prefix + self.stem())
print(synthlang.Language(rules=[Mine()]).signature)
"""


def test_a_notebooks_signature_follows_all_that_its_rule_reads():
    def signature(edits):
        return subprocess.check_output(
            [sys.executable, "-", edits[3]], input=NOTEBOOK.format(*edits), text=True
        )

    assert len(set(map(signature, ["aaaa", "aaaa", "baaa", "abaa", "aaba", "aaab"]))) == 5


def test_a_rules_file_is_found_anywhere_and_signed_as_it_was_read():
    Path("words.txt").write_text("old")
    rule, signature = (
        Suffix("o", words="words.txt"),
        Language(rules=[Suffix("o", words="words.txt")]).signature,
    )
    Path("words.txt").write_text("new")
    assert rule.words.is_absolute()
    assert Language(rules=[rule]).signature == signature
    Path("mine.toml").write_text('[[rules]]\nrule = "suffix"\nending = "o"\nwords = "none.txt"')
    assert "line 4: 'rules.words'" in run("transform", SAMPLE, "--language", "mine.toml", fails=True).stderr


def test_a_files_own_settings_reach_its_rules():
    assert (
        Language(verb_marking="none", rules=["case"]).signature
        == Language(case="overt", verb_marking="none").signature
    )


def test_one_file_cannot_give_two_rules_one_name(tmp_path):
    source = EXAMPLE.read_text().replace('"evidential"', '"copied"')
    (tmp_path / "twice.py").write_text(source + source.replace("class Evidential", "class Reported"))
    stderr = run("transform", SAMPLE, "--plugin", tmp_path / "twice.py", fails=True).stderr
    assert "Evidential and Reported are both the rule 'copied'" in stderr


def test_the_signature_covers_the_users_modules_that_a_plugin_imports(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    source = EXAMPLE.read_text().replace('"evidential"', '"helped"').replace('"mi"', "PARTICLE")
    (tmp_path / "helped.py").write_text(f"from own_tables import PARTICLE\n{source}")
    (tmp_path / "own_tables.py").write_text("from own_words import *\nPARTICLE = 'mi'\n")
    signatures = set()
    for text in ("A = 1", "A = 22", "A = 1"):
        (tmp_path / "own_words.py").write_text(text)
        synthlang.load_plugin(tmp_path / "helped.py")
        signatures.add(Language(rules=[synthlang.registry.rules["helped"]()]).signature)
    assert len(signatures) == 2
