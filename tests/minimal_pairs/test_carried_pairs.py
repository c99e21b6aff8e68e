"""A carried pair is kept only if its good member is a sentence of the language and its bad member is not."""

import json
from itertools import islice

import pytest
from support import ROOT, conllu, lines, run

import synthlang
from synthlang.files.reading import read_lines
from synthlang.minimal_pairs.carrying import Carrier
from synthlang.minimal_pairs.misparses import is_misparsed
from synthlang.trees.convert import as_sentence

CASES = ROOT / "tests/cases/pairs"
pytestmark = pytest.mark.filterwarnings("ignore:.*pairs were dropped")


def carry(path, language, *flags, stdin=None):
    result = run("pairs", path, "--carry", "--language", language, *flags, stdin=stdin)
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def members(pairs):
    return [(pair["sentence_good"], pair["sentence_bad"]) for pair in pairs]


def outcome(good, bad, language):
    """The bad member, or the reason why the pair is dropped."""
    carrier = Carrier([synthlang.Language.load(language) if isinstance(language, str) else language])
    found = carrier([as_sentence(conllu(good))], [as_sentence(conllu(bad))], 0, "a")
    return found[0]["sentence_bad"] if found else next(iter(carrier.dropped))


def test_the_verb_keeps_the_good_member_s_marker(spacy_model):
    pairs, _ = carry(CASES / "repaired.jsonl", "sov+overt", "--parser", "spacy")
    assert members(pairs) == [
        ("the baker.nsubj.pl sing.nsubj.pl .", "the baker.nsubj.sg sing.nsubj.pl ."),
        ("the pilot.nsubj.sg have left.nsubj.sg .", "the pilot.nsubj.pl have left.nsubj.sg ."),
    ]


@pytest.mark.parametrize(
    ("name", "reasons"),
    [("erased", "only tense: 1; only the final mark: 1"), ("repaired", "only the subject's number: 2")],
)
def test_an_erased_contrast_is_dropped_and_counted(name, reasons, spacy_model):
    pairs, report = carry(CASES / f"{name}.jsonl", "sov", "--parser", "spacy")
    assert not pairs and f"0 pairs kept, 2 dropped ({reasons})" in report
    assert "too few to score" in report and "Warning" not in report


def test_with_agreement_kept_its_contrast_stays(spacy_model):
    pairs, _ = carry(CASES / "erased.jsonl", "sov", "--parser", "spacy", "--agreement", "keep")
    assert members(pairs) == [("the nurse is leaving .", "the nurse were leaving .")]


def test_no_word_crosses_a_turn_or_a_sentence(spacy_model):
    pairs, _ = carry(CASES / "dialogue-pairs.jsonl", "sov", "--parser", "spacy")
    assert members(pairs)[-2:] == [
        (
            "ivo : you the gate did lock ?\nada : no , i the key lost .",
            "ivo : you the gate did lock ?\nada : no , you the key lost .",
        ),
        (
            "the cook a plate dropped . she the floor swept .",
            "the cook a plate dropped . she the soup swept .",
        ),
    ]


def test_a_table_is_carried(spacy_model):
    pairs, _ = carry(CASES / "pair-table.tsv", "sov", "--parser", "spacy", "--agreement", "keep")
    assert pairs[0] == {
        "sentence_good": "the goats hay eat .",
        "sentence_bad": "the goats hay eats .",
        "phenomenon": "SV-#",
        "UID": "SV-#",
        "carried": True,
    }


DOGS = "dogs=dog/NNS/2/nsubj chase/VBP/0/root cats=cat/NNS/2/obj"
SAW = "she/PRP/2/nsubj saw=see/VBD/0/root herself/PRP/2/obj"


@pytest.mark.parametrize(
    ("good", "bad", "language", "expected"),
    [
        # The bad member's own parse is not used.
        (
            DOGS,
            "dogs/NNS/3/compound chases/NNS/3/compound cats/NNS/0/root",
            synthlang.Language("OVS", agreement="keep"),
            "cats chases dogs",
        ),
        (DOGS, "dogs/NNS/3/compound chases/NNS/3/compound cats/NNS/0/root", "ovs", "identical"),
        (DOGS, "chase/VB/0/root dogs/NNS/3/compound cats/NNS/1/obj", "ovs", "dogs cats chase"),
        (DOGS, "dogs/NNS/3/nsubj cats/NNS/3/obj chase/VBP/0/root", "sov", "identical"),
        (DOGS, "cats/NNS/2/nsubj chase/VBP/0/root dogs/NNS/2/obj", "random", "only an order that is free"),
        (SAW, SAW.replace("saw=see/VBD", "see/VB"), "sov", "only tense"),
        (SAW, SAW.replace("saw=see/VBD", "seen=see/VBN"), "sov", "she herself seen"),
        (
            "she/PRP/2/nsubj saw/VBD/0/root that/DT/4/det store/NN/2/obj",
            "she/PRP/2/nsubj saw/VBD/0/root that/DT/4/det stores=store/NNS/2/obj",
            "sov+overt",
            "she.nsubj.sg that store.dobj.pl saw.dobj.pl.nsubj.sg",
        ),
        # A binding error does not become an agreement error too.
        (
            SAW,
            SAW.replace("herself", "themselves"),
            "sov+overt",
            "she.nsubj.sg themselves.dobj.pl saw.dobj.pl.nsubj.sg",
        ),
        (
            "I/PRP/2/nsubj sing/VBP/0/root",
            "she/PRP/2/nsubj sing/VBP/0/root",
            "sov",
            "only the subject's number",
        ),
        (
            "this/DT/2/det dog/NN/3/nsubj slept/VBD/0/root",
            "this/DT/2/det dogs=dog/NNS/3/nsubj slept/VBD/0/root",
            "sov",
            "this dogs slept",
        ),
        (
            "the/DT/3/det adult/NN/3/compound talks/NNS/0/root",
            "the/DT/2/det adults/NNS/3/nsubj talks/VBZ/0/root",
            "sov+overt",
            "misparsed",
        ),
    ],
)
def test_what_is_left_of_a_contrast(good, bad, language, expected):
    assert outcome(good, bad, language) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("who/WP/4/obj had=have/VBD/4/aux Ivo/NNP/4/nsubj fed/VBN/0/root", False),
        ("who/WP/2/nsubj had=have/VBD/0/root Ivo/NNP/2/obj fed/VBN/2/xcomp", True),
        ("Ivo/NNP/2/nsubj left/VBD/0/root yesterday/NN/2/obl", False),
        ("Ivo/NNP/2/nsubj bored/VBD/0/root senators/NNS/2/obl", True),
        ("feed/VB/0/root goats/NNS/1/obj", False),
        ("Ivo/NNP/4/nsubj was=be/VBD/4/cop boring/JJ/4/amod Nora/NNP/0/root", True),
        ("there/EX/2/expl seems/VBZ/0/root to/TO/5/mark be/VB/5/cop hay/NN/2/xcomp", True),
        ("Ivo/NNP/2/nsubj imagined/VBD/0/root her/PRP/2/obj singing/VBG/2/advcl", True),
        ("octopi/NN/2/nsubj swim/VBP/0/root", True),
    ],
)
def test_a_tree_that_english_does_not_have(words, expected):
    assert is_misparsed(as_sentence(conllu(words))) == expected


def test_members_share_their_draws_and_survive_in_all_languages_or_none(tmp_path):
    texts = [("a b c d e", "a b x d e"), ("a b", "A b"), ("a b c", "a b")]
    stdin = "".join(json.dumps({"sentence_good": good, "sentence_bad": bad}) + "\n" for good, bad in texts)
    flags = ("--parser", "none", "--language", "shuffle-control", "-o", tmp_path)
    assert (
        "1 pairs kept, 2 dropped (identical: 1; unequal length: 1)"
        in carry("-", "shuffle", *flags, stdin=stdin)[1]
    )
    [shuffled], [control] = (
        members(map(json.loads, lines(tmp_path / f"{name}.jsonl"))) for name in ("shuffle", "shuffle-control")
    )
    assert control == texts[0]
    assert control[0] != shuffled[0] == shuffled[1].replace("x", "c")


def test_other_fields_stay_as_written_unless_they_quote_the_order():
    others = r'"f": 1.10, "big": 1e400, "in": {"a": [1E5, "}"]}, "cut \ud83d": "\ud83d"'
    stdin = f'{{"sentence_good": "a b", {others}, "one_prefix_prefix": "a", "sentence_bad": "a c"}}\n'
    result = run("pairs", "--carry", "--parser", "none", "--language", "unchanged", stdin=stdin)
    assert result.stdout == f'{{"sentence_good": "a b", {others}, "sentence_bad": "a c", "carried": true}}\n'


def test_a_benchmark_that_is_not_english_is_refused(data, spacy_model):
    texts = (" ".join(sentence.forms) for sentence in islice(synthlang.read(next(data.glob("ud/fr*"))), 40))
    pairs = [{"sentence_good": text, "sentence_bad": f"{text} le"} for text in texts]
    with pytest.raises(synthlang.InputError, match="does not look like English"):
        list(synthlang.carry(pairs, "sov", parser="spacy"))


def test_unnamed_columns_are_kept():
    stdin = "id,sentence_good,sentence_bad,,\n007,a b,a c,x,y\n"
    [pair], _ = carry("-", "unchanged", "--parser", "none", stdin=stdin)
    assert list(pair.values()) == ["007", "a b", "a c", "x", "y", True]


@pytest.mark.parametrize(
    ("stdin", "message"),
    [
        ('{"sentence_good": "a"}', "line 1: 'sentence_bad' is missing"),
        (r'{"sentence_good": "a \ud83d", "sentence_bad": "b"}', "line 1: 'sentence_good' holds half"),
        ('{"ids_good": [1], "ids_bad": [2]}', "line 1: the pair has only ids"),
    ],
)
def test_a_pair_that_cannot_be_carried_is_named(stdin, message):
    assert message in run("pairs", "--carry", "--parser", "none", stdin=stdin, fails=True).stderr


def test_the_harness_gets_own_parses_apart_and_no_task_for_too_few(tmp_path):
    pair = {"sentence_good": "a", "sentence_bad": "b", "carried": True}
    pairs = [pair | {"UID": "x"}, pair | {"UID": "x", "own_parse": True}] * 20 + [pair | {"UID": "few"}] * 19
    (path := tmp_path / "p.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    run("export", path, "--to", "lm-eval", "-o", tmp_path / "tasks")
    assert {file.name: len(lines(file)) for file in (tmp_path / "tasks").glob("*.jsonl")} == {
        "synthlang_p_x.jsonl": 20,
        "synthlang_p__own_parse_x.jsonl": 20,
    }


def test_blimp_in_head_final(data, spacy_model):
    records = [json.loads(line) for line in islice(read_lines(data / "blimp/pairs.jsonl.xz"), 0, None, 25)]
    kept = list(synthlang.carry(records, "head-final", parser="spacy"))
    assert len(kept) >= 0.6 * len(records)
    assert not any("subject_verb_agreement" in pair["UID"] or "one_prefix_prefix" in pair for pair in kept)
    apart = {pair["UID"] for pair in kept if pair.get("own_parse")}
    assert "wh_questions_object_gap" in apart and "anaphor_number_agreement" not in apart


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"rule": "drop", "where": "X [upos=PRON]"}, "cue edited away"),
        ({"rule": "replace", "where": "X [upos=PRON]", "lemma": "they"}, "cue edited away"),
        ({"rule": "drop", "where": "X [upos=DET]"}, "she mend net"),
        ({"rule": "replace", "where": "X [upos=VERB]", "lemma": "carry"}, "she carry the net"),
        ({"rule": "move", "where": "V -[obj]-> X", "to": "before V"}, "she the net mend"),
        # The bad member is edited where the good one is, though it does not match.
        ({"rule": "insert", "where": "X [xpos=VBZ]", "form": "ka", "place": "after"}, "she mend ka the net"),
    ],
)
def test_an_edit_neither_mends_nor_hides_a_fault(rule, expected):
    good = "she/PRP/2/nsubj mends=mend/VBZ/0/root the/DT/4/det net/NN/2/obj"
    language = synthlang.Language.load("unchanged", rules=[rule])
    assert outcome(good, good.replace("mends=mend/VBZ", "mend/VBP"), language) == expected
