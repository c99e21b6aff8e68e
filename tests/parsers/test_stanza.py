"""Our shortcuts give the trees that Stanza itself does."""

from itertools import islice

import pytest

from synthlang.files.reading import read_lines
from synthlang.parsers import ParserSettings, _made
from synthlang.parsers.stanza import _best_tree

decoders = pytest.importorskip("stanza.models.common.chuliu_edmonds")


def test_the_quick_decoder_finds_stanzas_tree_among_cycles_and_rival_roots():
    import numpy

    draw, usual = numpy.random.default_rng(0), decoders.chuliu_edmonds_one_root
    for size in draw.integers(2, 12, 150):
        scores = numpy.log(draw.dirichlet([1] * size, size)).astype("float32")
        assert list(_best_tree(usual, scores)) == list(usual(scores))


def test_parses_equal_those_of_stanzas_own_pipeline(data):
    lines = (line for line in read_lines(data / "ewt/test.conllu.xz") if line.startswith("# text = "))
    texts = [line.removeprefix("# text = ") for line in islice(lines, 0, None, 80)]
    settings = ParserSettings(model_dir=data / "stanza", device="cpu")
    parser = _made(settings.kind, settings)
    ours = [[sentence.to_dict() for sentence in sentences] for sentences in parser.parse(texts)]
    assert ours == [document.to_dict() for document in parser._pipeline.bulk_process(texts)]
