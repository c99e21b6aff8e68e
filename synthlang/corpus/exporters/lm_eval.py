"""A file of minimal pairs as a task for lm-evaluation-harness."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from synthlang.corpus.pair_files import Pair, pairs_in
from synthlang.corpus.records import lines_of
from synthlang.errors import InputError
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike, TextFile

_TASK = {
    "dataset_path": "json",
    "test_split": "test",
    "output_type": "multiple_choice",
    "doc_to_text": "",
    # By default the harness puts a space before each sentence, which changes its first token.
    "target_delimiter": "",
    # It gives a tie to the first choice, and a tie must not count as right.
    "doc_to_choice": "{{[sentence_bad, sentence_good]}}",
    "doc_to_target": 1,
    "num_fewshot": 0,
    "metric_list": [{"metric": "acc", "aggregation": "mean", "higher_is_better": True}],
    "metadata": {"version": 1},
}


def export_pairs(path: PathLike, output: PathLike) -> Path:
    """Write a group of tasks, one for each UID, and give the folder that holds them."""
    name, home = TextFile(path).name, Path(output)
    by_uid: dict[str, list[Pair]] = {}
    for pair in pairs_in(lines_of(path), name):
        if pair.ids:
            cause = "this pair has ids, but the harness takes only text, which need not give the same ids"
            raise InputError(
                name, pair.line, cause, "Score a language over subwords with `synthlang lm score`."
            )
        by_uid.setdefault(pair.uid, []).append(pair)
    # With the prefix, no name can be that of one of the harness's own tasks.
    group = f"synthlang_{_plain(Path(path).name.partition('.')[0]) or 'pairs'}"
    tasks: dict[str, str] = {}
    contents: dict[str, Iterator[str]] = {}
    for uid, pairs in by_uid.items():
        task = f"{group}_{_plain(uid)}"
        while task in tasks:
            task += "_"
        tasks[task] = uid
        files = {"data_files": {"test": _literal(str((home / f"{task}.jsonl").absolute()))}}
        contents[f"{task}.yaml"] = _yaml({"task": task, "task_alias": uid, "dataset_kwargs": files, **_TASK})
        contents[f"{task}.jsonl"] = (
            json.dumps(dict(zip(("sentence_good", "sentence_bad"), pair.texts or ()))) for pair in pairs
        )
    mean = {"metric": "acc", "aggregation": "mean", "weight_by_size": True}
    contents[f"{group}.yaml"] = _yaml(
        {"group": group, "task": list(tasks), "aggregate_metric_list": [mean], "metadata": {"version": 1}},
        f"# lm_eval --model hf --model_args pretrained=MODEL,dtype=float32 --include_path . --tasks {group}",
    )
    with OutputFolder(home, "export-lm-eval", lambda folder: (), [path]) as folder:
        folder.write(contents)
    return home


def _plain(name: str) -> str:
    return re.sub("[^a-z0-9]+", "_", name.lower()).strip("_")[:80]


def _literal(path: str) -> str:
    """The harness takes a path for a pattern."""
    return re.sub(r"[*?[]", r"[\g<0>]", path)


def _yaml(values: Mapping[str, object], *comments: str) -> Iterator[str]:
    yield from comments
    yield from (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())
