"""A file of minimal pairs as a task for lm-evaluation-harness."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from synthlang import registry
from synthlang.errors import InputError
from synthlang.families.exporters import Contents, Corpora
from synthlang.files.reading import TextFile
from synthlang.minimal_pairs.reading import MIN_PAIRS, TEXTS, Pair, read_pairs

_COMMAND = "lm_eval --model hf --model_args pretrained=MODEL,dtype=float32 --include_path ."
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


@registry.exporters.register("lm-eval")
def lm_eval(given: Corpora, home: Path) -> Contents:
    """Give a group of tasks, one for each UID.

    As in `lm score`, pairs with a parse of their own are a second group, and too few carried pairs no task.
    """
    name, pairs = TextFile(given.path).name, read_pairs(given.path)
    if with_ids := next((pair for pair in pairs if pair.ids), None):
        cause = "this pair has ids, but the harness takes only text, which need not give the same ids"
        advice = "Score a language over subwords with `synthlang lm score`."
        raise InputError(name, with_ids.line, cause, advice)
    # With the prefix, no name can be that of one of the harness's own tasks.
    group = f"synthlang_{_plain(given.path.name.partition('.')[0]) or 'pairs'}"
    contents = _group(group, [pair for pair in pairs if not pair.own_parse], home)
    contents |= _group(f"{group}__own_parse", [pair for pair in pairs if pair.own_parse], home)
    if not contents:
        raise InputError(name, None, f"no paradigm has the {MIN_PAIRS} carried pairs that a score needs")
    return contents.items()


def _group(group: str, pairs: list[Pair], home: Path) -> dict[str, Iterator[str]]:
    by_uid: dict[str, list[Pair]] = {}
    for pair in pairs:
        by_uid.setdefault(pair.uid, []).append(pair)
    tasks: list[str] = []
    contents: dict[str, Iterator[str]] = {}
    for uid, own in by_uid.items():
        if own[0].carried and len(own) < MIN_PAIRS:
            continue
        task = f"{group}_{_plain(uid)}"
        while task in tasks:
            task += "_"
        tasks.append(task)
        files = {"data_files": {"test": _literal(str((home / f"{task}.jsonl").absolute()))}}
        contents[f"{task}.yaml"] = _yaml({"task": task, "task_alias": uid, "dataset_kwargs": files, **_TASK})
        contents[f"{task}.jsonl"] = (json.dumps(dict(zip(TEXTS, pair.texts or ()))) for pair in own)
    mean = {"metric": "acc", "aggregation": "mean", "weight_by_size": True}
    if tasks:
        contents[f"{group}.yaml"] = _yaml(
            {"group": group, "task": tasks, "aggregate_metric_list": [mean], "metadata": {"version": 1}},
            f"# {_COMMAND} --tasks {group}",
        )
    return contents


def _plain(name: str) -> str:
    return re.sub("[^a-z0-9]+", "_", name.lower()).strip("_")[:80]


def _literal(path: str) -> str:
    """Escape the wildcards in a path, since the harness takes it for a pattern."""
    return re.sub(r"[*?[]", r"[\g<0>]", path)


def _yaml(values: Mapping[str, object], *comments: str) -> Iterator[str]:
    yield from comments
    yield from (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())
