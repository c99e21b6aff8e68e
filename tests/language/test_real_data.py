import itertools
import subprocess
import sys
from functools import cache

import pytest
from support import ORDERS, assert_valid, run

import synthlang
from synthlang.files.reading import read_lines, read_text


@pytest.fixture(scope="module")
def challenge(data):
    sentences = list(synthlang.read(data / "released/challenge/parsed.conllu.xz"))

    @cache
    def ours(order, case):
        lexicon = data / "released/declensions.tsv.xz" if case == "declension" else None
        return [
            out.text
            for out in synthlang.transform(sentences, synthlang.Language(order, case, lexicon=lexicon))
        ]

    return ours


def released(data, name):
    return list(read_lines(data / f"released/challenge/{name}.txt.xz"))


@pytest.mark.parametrize(
    "name", "svo-none svo-overt svo-implicit svo-declension svo-syncretic sov-none vso-none vos-none".split()
)
def test_released_fixed_orders_are_reproduced(data, challenge, name):
    assert challenge(*name.split("-")) == released(data, name)


@pytest.mark.parametrize("case", ["overt", "implicit", "declension", "syncretic"])
def test_released_random_lines_are_among_our_orders(data, challenge, case):
    candidates = zip(*(challenge(order, case) for order in ORDERS))
    assert all(line in six for line, six in zip(released(data, f"random-{case}"), candidates, strict=True))


@pytest.mark.parametrize(("split", "order"), list(zip(itertools.cycle(["dev", "test"]), ORDERS)))
def test_independent_audit(data, tmp_path, split, order):
    audit = data.parent / "tools" / "audit.py"
    if not audit.exists():
        pytest.skip("there is no tools/audit.py beside the test data")
    source, options = data / f"ewt/{split}.conllu.xz", ["--order", order, "--case", "overt"]
    run("transform", source, *options, "--no-controlled", "-o", tmp_path / "out.conllu")
    result = subprocess.run(
        [sys.executable, audit, source, tmp_path / "out.conllu", *options], capture_output=True
    )
    assert result.returncode == 0, result.stdout.decode()


def test_other_languages_lose_nothing_and_validate(data, tmp_path):
    """A sample of each treebank. benchmarks/treebanks.py checks them whole."""
    orders = [*ORDERS, "original", "random", "shuffle"]
    languages = [synthlang.Language(order, "overt", lang="xx") for order in orders]
    uncontrolled = synthlang.Language("random", "overt", lang="xx", controlled=False)
    blocks = []
    for path in sorted(data.glob("ud/*.conllu.xz")):
        for index, sentence in enumerate(itertools.islice(synthlang.read(path), 45)):
            outs = [language.apply(sentence, index) for language in languages]
            words = set(range(len(sentence)))
            # A particle on an argument would give its role away.
            particles = {at for at in words if sentence[at].deprel.startswith("case")}
            assert all(words - particles <= set(out.order) <= words for out in outs)
            assert all(len(set(out.order)) == len(out.order) for out in outs)
            assert sorted(uncontrolled.apply(sentence, index).order) == sorted(words)
            blocks.append(
                outs[index % len(outs)].to_conllu().replace("sent_id = ", f"sent_id = {path.name[:2]}")
            )
    (tmp_path / "out.conllu").write_text("".join(blocks))
    assert read_text(tmp_path / "out.conllu").count("\n\n") == 29 * 45
    assert_valid(tmp_path / "out.conllu")
