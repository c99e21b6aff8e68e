import csv
import gzip
import json
import re
from collections import Counter

import pytest
from support import OVER_WORDS, ROOT, assert_valid, lines, run

import synthlang
from synthlang.files.reading import read_lines
from synthlang.language.definition import as_language

VOCABULARY = """pos,en_sg,en_pl,fr_sg,fr_pl,gender
noun,owl,owls,hibou,hiboux,m
noun,bee,bees,abeille,abeilles,f
verb,loves,love,aime,aiment,
"""


@pytest.fixture(scope="module")
def challenge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("challenge")
    run("challenge", "-o", folder)
    return folder


def differences(path, released):
    return [pair for pair in zip(lines(path), read_lines(released), strict=True) if pair[0] != pair[1]]


def test_challenge_is_the_released_set_with_its_verb_corrected(data, challenge):
    assert differences(challenge / "challenge.en", data / "released/challenge/en.txt.xz") == []
    changed = differences(challenge / "challenge.fr", data / "released/challenge/fr.txt.xz")
    assert len(changed) == 360
    assert all(ours == theirs.replace("supportent", "soutiennent") for ours, theirs in changed)


def test_sov_challenge_leaks_no_agreement(data, tmp_path):
    run("challenge", "--order", "SOV", "-o", tmp_path)
    changed = differences(tmp_path / "challenge.en", data / "released/challenge/sov-none.txt.xz")
    assert Counter(theirs.split()[-2] for _, theirs in changed) == {"thanks": 180, "respects": 180}
    assert all(ours == theirs[:-3] + " ." for ours, theirs in changed)


def test_every_sentence_has_its_reverse(challenge):
    records = [json.loads(line) for line in lines(challenge / "challenge.jsonl")]
    assert Counter(record["polarity"] for record in records) == {"affirmative": 3600, "negative": 3600}
    for record in records:
        reverse = records[record["reverse_line"] - 1]
        ours, theirs = record["source"].split(), reverse["source"].split()
        assert (ours[1], ours[-2]) == (theirs[-2], theirs[1])
        assert (record["verb"], record["polarity"]) == (reverse["verb"], reverse["polarity"])


@pytest.mark.parametrize(
    "table",
    [
        VOCABULARY,
        "\ufeff" + VOCABULARY.replace(",", ";").replace("\n", "\r\n;;;;;\r\n"),
        VOCABULARY.replace(",", "\t").replace("pos\ten_sg", "POS\tEN sg").replace("\tm\n", "\tM\n"),
        "My words,,,,,\n" + VOCABULARY.replace("owl,", '"owl" ,'.replace(" ", "")),
    ],
)
def test_own_vocabulary(tmp_path, table):
    (tmp_path / "words.csv").write_bytes(table.encode())
    run(
        "challenge",
        "--vocabulary",
        tmp_path / "words.csv",
        "--order",
        "VOS",
        "--case",
        "overt",
        "-o",
        tmp_path,
    )
    french = lines(tmp_path / "challenge.fr")
    assert (len(french), french[0], french[8]) == (
        16,
        "le hibou aime l' abeille .",
        "le hibou n' aime pas l' abeille .",
    )
    assert lines(tmp_path / "challenge.en")[0] == "love.dobj.sg.nsubj.sg the bee.dobj.sg the owl.nsubj.sg ."
    assert_valid(tmp_path / "challenge.conllu")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("abeilles,f", "abeilles,feminine", "line 3: .* never unifies"),
        ("bee,bees", "bee,", "line 3: the column 'en_pl' is empty"),
        ("noun,bee", "nuon,bee", "line 3: no rule takes this row"),
        ("fr_pl", "plural", "line 1: the header needs one column 'fr_pl'"),
    ],
)
def test_no_word_is_dropped_silently(tmp_path, old, new, message):
    (tmp_path / "words.csv").write_text(VOCABULARY.replace(old, new) + "noun,ant,ants,fourmi,fourmis,f\n")
    with pytest.raises(synthlang.InputError, match=f"words.csv, {message}"):
        synthlang.challenge(tmp_path, vocabulary=tmp_path / "words.csv")


def test_coverage(tmp_path):
    (tmp_path / "words.csv").write_text(VOCABULARY)
    (tmp_path / "corpus").write_text("The owl, the Owl.\nowl.nsubj.sg bees\n")
    result = run(
        "challenge", "--vocabulary", tmp_path / "words.csv", "--coverage", tmp_path / "corpus", "-o", tmp_path
    )
    assert {"en\towl\t2", "en\tbees\t1", "en\tbee\t0"} <= set(result.stdout.split("\n"))


def test_frequent_words_meet_their_translations_in_multi30k(data):
    def words(language):
        with gzip.open(data / f"multi30k/train.{language}.gz", "rt", encoding="utf-8") as lines:
            return [set(re.findall(r"\w+", line.lower())) for line in lines]

    def rarest(vocabulary):
        rows = csv.DictReader((ROOT / f"grammars/{vocabulary}.csv").read_text("utf-8").splitlines())
        forms = [(row[f"en_{number}"], row[f"fr_{number}"]) for row in rows for number in ("sg", "pl")]
        return min(sum(one in en and other in fr for en, fr in pairs) for one, other in forms)

    pairs = list(zip(words("en"), words("fr"), strict=True))
    assert (rarest("multi30k-frequent"), rarest("multi30k")) == (13, 1)


def test_multi30k_vocabulary_occurs_in_multi30k(data, tmp_path):
    english, french, *_ = synthlang.challenge(tmp_path, vocabulary="multi30k")
    assert min(synthlang.coverage(english, data / "multi30k/train.en.gz").values()) >= 15
    assert min(synthlang.coverage(french, data / "multi30k/train.fr.gz").values()) >= 3


def test_constructions_set(tmp_path):
    (tmp_path / "words.csv").write_text(VOCABULARY + "noun,cat,cats,chat,chats,m\n")
    options = ("--grammar", "constructions", "--vocabulary", tmp_path / "words.csv")
    run("challenge", *options, "--order", "SOV", "--case", "overt", "-o", tmp_path)
    assert_valid(tmp_path / "challenge.conllu")
    assert {
        "le hibou montre l' abeille aux chats .",
        "les chats envoient les abeilles au hibou .",
        "les chats amènent le hibou à l' abeille .",
        "l' abeille près du hibou aime le chat .",
        "le chat près des abeilles aime le hibou .",
        "les chats qui connaissent l' abeille aiment le hibou .",
        "le hibou aime les chats que l' abeille connaît .",
    } <= set(lines(tmp_path / "challenge.fr"))
    records = [json.loads(line) for line in lines(tmp_path / "challenge.jsonl")]
    assert all(records[r["reverse_line"] - 1]["reverse_line"] == r["line"] for r in records)
    assert synthlang.Grammar.load("constructions").count() == 6336


def test_constructions_go_into_every_bundled_language():
    sentences = [d.sentence() for d in synthlang.Grammar.load("constructions").sample(12)]
    for name in OVER_WORDS:
        language = as_language(name)
        assert all(language.apply(sentence, at).text for at, sentence in enumerate(sentences))


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    pairs = {}
    for variant in ("vso", "vos", "mixed"):
        folder = tmp_path_factory.mktemp(variant)
        run("toy", "--variant", variant, "-o", folder)
        sides = (
            [line for s in ("train", "valid", "test") for line in lines(folder / f"{s}.{e}")]
            for e in ("src", "tgt")
        )
        pairs[variant] = list(zip(*sides, strict=True))
    return pairs


@pytest.mark.parametrize("variant", ["vso", "vos"])
def test_toy_is_the_released_corpus(data, toys, variant):
    released = [tuple(line.split("\t")) for line in read_lines(data / f"released/toy/{variant}.tsv.xz")]
    assert sorted(toys[variant]) == sorted(released)


def test_mixed_toy_is_half_and_half_and_marked(toys):
    orders = Counter()
    for (mixed, target), vso, vos in zip(toys["mixed"], toys["vso"], toys["vos"], strict=True):
        assert mixed.count("#S") == mixed.count("#O") == 1
        subject_first = mixed.index("#S") < mixed.index("#O")
        assert (mixed.replace("#S", "").replace("#O", ""), target) == (vso if subject_first else vos)
        orders[subject_first] += 1
    assert orders == {True: 5166, False: 5166}


@pytest.mark.parametrize("mode", [("-n", 300), ("-n", 300, "--unique", "--depth", 6)])
def test_splits_are_exact_disjoint_and_matched_across_switches(tmp_path, mode):
    for folder, extra in (("plain", ()), ("switched", ("--switch", "object-verb"))):
        run("generate", "recursive", *mode, "--split", "80/10/10", *extra, "-o", tmp_path / folder)
    train, valid, test = (lines(tmp_path / f"plain/{name}.src") for name in ("train", "valid", "test"))
    assert (len(train), len(valid), len(test)) == (240, 30, 30)
    assert not set(train) & set(valid + test)
    switched = lines(tmp_path / "switched/test.src")
    assert switched != test
    assert [sorted(line.split()) for line in switched] == [sorted(line.split()) for line in test]
    assert run("transform", tmp_path / "plain/test.conllu", "--agreement", "keep").stdout.splitlines() == test


def test_plain_cfg_gives_text_but_no_trees(tmp_path):
    (tmp_path / "plain.cfg").write_text("S -> A A\nA -> 'x' | 'y'")
    assert synthlang.generate(tmp_path / "plain.cfg", tmp_path / "out") == {"corpus": 4}
    assert [path.name for path in (tmp_path / "out").glob("[!.]*")] == ["corpus.src"]


def test_refusals(tmp_path):
    assert "infinite" in run("generate", "recursive", "--all", fails=True).stderr
    assert "'recursive'" in run("generate", "recursiv", fails=True).stderr
    assert "'adjective'" in run("generate", "recursive", "--switch", "adjectiv", fails=True).stderr
    assert "adds up to 90" in run("generate", "toy", "--split", "80/10", "-o", tmp_path, fails=True).stderr


@pytest.mark.parametrize("options", [{}, {"n": 150, "unique": True}])
def test_a_sentence_with_two_translations_is_in_one_set(tmp_path, options):
    digits = " | ".join(f"'{digit}'" for digit in range(10))
    grammar = synthlang.Grammar.fromstring(f"S -> D.1 D.2 N\nN -> 'a' <=> 'b' | 'a' <=> 'c'\nD -> {digits}")
    sizes = synthlang.generate(grammar, tmp_path, split="50/50", **options)
    train, test = (lines(tmp_path / f"{name}.src") for name in ("train", "test"))
    assert sizes == {"train": len(train), "test": len(test)}
    assert sum(sizes.values()) == options.get("n", 200) and min(sizes.values()) > 50
    assert set(train).isdisjoint(test)
