import json
from pathlib import Path

import pytest
from support import ROOT, SAMPLE, conllu, run

import synthlang
from synthlang import Language
from synthlang.audit.confounds import KINDS
from synthlang.errors import SettingError

SENTENCES = list(synthlang.read(SAMPLE))
PAIR = ("--language", "sov", "--language", "random+overt")
CORPUS = "".join(
    map(
        conllu,
        [
            "Cats=cat/NOUN/2/nsubj/Number=Plur slept=sleep/VERB/0/root",
            "Nora/PROPN/3/nsubj Smith/PROPN/1/flat saw=see/VERB/0/root/Person=3 him=he/PRON/3/obj "
            ",/PUNCT/7/punct and/CCONJ/7/cc left=leave/VERB/3/conj ./PUNCT/3/punct",
            "We/PRON/3/nsubj 'll=will/AUX/3/aux eat/VERB/0/root an=a/DET/5/det egg/NOUN/3/obj",
        ],
    )
)
PLUGIN = """
import synthlang

def to_front(out, word):
    out.order = [word, *(other for other in out.order if other != word)]

def plant(kind, out, word):
    at, form = word.index, word.form
    if (kind, form) in {("pronoun-case", "him"), ("article-form", "an"), ("clitic", "'ll")}:
        out.forms[at] = form
        if kind != "pronoun-case":
            to_front(out, at)
    elif (kind, form) in {("broken-unit", "Smith"), ("stranded-punctuation", ",")}:
        to_front(out, at)
    elif (kind, form) == ("unmarked-argument", "egg"):
        del out.suffixes[at]
    elif (kind, form) == ("marker-inside-unit", "Smith"):
        out.suffixes[at - 1] = out.suffixes.pop(at)
    elif (kind, form) == ("stale-features", "saw"):
        out.retag(at, "VBZ", "Person=3")
    elif (kind, form) == ("stems", "egg"):
        out.forms[at] = "ovum"
    elif (kind, form) == ("token-count", "egg"):
        out.insert("um", "after", at)
    elif (kind, form) == ("piece-count", "egg"):
        out.suffixes[at] += "um"

@synthlang.rule("planted-fault")
class Fault:
    kind: str

    def __call__(self, out, draws):
        for word in out.source:
            plant(self.kind, out, word)

@synthlang.rule("planted-cue")
class Cue:
    cue: str

    def __call__(self, out, draws):
        for word in out.source:
            if self.cue == "markers" and word.deprel == "obj":
                out.affix(word.index, "um", "ACC")
            elif self.cue == "articles" and word.deprel == "det" and word.parent.deprel == "obj":
                out.forms[word.index] += "n"
            elif self.cue == "pronouns" and word.deprel == "obj" and word.upos == "PRON":
                out.forms[word.index] += "m"
            elif self.cue == "agreement" and word.deprel == "nsubj":
                out.affix(word.parent.index, word.feats["Number"], "AGR")
            elif self.cue == "order" and word.deprel == "nsubj":
                head = word.parent.index
                out.arrange(head, sorted(out.family(head), key=lambda at: at != word.index))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    path = tmp_path_factory.mktemp("plugin") / "planted.py"
    path.write_text(PLUGIN)
    return path


def report(*arguments, stdin=None):
    return json.loads(run("check", *arguments, "--json", stdin=stdin).stdout)


def against_control(settings, planted, *arguments, stdin):
    """The confounds of a language that differs from a clean control by the planted rule alone."""
    for name, more in (("control", ""), ("planted", f", {planted}")):
        # Named here, since `--controlled` would put it after the planted rule.
        Path(f"{name}.toml").write_text(f'{settings}\nrules = ["true-features"{more}]')
    names = ("--language", "control.toml", "--language", "planted.toml")
    confounds = report(*names, "--controlled", *arguments, stdin=stdin)["confounds"]
    assert {found["language"] for found in confounds} == {"planted.toml"}
    return confounds


# A plugin cannot plant `lemma-stems`, which test_validity.py finds in Finnish, or `alike-markers`,
# which test_mark_and_strip.py finds.
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("lemma-stems", "alike-markers")])
def test_a_planted_fault_is_found(kind, plugin, request):
    more = ("--tokenizer", request.getfixturevalue("small_bert")) if kind == "piece-count" else ()
    case = "overt" if "mark" in kind or kind == "piece-count" else "none"
    rule = f'{{ rule = "planted-fault", kind = "{kind}" }}'
    confounds = against_control(f'case = "{case}"', rule, "--plugin", plugin, *more, stdin=CORPUS)
    found = {confound["kind"]: confound for confound in confounds}
    # A word that is spelt otherwise than in the control has another stem too.
    assert found.keys() - {"stems"} == {kind} - {"stems"}
    assert found[kind]["share"] == pytest.approx(1 / 3)
    assert found[kind]["line"] > 1 and found[kind]["example"] and found[kind]["setting"]


@pytest.mark.parametrize("cue", ["order", "markers", "pronouns", "articles", "agreement"])
def test_a_planted_cue_to_roles_is_found(cue, plugin):
    clauses = [
        "the/DET/2/det x/NOUN/3/nsubj/Number={} met/VERB/0/root the/DET/5/det y/NOUN/3/obj/Number={}",
        "it/PRON/2/nsubj/Number={} met/VERB/0/root it/PRON/2/obj/Number={}",
    ]
    numbers = [("Sing", "Plur"), ("Plur", "Sing")]
    corpus = "".join(conllu(clause.format(*pair)) for clause in clauses for pair in numbers) * 25
    rule = f'{{ rule = "planted-cue", cue = "{cue}" }}'
    confounds = against_control('order = "random"', rule, "--plugin", plugin, stdin=corpus)
    assert [found["cue"] for found in confounds if found["kind"] == "role-cue"] == [cue]


@pytest.mark.parametrize("form", ["suffix", "word"])
def test_a_marker_inside_a_name_is_found_until_the_rule_is_complete(form):
    def kinds(complete):
        language = Language(rules=[{"rule": "case", "form": form, "complete": complete}])
        sentence = conllu("Nora/PROPN/3/nsubj Smith/PROPN/1/flat left/VERB/0/root")
        return [found["kind"] for found in synthlang.check([sentence], [language])["confounds"]]

    assert (kinds(False), kinds(True)) == (["marker-inside-unit"], [])


def test_english_leaks_pronoun_case_only_if_the_controls_are_turned_off(data):
    names = ("--language", "sov", "--language", "random")
    confounds = report(data / "ewt/test.conllu.xz", *names, "--no-controlled")["confounds"]
    shares = {(found["language"], found["kind"], found["cue"]): found["share"] for found in confounds}
    for name in ("sov", "random"):
        assert shares[name, "role-cue", "pronouns"] > 0.05 < shares[name, "pronoun-case", None]
    closed = report(data / "ewt/test.conllu.xz", *names, "--language", "random+overt")
    left = [(found["language"], found["kind"]) for found in closed["confounds"] if found["share"] > 0.005]
    assert left == [("random", "other-clause")]
    assert closed["languages"]["random"]["role_ambiguity"] == pytest.approx(0.62, abs=0.03)


def test_native_german_case_is_reported_and_measured_as_stats_does(data):
    sentences = [s for s in synthlang.read(data / "ud/de.conllu.xz") if "obj" in s.relations]
    language = Language("random", lang="de", controlled=False)
    found = synthlang.check(sentences, {"random": language})
    cues = {confound["cue"] for confound in found["confounds"]}
    assert cues == {"pronouns", "articles", "agreement", "other_clauses"}
    written = "".join(out.to_conllu() for out in synthlang.transform(sentences, language))
    measured = json.loads(run("stats", "-", "--lang", "de", "--json", stdin=written).stdout)["corpora"]["-"]
    assert measured["role_ambiguity_by_cue"] == found["languages"]["random"]["role_ambiguity_by_cue"]


def test_json_and_python_give_one_report():
    found = synthlang.check(SENTENCES, ["sov", "random+overt"], seed=3, controlled=False)
    assert found == report(SAMPLE, *PAIR, "--seed", 3, "--no-controlled")
    assert (found["control"], list(found["languages"])) == ("sov", ["sov", "random+overt"])
    outs = list(synthlang.transform(SENTENCES, Language.load("random+overt", seed=3, controlled=False)))
    words, summary = [word for out in outs for word in out.words], found["languages"]["random+overt"]
    assert (summary["tokens"], summary["types"]) == (len(words), len(set(words)))
    assert (
        summary["role_ambiguity"] == synthlang.statistics(out.to_conllu() for out in outs)["role_ambiguity"]
    )
    last = found["confounds"][-1]
    assert last["example"] == outs[last["line"] - 1].text


def test_fail_makes_a_confound_an_error():
    failed = run("check", SAMPLE, *PAIR, "--no-controlled", "--fail", fails=True)
    assert (
        failed.stdout == run("check", SAMPLE, *PAIR, "--no-controlled").stdout
        and "confounds" in failed.stderr
    )
    assert "None was found." in run("check", SAMPLE, *PAIR, "--fail").stdout


def test_a_family_gives_its_source_languages_and_first_seed():
    family = ROOT / "examples/sample.toml"
    assert report(family) == synthlang.check(family) == report(SAMPLE, *PAIR, "--seed", 1)
    found = report(family, "--controlled", "--language", "vso")
    assert (list(found["languages"]), found["confounds"]) == (["sov", "random+overt", "vso"], [])


def test_a_tokenizer_counts_pieces(small_bert):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(small_bert)
    found = report(SAMPLE, *PAIR, "--controlled", "--tokenizer", small_bert)
    outs = synthlang.transform(SENTENCES, Language.load("random+overt", controlled=True))
    pieces = sum(len(tokenizer.tokenize(out.text)) for out in outs)
    assert found["languages"]["random+overt"]["pieces"] == pytest.approx(pieces / len(SENTENCES))
    assert [(c["language"], c["kind"]) for c in found["confounds"]] == [("random+overt", "piece-count")]
    Path("empty").mkdir()
    assert "Cannot load" in run("check", SAMPLE, *PAIR, "--tokenizer", "empty", fails=True).stderr


def test_the_report_shows_any_text_as_it_is():
    Path("a|b.toml").write_text('order = "SOV"')
    corpus = conllu("`x`\x1b/NOUN/2/nsubj saw/VERB/0/root him=he/PRON/2/obj")
    printed = run("check", "--language", "a|b.toml", "--no-controlled", stdin=corpus).stdout
    assert "| `a\\|b.toml` |" in printed and "`` `x`\\x1b him saw ``" in printed


def test_empty_and_broken_input():
    assert "| Role ambiguity | - | - |" in run("check", *PAIR, stdin="").stdout
    broken = CORPUS + conllu("lost/NOUN/9/root")
    run("check", *PAIR, stdin=broken, fails=True)
    summary = report(*PAIR, "--on-error", "keep", stdin=broken)["languages"]["sov"]
    assert (summary["sentences"], summary["unparsed"]) == (4, 1)


def test_mistakes_are_explained():
    assert "control first" in run("check", SAMPLE, fails=True).stderr
    assert "twice" in run("check", SAMPLE, *PAIR, *PAIR, fails=True).stderr
    with pytest.raises(SettingError, match="cannot change a Language"):
        synthlang.check(SENTENCES, [Language("SOV")], controlled=True)
    with pytest.raises(SettingError, match="de and en"):
        synthlang.check(SENTENCES, [Language("SOV"), Language("SOV", lang="de")])
    with pytest.raises(TypeError, match="list of languages"):
        synthlang.check(SENTENCES, "sov")


def test_the_report_names_each_setting_that_differs_from_the_controls():
    report = run("check", SAMPLE, *(f"--language={name}" for name in ("sov", "vso", "sov+overt"))).stdout
    assert "- `vso` has `order:VSO` and lacks `order:SOV`.\n" in report
    assert "- `sov+overt` has `case:overt+complete`, `verb-marking:all`.\n" in report
