"""The named constructions' precision and recall, and the speed and memory of `find`.

python benchmarks/patterns.py accuracy|speed|spacy|memory
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measure import SYNTHLANG, data_folder, measure, repeated

import synthlang
from synthlang.files.bundled import CONSTRUCTIONS
from synthlang.syntax.patterns import Pattern
from synthlang.trees.sentence import Sentence

# The labels under `Cxn=` in EWT that stand for a construction.
CXN = {
    "relative-clause": r"rc-.*",
    "subject-relative": r"rc-(wh|that|red|free)-(nmod(:poss)?_)?[nc]subj(:\w+)?(-.*)?",
    "object-relative": r"rc-(wh|that|red|free)-(nmod(:poss)?_)?i?obj.*",
    "polar-question": r"Interrogative-Polar-Direct.*",
    "wh-question": r"Interrogative-WHInfo-Direct.*",
    "existential": r"Existential-CopPred-ThereExpl",
    "conditional": r"Conditional-.*",
}
# With fewer sentences than this in the test part, the development part counts too.
RARE = 25


def gold(part: str) -> list[Sentence]:
    return list(synthlang.read(data_folder() / f"ewt/{part}.conllu.xz"))


def parsed(part: str, parser: str, cache: Path) -> list[Sentence]:
    """Each sentence's raw text is a line, which the parser tokenizes but does not split."""
    path = cache / f"{part}.{parser}.conllu"
    if not path.exists():
        text = "".join(re.search("^# text = (.*\n)", one.comments, re.MULTILINE)[1] for one in gold(part))
        model = ["--parser", "spacy"] if parser == "spacy" else ["--model-dir", data_folder() / "stanza"]
        command = [SYNTHLANG, "parse", "-q", "--no-split-sentences", "--markup", "none", *model, "-o", path]
        subprocess.run(command, input=text.encode(), check=True)
    return list(synthlang.read(path))


def selected(pattern: Pattern, sentences: list[Sentence]) -> set[int]:
    return {at for at, one in enumerate(sentences) if not one.unparsed and pattern.found_in(one)}


def labelled(labels: str, sentences: list[Sentence]) -> set[int]:
    def has_label(sentence: Sentence) -> bool:
        return any(
            re.fullmatch(labels, cxn) for word in sentence for cxn in word.misc.get("Cxn", "").split(",")
        )

    return {at for at, sentence in enumerate(sentences) if has_label(sentence)}


def precision_and_recall(found: set[int], true: set[int]) -> str:
    return " / ".join(
        f"{100 * len(found & true) / len(whole):.0f}" if whole else "-" for whole in (found, true)
    )


def accuracy(scratch: Path, cache: Path) -> None:
    parts = {
        part: [gold(part), parsed(part, "spacy", cache), parsed(part, "stanza", cache)]
        for part in ("test", "dev")
    }
    both = [test + dev for test, dev in zip(*parts.values())]
    print("| Name | Sentences | spaCy | Stanza | Labelled | Gold trees | spaCy | Stanza |")
    for name in CONSTRUCTIONS.names():
        pattern = Pattern(name)
        is_rare = len(selected(pattern, parts["test"][0])) < RARE
        corpora = both if is_rare else parts["test"]
        found = [selected(pattern, sentences) for sentences in corpora]
        cells = [f"`{name}`", f"{len(found[0])}{'*' if is_rare else ''}"]
        cells += [precision_and_recall(own, found[0]) for own in found[1:]]
        if name in CXN:
            true = labelled(CXN[name], corpora[0])
            cells += [str(len(true)), *(precision_and_recall(own, true) for own in found)]
        print("|", " | ".join(cells), "|")


def filters() -> list[Path]:
    return sorted(data_folder().glob("fict/*.grew"))


def processor_seconds(*commands: list[object]) -> list[float]:
    """The commands run at once, so that a slow spell of the machine falls on all of them."""
    running = [subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) for command in commands]
    ended = [os.wait4(process.pid, 0) for process in running]
    assert not any(status for _, status, _ in ended)
    return [usage.ru_utime + usage.ru_stime for _, _, usage in ended]


def speed(scratch: Path, cache: Path) -> None:
    """Whole processes, which share one core. `find` also writes its sentences."""
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    corpus = repeated(data_folder() / "ewt/train.conllu.xz", 4, scratch / "x4.conllu")
    reading = [sys.executable, "-c", f"import synthlang\nfor _ in synthlang.read({str(corpus)!r}): pass"]
    for path in filters():
        read, found = processor_seconds(reading, [SYNTHLANG, "find", path, corpus, "-q"])
        print(f"{path.stem:30} {found:.2f} s, reading {read:.2f} s: ratio {found / read:.2f}", flush=True)


def spacy(scratch: Path, cache: Path) -> None:
    """Only the matching is timed, and both sides list every match."""
    from dependency_matcher import as_docs, matcher_for

    docs = as_docs(gold("train"))
    for path in filters():
        ours, theirs = Pattern(path), matcher_for(path, docs[0].vocab)
        # Read afresh, so that nothing is left from the last pattern.
        our_time, our_choice = timed(lambda one, pattern=ours: list(pattern.matches(one)), gold("train"))
        their_time, their_choice = timed(theirs, docs)
        assert our_choice == their_choice, path
        print(
            f"{path.stem:30} {sum(our_choice):5} sentences in {our_time:.2f} s, DependencyMatcher "
            f"{their_time:.2f} s: {their_time / our_time:.1f} times as fast",
            flush=True,
        )


def timed(match: Callable[..., list], items: list) -> tuple[float, list[bool]]:
    start = time.process_time()
    chosen = [bool(match(item)) for item in items]
    return time.process_time() - start, chosen


def memory(scratch: Path, cache: Path) -> None:
    for times in (2, 20):
        corpus = repeated(data_folder() / "ewt/train.conllu.xz", times, scratch / "corpus.conllu")
        cost = measure(SYNTHLANG, "find", "passive", corpus, "--invert", "--to", "conllu", "-q", cores=1)
        print(f"EWT train {times} times over: {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    measures = {job.__name__: job for job in (accuracy, speed, spacy, memory)}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("measure", choices=measures)
    options.add_argument("--cache", type=Path, help="a folder that keeps the parses between runs")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measures[given.measure](Path(folder), given.cache or Path(folder))
