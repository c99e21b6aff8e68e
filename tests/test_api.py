import itertools
import pickle

import conllu
import pytest
from support import SAMPLE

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

    with pytest.raises(ValueError, match="each of its dependents"):
        synthlang.Language(rules=[careless]).apply(next(synthlang.read(SAMPLE)), 0)


def test_raw_text_is_not_mistaken_for_sentences():
    with pytest.raises(synthlang.InputError, match=r"synthlang\.parse"):
        list(synthlang.transform(["The cat sleeps."], LANGUAGE))


def test_library_warns_of_input_without_clauses():
    with pytest.warns(synthlang.SynthlangWarning, match="No clause"):
        list(synthlang.transform(["1\thello\t_\tINTJ\t_\t_\t0\troot\t_\t_\n"], LANGUAGE))
