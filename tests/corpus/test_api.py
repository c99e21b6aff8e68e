import itertools
import pickle
import subprocess
import sys

import conllu
import pytest
from support import OVER_WORDS, ROOT, SAMPLE, lines, run

import synthlang

LANGUAGE = synthlang.Language("random", "declension", seed=1)
EXPECTED = [out.text for out in synthlang.transform(synthlang.read(SAMPLE), LANGUAGE)]


def test_transform_is_lazy():
    endless = itertools.cycle(synthlang.read(SAMPLE))
    assert next(synthlang.transform(endless, LANGUAGE)).text == EXPECTED[0]


def test_token_lists():
    assert [out.text for out in synthlang.transform(conllu.parse(SAMPLE.read_text()), LANGUAGE)] == EXPECTED


def test_stanza_documents_and_sentences():
    from stanza.utils.conll import CoNLL

    document = CoNLL.conll2doc(SAMPLE)
    assert [out.text for out in synthlang.transform(document, LANGUAGE)] == EXPECTED
    assert [out.text for out in synthlang.transform(document.sentences, LANGUAGE)] == EXPECTED


def test_language_and_sentences_pickle():
    sentences = list(synthlang.read(SAMPLE))
    LANGUAGE.apply(sentences[4], 4)
    language, sentence = pickle.loads(pickle.dumps((LANGUAGE, sentences[4])))
    assert language.apply(sentence, 4).text == EXPECTED[4]
    assert language.signature == LANGUAGE.signature


class Variant:
    sentences = tuple(synthlang.read(SAMPLE))

    def __len__(self):
        return len(self.sentences)

    def __getitem__(self, index):
        return LANGUAGE.apply(self.sentences[index], index).text


def test_data_loader_workers():
    from torch.utils.data import DataLoader

    assert list(DataLoader(Variant(), batch_size=None, num_workers=2)) == EXPECTED


def test_datasets_map():
    from datasets import Dataset

    dataset = Dataset.from_dict({"conllu": SAMPLE.read_text().split("\n\n")[:-1]})
    language = LANGUAGE
    mapped = dataset.map(
        lambda row, index: {"text": language.apply(row["conllu"], index).text}, with_indices=True, num_proc=2
    )
    assert list(mapped["text"]) == EXPECTED


def test_a_rule_cannot_lose_a_word():
    def careless(out, draws):
        out.arrange(2, [2])

    with pytest.raises(ValueError, match="each of its words once"):
        synthlang.Language(rules=[careless]).apply(next(synthlang.read(SAMPLE)), 0)


def test_raw_text_is_not_mistaken_for_sentences():
    with pytest.raises(synthlang.InputError, match=r"synthlang\.parse"):
        list(synthlang.transform(["The cat sleeps."], LANGUAGE))


def test_a_string_draws_from_its_text(toy_models):
    import pandas as pd

    language, options = synthlang.Language("shuffle"), {"model_dir": toy_models, "pretokenized": True}
    texts = [f"a b c d e {n}" for n in range(20)]
    rows = list(pd.Series(texts).map(lambda text: language(text, **options).text))
    assert rows == [str(out) for out in language(texts[::-1], **options)][::-1]
    assert len({row.index("a") for row in rows}) > 3
    parsed = next(synthlang.parse(texts, **options))
    assert language(parsed).text == rows[0]
    assert language(texts[0], 7, **options).text == language.apply(parsed, 7).text
    assert language("", **options).text == ""


def test_workers_give_the_same_realizations():
    sentences = list(synthlang.read(SAMPLE)) * 100
    language = synthlang.Language("random", rules=[lambda out, draws: out.insert("x", "before", 0)])
    one, two = ([o.to_conllu() for o in synthlang.transform(sentences, language, workers=n)] for n in (1, 2))
    assert one == two


@pytest.mark.parametrize("name", [*OVER_WORDS, ROOT / "tests/formats/language-1.toml"])
def test_a_saved_language_is_the_same(name, tmp_path):
    language = synthlang.Language.load(name, seed=5)
    language.save(tmp_path / "saved.toml")
    assert synthlang.Language.load(tmp_path / "saved.toml").signature == language.signature


def test_saving_keeps_the_source_language_and_finds_the_lexicon(tmp_path):
    (tmp_path / "classes.csv").write_text("cat,2\n")
    language = synthlang.Language(case="declension", lexicon=tmp_path / "classes.csv", lang="fr")
    language.save(tmp_path / "inner/saved.toml")
    assert run("transform", SAMPLE, "--language", tmp_path / "inner/saved.toml").stderr.endswith(
        f"{language.signature}\n"
    )
    with pytest.raises(synthlang.SynthlangError, match="can only name a rule"):
        synthlang.Language(rules=[print]).save(tmp_path / "no.toml")


def test_a_family_of_objects(tmp_path):
    languages = {"mine": LANGUAGE, "named": "sov", "ruled": {"rules": [{"rule": "even-odd"}]}}
    manifest = synthlang.build({"source": SAMPLE, "languages": languages, "seeds": [1]}, tmp_path)
    assert len(manifest["corpora"]) == 3
    assert lines(tmp_path / "mine/seed1/mono/all/train.src") == EXPECTED


def test_a_result_draws_itself():
    html = LANGUAGE.apply(next(synthlang.read(SAMPLE)), 0)._repr_html_()
    assert html.count("<svg") == 1 and "<html" not in html


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: synthlang.transform([], 3), "Expected a Language"),
        (lambda: synthlang.transform(str(SAMPLE), "sov"), "synthlang.read"),
        (lambda: synthlang.Language(rules={"rule": "even-odd"}), "list of rules"),
        (lambda: synthlang.Language(rules=[{"rule": "hop"}]), "'distance' is missing"),
        (lambda: synthlang.Language(rules=[int]), "instance"),
        (lambda: synthlang.Language(order=None), "order is a name"),
        (lambda: synthlang.Language(seed="1"), "seed is a whole number"),
        (lambda: list(synthlang.parse([3])), "parse takes strings"),
        (lambda: LANGUAGE(1.5), "Expected a sentence"),
    ],
)
def test_wrong_arguments_say_what_is_wanted(call, message):
    with pytest.raises((TypeError, synthlang.SynthlangError), match=message):
        call()


def test_a_call_leaves_the_process_as_it_was(toy_models):
    code = f"""
import gc, logging, synthlang, torch
state = lambda: (gc.get_freeze_count(), gc.get_threshold(), gc.isenabled(), torch.get_rng_state().tolist())
before = state()
synthlang.Language()("We know .", model_dir={str(toy_models)!r})
assert state() == before
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
