"""How near a parser's trees are to a treebank's, on the treebank's own words and one thread.

python benchmarks/parser_accuracy.py --parser spacy --model en_core_web_sm
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from measure import data_folder

import synthlang
from synthlang.machine.process import take_over_process
from synthlang.parsers import ParserSettings
from synthlang.trees.convert import as_sentence
from synthlang.trees.sentence import Sentence

CORE = ("nsubj", "obj", "iobj")
BATCH = 500


class Scores(NamedTuple):
    """Percentages. Punctuation is left out, and relations are compared without their subtypes."""

    las: float
    core_f1: float
    same_order: float


def scores(gold: Sequence[Sentence], parsed: Sequence[Sentence], lang: str = "en") -> Scores:
    sov = synthlang.Language("SOV", lang=lang)
    words = right = core = core_right = same = 0
    for index, (true, found) in enumerate(zip(gold, parsed, strict=True)):
        assert len(true) == len(found), true
        counted = {word for word, tag in enumerate(true.upos) if tag != "PUNCT"}
        for word in counted:
            is_right = (true.parents[word], true.relations[word]) == (
                found.parents[word],
                found.relations[word],
            )
            words += 1
            right += is_right
            core += (true.relations[word] in CORE) + (found.relations[word] in CORE)
            core_right += is_right and true.relations[word] in CORE
        one, other = ([at for at in sov.apply(s, index).order if at in counted] for s in (true, found))
        same += one == other
    return Scores(100 * right / words, 200 * core_right / core, 100 * same / len(gold))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank", nargs="?", type=Path, help="by default, the test part of EWT")
    options.add_argument("--parser", default="spacy")
    options.add_argument("--model")
    options.add_argument("--model-dir", type=Path)
    options.add_argument("--lang", default="en")
    options.add_argument("--every", type=int, default=1, metavar="N", help="take one sentence in N")
    given = options.parse_args()
    take_over_process()
    gold = list(synthlang.read(given.treebank or data_folder() / "ewt/test.conllu.xz"))[:: given.every]
    # As in a real run, texts of one length share a batch.
    gold.sort(key=lambda sentence: len(" ".join(sentence.forms)))
    texts = [" ".join("_".join(form.split()) for form in sentence.forms) for sentence in gold]
    gold_words = {"pretokenized": True, "split_sentences": False}
    settings = ParserSettings(
        given.parser, given.lang, given.model_dir, "cpu", model=given.model, **gold_words
    )
    parser = settings.kind(settings)
    # The first call loads the model, which is not timed.
    parser.parse(texts[:1])
    start, parsed = time.process_time(), []
    for at in range(0, len(texts), BATCH):
        parsed += [as_sentence(sentence) for (sentence,) in parser.parse(texts[at : at + BATCH])]
    speed = sum(map(len, gold)) / (time.process_time() - start)
    las, core_f1, same = scores(gold, parsed, given.lang)
    print(f"{len(gold):,} sentences: LAS {las:.1f}, core F1 {core_f1:.1f}, same SOV order {same:.2f}%")
    print(f"{speed:,.0f} words a processor second")


if __name__ == "__main__":
    main()
