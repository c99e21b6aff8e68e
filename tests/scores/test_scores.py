import json
import random
import subprocess

import pytest
from support import BIN, ROOT, lines, run

import synthlang
from synthlang.files.reading import read_lines
from synthlang.scores.bootstrap import lead_of, shown_p
from synthlang.scores.metrics.ribes import _ranks, sentence_ribes
from synthlang.scores.roles.accuracy import OUTCOMES
from synthlang.scores.tokenizers import split_punctuation

CASES = ROOT / "tests" / "cases" / "scores"
RNG = random.Random(0)
REFERENCES = [
    " ".join(RNG.choices("Le chat voit un chien, et l'oiseau dort.".split(), k=9)) for _ in range(60)
]
HYPOTHESES = [" ".join(word.lower() for word in line.split() if RNG.random() < 0.85) for line in REFERENCES]


@pytest.fixture
def files(tmp_path):
    for name, content in (("hyp", HYPOTHESES), ("ref", REFERENCES)):
        (tmp_path / name).write_text("\n".join(content) + "\n")
    return tmp_path / "hyp", tmp_path / "ref"


def test_ribes_matches_the_official_scorer(data):
    rows = [line.split("\t") for line in read_lines(data / "ribes.tsv")]
    assert len(rows) == 500
    assert [f"{sentence_ribes(ours.split(), theirs.split()):.6f}" for ours, theirs, _ in rows] == [
        r[2] for r in rows
    ]


@pytest.mark.parametrize(
    ("hypothesis", "reference", "expected"),
    [
        ("a b c", "a b c", 1),
        ("c b a", "a b c", 0),
        ("a c b", "a b c", 2 / 3),
        ("", "a", 0),
        ("a x", "a", 0.5**0.25),
    ],
)
def test_ribes_by_hand(hypothesis, reference, expected):
    assert sentence_ribes(hypothesis.split(), reference.split()) == pytest.approx(expected)


def brute_force_ranks(hypothesis, reference):
    def places(gram, words):
        return [at for at in range(len(words)) if words[at : at + len(gram)] == gram]

    for at in range(len(hypothesis)):
        spans = [span for n in range(len(hypothesis)) for span in ((at - n, at + 1), (at, at + n + 1))]
        for start, end in spans:
            gram = hypothesis[start:end]
            if start < 0 or end > len(hypothesis) or len(places(gram, hypothesis)) != 1:
                continue
            if len(found := places(gram, reference)) == 1:
                yield found[0] + at - start
                break


def test_ribes_aligns_words_as_brute_force_does():
    rng = random.Random(1)
    for _ in range(1500):
        words = rng.choice(["a", "ab", "aaaab", "abc", "abcdef"])
        pieces = [rng.choices(words, k=rng.randint(1, 4)) for _ in range(3)]
        pair = [[word for piece in rng.choices(pieces, k=rng.randint(0, 6)) for word in piece] for _ in "hr"]
        assert _ranks(*pair) == list(brute_force_ranks(*pair)), pair


def test_ribes_on_one_word_repeated():
    # Only the first and the last word have a context that occurs once: the whole line.
    assert sentence_ribes(["the"] * 5000, ["the"] * 5000) == pytest.approx((2 / 5000) ** 0.25)


@pytest.mark.parametrize(("ours", "theirs"), [((), ()), (("--lowercase",), ("-lc", "--chrf-lowercase"))])
def test_bleu_and_chrf_match_sacrebleus_command(files, ours, theirs):
    result = json.loads(run("score", *files, "--json", *ours).stdout)
    command = [
        BIN / "sacrebleu",
        files[1],
        "-i",
        files[0],
        "-m",
        "bleu",
        "chrf",
        "-w",
        "6",
        "-f",
        "json",
        *theirs,
    ]
    for name, expected in zip(("bleu", "chrf"), json.loads(subprocess.check_output(command)), strict=True):
        assert result[name] == pytest.approx(expected["score"], abs=1e-5)
        assert result["signatures"][name] == expected["signature"] + "|norm:nfc"


def test_unequal_counts_are_an_error(files):
    files[0].write_text("one\n")
    assert "1 lines, but" in run("score", *files, fails=True).stderr
    with pytest.raises(synthlang.SynthlangError, match="1 translations for 2"):
        synthlang.score(["a"], ["a", "b"])


def test_exact_match_and_its_options():
    pair = (["L'ami dort.", "non"], ["l' ami dort .", "oui"])
    assert synthlang.score(*pair)["exact"] == 0
    assert synthlang.score(*pair, lowercase=True, tokenize=True)["exact"] == 50


def test_bootstrap_tells_a_real_gap_from_none():
    def p_values(other):
        return [
            test["p"]
            for test in synthlang.score(HYPOTHESES, REFERENCES, compare=other, samples=200)[
                "comparison"
            ].values()
        ]

    assert p_values(HYPOTHESES) == [1] * 4
    assert max(p_values(REFERENCES)) < 0.01
    assert min(p_values([REFERENCES[0], *HYPOTHESES[1:]])) > 0.05


@pytest.mark.parametrize("samples", [1, 39, 40, 79, 80, 200, 1000])
def test_the_interval_and_p_agree(samples):
    for below in range(min(samples, 30) + 1):
        for contrary, sign in ((0, 1), (-1, 1), (0, -1), (-1, -1)):
            leads = [sign * lead for lead in [1] + [contrary] * below + [1] * (samples - below)]
            test = lead_of(leads, [0] * len(leads))
            assert (test["p"] < 0.05) == (float(shown_p(test["p"])) < 0.05)
            assert (test["p"] < 0.05) == (not test["low"] <= 0 <= test["high"])


def test_several_systems_are_each_tested_as_one_is(files):
    def result(*others):
        flags = [word for path in others for word in ("--compare", path)]
        return json.loads(run("score", *files, "--json", "--samples", 50, *flags).stdout)

    assert result(*files)["comparisons"] == {str(path): result(path)["comparison"] for path in files}
    assert list(result(files[1])["comparison"]["bleu"]) == ["other", "difference", "low", "high", "p"]
    assert "comparisons" not in result(files[1])
    assert run("score", *files, "--compare", files[0], "--compare", files[1]).stdout.count("Against ") == 2
    with pytest.raises(TypeError, match="dict by name"):
        synthlang.score(["a"], ["a"], compare=[["a"], ["b"]])


def test_combining_marks_stay_on_their_words():
    pair = lines(CASES / "hindi.hyp"), lines(CASES / "hindi.ref")
    plain, split = synthlang.score(*pair), synthlang.score(*pair, tokenize=True)
    assert plain["ribes"] == 0 and {**plain, "signatures": None} == {**split, "signatures": None}
    words = ["l'", "e\u0301te\u0301", ",", "می\u200cروم", "है", "।", "❤\ufe0f"]
    assert split_punctuation("".join(words[:4]) + " " + "".join(words[4:])) == words


def test_role_accuracy(tmp_path):
    nouns = "noun,owl,owls,hibou,hiboux,m\nnoun,bee,bees,abeille,abeilles,f"
    (tmp_path / "words").write_text(
        f"pos,en_sg,en_pl,fr_sg,fr_pl,gender\n{nouns}\nverb,loves,love,aime,aiment"
    )
    _, french, _, table = synthlang.challenge(tmp_path, vocabulary=tmp_path / "words")
    references = lines(french)
    records = [json.loads(line) for line in lines(table)]
    hypotheses = ["Les hiboux adorent l'abeille.", "le hibou aime le hibou", *references[2:8]]
    hypotheses += [references[record["reverse_line"] - 1] for record in records[8:]]
    roles = synthlang.score(hypotheses, references, challenge=table)["roles"]
    none = dict.fromkeys(OUTCOMES, 0)
    assert roles["affirmative"]["count"] == 8 and roles["affirmative"]["right"] == 87.5
    assert roles["negative"] == none | {"swapped": 100, "count": 8}
    assert roles["sg-pl"] == none | {"right": 25, "swapped": 50, "undecidable": 25, "count": 4}
    test = synthlang.score(hypotheses, references, challenge=table, compare=references)["comparison"]["roles"]
    assert (test["other"], test["difference"]) == (100, roles["all"]["right"] - 100) and test["p"] < 0.05
    assert " ".join(OUTCOMES) in " ".join(run("score", french, french, "--challenge", table).stdout.split())
