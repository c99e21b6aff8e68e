"""The languages of Kallini et al. (2024), over subwords and over words, and pseudo-words."""

import json
import pickle
import re
from itertools import islice

import numpy as np
import pytest
from support import ROOT, SAMPLE, conllu, lines, run, say

import synthlang
from synthlang.files.reading import read_lines
from synthlang.language.rules.forms.pseudo_words import nonce_stem
from synthlang.language.rules.line.fixed_permutations import fixed_permutation

CASES = ROOT / "tests" / "cases" / "language"
SENTENCES = list(synthlang.read(SAMPLE))


def test_the_authors_ids_and_their_discards(data):
    expected = [json.loads(line) for line in read_lines(data / "kallini/expected.jsonl.xz")]
    sentences = list(islice(synthlang.read(data / "ewt/dev.conllu.xz"), len(expected)))
    names = expected[0].keys() - {"sent_id", "has_hop"}
    assert len(names) == 11
    wrong = {}
    for name in names:
        language = synthlang.Language.load("kallini-" + re.sub(r"(\d+)", r"-\1", name).replace("_", "-"))
        found = [
            None if out.flag else out.ids for out in map(language.apply, sentences, range(len(sentences)))
        ]
        wrong[name] = [at for at, row in enumerate(expected) if row[name] != found[at]]
    assert wrong == {name: [] for name in names}


@pytest.mark.parametrize("seed", [0, 21, 84, 2**32 - 1])
def test_fixed_permutations_are_numpy_s(seed):
    for size in (0, 1, 2, 3, 10, 350):
        assert list(fixed_permutation(seed, size)) == np.random.default_rng(seed).permutation(size).tolist()


def test_a_local_shuffle_is_one_permutation_unless_a_file_of_0_1_0_says_otherwise():
    fixed = run("transform", CASES / "shuffle-local.conllu", "--language", "shuffle-local-3").stdout
    assert fixed == "c a b f d e i g h\n" * 2
    fresh = synthlang.transform(
        synthlang.read(CASES / "shuffle-local.conllu"),
        synthlang.Language(agreement="keep", rules=[{"rule": "shuffle", "window": 3}]),
    )
    assert len({out.text for out in fresh}) == 2


def test_a_hop_skips_clitics_and_keeps_agreement():
    made = run("transform", CASES / "hop.conllu", "--language", "hop-4", "--no-controlled").stdout
    assert made == "nora do n't mend ivo 's nets very S often .\nwe were late .\n"


def test_the_hop_s_control_flags_the_same_sentences():
    control, hop = ([out.flag for out in synthlang.transform(SENTENCES, name)] for name in ("hop-0", "hop-4"))
    assert control == hop and any(hop) and not all(hop)


def test_any_tokenizer_stacks_on_the_tree_rules(small_bert, tmp_path):
    from transformers import AutoTokenizer

    (tmp_path / "mine.toml").write_text('order = "SOV"\nrules = [{ rule = "reverse", part = "everything" }]')
    flags = (
        "--language",
        tmp_path / "mine.toml",
        "--tokenizer",
        small_bert,
        "--save-tokenizer",
        tmp_path / "t",
    )
    result = run("transform", SAMPLE, *flags, "-o", tmp_path / "a.ids")
    saved = AutoTokenizer.from_pretrained(tmp_path / "t")
    pieces = saved.convert_ids_to_tokens(list(map(int, lines(tmp_path / "a.ids")[3].split())))
    pieces.remove("🅁")
    assert pieces[::-1] == saved.tokenize("lisbon a hilly city is .")
    assert re.search(r"tokenizer:\w+@[0-9a-f]{12}", result.stderr)
    assert "no trees" in run("transform", SAMPLE, *flags, "--to", "conllu", fails=True).stderr
    assert run("transform", SAMPLE, *flags).stdout == (tmp_path / "a.ids").read_text()
    assert "need a tokenizer" in run("transform", SAMPLE, "--to", "ids", fails=True).stderr


def test_a_language_takes_its_tokenizer_to_a_worker(small_bert):
    language = synthlang.Language.load("kallini-hop-words-4", tokenizer=small_bert)
    copy = pickle.loads(pickle.dumps(language))
    copy.subwords.name = "gone"
    assert copy.apply(SENTENCES[0], 0).ids == language.apply(SENTENCES[0], 0).ids


def test_a_rule_on_words_cannot_follow_one_on_pieces():
    with pytest.raises(synthlang.SynthlangError, match="must come before"):
        synthlang.Language(tokenizer="any", rules=["shuffle", "drop-punctuation"])


def test_a_family_has_ids_and_their_tokenizer(small_bert, tmp_path):
    languages = {"hop": {"language": "kallini-hop-tokens-4", "tokenizer": str(small_bert)}, "sov": "sov"}
    synthlang.build({"source": SAMPLE, "languages": languages, "controlled": False}, tmp_path)
    language = synthlang.Language.load("kallini-hop-tokens-4", tokenizer=small_bert)
    kept = [" ".join(map(str, out.ids)) for out in synthlang.transform(SENTENCES, language) if not out.flag]
    assert lines(tmp_path / "hop/seed0/mono/all/train.ids") == kept
    assert "🅂" in (tmp_path / "hop/seed0/mono/all/tokenizer.json").read_text()
    assert sorted(path.name for path in (tmp_path / "sov/seed0/mono/all").iterdir()) == ["train.src"]


def test_pseudo_words_keep_inflection_and_markers():
    words = "The/DT/2/det mice=mouse/NNS/3/nsubj went=go/VBD/0/root ././3/punct"
    the, mouse, go = (nonce_stem(lemma, 0) for lemma in ("the", "mouse", "go"))
    assert say(words, rules=["pseudo-words"]) == f"{the} {mouse}s {go}ed ."
    rules = [{"rule": "pseudo-words", "words": "content"}, {"rule": "case", "verb_marking": "none"}]
    assert say(words, rules=rules) == f"the {mouse}.nsubj.pl {go}ed ."
    assert say(words, rules=["pseudo-words"], seed=1).split()[0] != the
    written = synthlang.Language(rules=rules).apply(conllu(words), 0).to_conllu()
    assert written.count("mouse") == written.count("MGloss=mouse") == 1


def test_no_english_returns_and_no_two_lemmas_share_a_stem(data):
    sentences = list(synthlang.read(data / "ewt/dev.conllu.xz"))
    english = {word.lemma.lower() for sentence in sentences for word in sentence if word.form.isalpha()}
    assert len({nonce_stem(lemma, 0) for lemma in english}) == len(english)
    language = synthlang.Language(case="overt", rules=["pseudo-words", {"rule": "hop", "distance": 1}])
    rows = (
        row.split("\t")
        for out in map(language.apply, sentences, range(len(sentences)))
        for row in out.to_conllu().split("\n")
    )
    made = {cell.partition(".")[0] for row in rows if row[9:] and row[3] != "PUNCT" for cell in row[1:3]}
    assert {word for word in made & english if word.isalpha()} == set()


def test_pseudo_words_keep_an_ending_that_the_tags_do_not_explain():
    assert say("hugs=hug/NN/0/root", rules=["pseudo-words"]) == nonce_stem("hug", 0) + "s"
