"""Scores on gold treebanks, and how they follow the distance from the source language."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from statistics import StatisticsError, correlation, mean
from typing import Any, TypedDict

from synthlang.audit.measures import order_distance, statistics
from synthlang.errors import SettingError
from synthlang.files.reading import PathLike
from synthlang.reorder.embeddings.vectors import Embeddings
from synthlang.reorder.inputs import as_list, read_labelled, read_usable
from synthlang.reorder.loading import Loaded, load, require_bag
from synthlang.reorder.network.model import METRICS, percentages
from synthlang.reorder.teacher import Teacher
from synthlang.scores.bootstrap import SAMPLES, paired_bootstrap
from synthlang.trees.sentence import Sentence

DISTANCES = ("perplexity", "order_distance")


class Evaluation(TypedDict):
    task: str
    files: dict[str, dict[str, Any]]
    mean: dict[str, float]
    correlations: dict[str, float]


def evaluate(
    folder: PathLike,
    files: PathLike | Sequence[PathLike],
    *,
    compare: PathLike | None = None,
    teacher: PathLike | None = None,
    embeddings: Embeddings | None = None,
    vector_cache: PathLike | None = None,
    device: str = "auto",
    seed: int = 0,
) -> Evaluation:
    """Score a parser, a tagger or a teacher on gold files.

    Args:
        folder: The model folder.
        files: One or more gold files.
        compare: The folder of a second model for the same task, to test against by paired bootstrap.
        teacher: The folder of a teacher, which adds each file's order perplexity.
        embeddings: Word vectors in place of those that the model was trained with, such as the aligned `.vec`
            file of the target language.
        vector_cache: A folder in which the vectors of `embeddings="mbert"` are kept for later calls.
        device: Where the model runs, such as `cpu`, `cuda`, `cuda:1` or `mps`. `auto` takes a GPU if there is
            one.
        seed: The number that decides the bootstrap samples.

    Returns:
        A dict with the `task`, the scores from 0 to 100 of each of the `files`, and their `mean`. For three
        files or more, `correlations` says how the main score follows order perplexity and order distance.
    """
    for named in filter(None, (folder, compare, teacher)):
        require_bag(named)
    loaded = load(folder, None, embeddings, device, vector_cache)
    rival = load(compare, None, embeddings, device, vector_cache) if compare else None
    if rival and rival.task != loaded.task:
        raise SettingError(f"Cannot compare a model for {loaded.task!r} with one for {rival.task!r}.")
    judge = load(teacher, "teacher", embeddings, device, vector_cache) if teacher else loaded
    evaluation = Evaluation(task=loaded.task, files={}, mean={}, correlations={})
    rows = evaluation["files"]
    for path in as_list(files):
        sentences = read_gold(path, loaded.task)
        for model in filter(None, (loaded, rival, judge)):
            model.require_own_language(sentences, path)
        counts = loaded.counts(sentences)
        rows[str(path)] = scores_of(loaded, sentences, counts, judge.teacher)
        if rival:
            theirs = rival.counts(sentences)
            rows[str(path)]["comparison"] = paired_bootstrap(
                counts, theirs, partial(main_score, loaded.task), SAMPLES, seed
            )
    evaluation["mean"] = {name: mean(row[name] for row in rows.values()) for name in METRICS[loaded.task]}
    evaluation["correlations"] = correlations(list(rows.values()), next(iter(METRICS[loaded.task])))
    return evaluation


def read_gold(path: PathLike, task: str) -> list[Sentence]:
    return read_usable(path) if task == "order" else read_labelled(path, task)


def scores_of(
    loaded: Loaded, sentences: list[Sentence], counts: list[list[int]], judge: Teacher | None
) -> dict[str, float | None]:
    """One file's scores, and how far its order is from the source's. The `judge` gives its perplexity."""
    row: dict[str, float | None] = {"sentences": len(sentences), **percentages(counts, loaded.task)}
    if "source" in loaded.config:
        row["order_distance"] = order_distance(loaded.config["source"], statistics(sentences))
    if judge:
        row["perplexity"] = judge.perplexity(sentences)
    return row


def main_score(task: str, totals: list[float]) -> float:
    """The task's main metric, from the sums of the sentences' counts."""
    return next(iter(percentages([totals], task).values()))


def correlations(rows: Sequence[Mapping[str, Any]], metric: str) -> dict[str, float]:
    """Pearson's, over three files or more. It is negative if scores fall with distance."""
    found = {}
    for distance in DISTANCES:
        points = [(row[distance], row[metric]) for row in rows if row.get(distance) is not None]
        if len(points) >= 3:
            with suppress(StatisticsError):
                found[distance] = correlation(*zip(*points))
    return found
