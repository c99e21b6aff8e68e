"""JSON Lines and a dataset card for the `datasets` library."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from synthlang import registry
from synthlang.corpus.records import lines_of
from synthlang.corpus.records.json_lines import Number, dumped
from synthlang.families.exporters import Contents, Corpora
from synthlang.realization.tree import json_line

# Everything at which some toolkit starts a new line.
_LINE_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


@registry.exporters.register("huggingface")
def huggingface(corpora: Corpora, home: Path) -> Contents:
    card = ["---", "configs:"]
    for number, (name, files) in enumerate(corpora.items()):
        paths = {split: Path(name, f"{split}.jsonl").as_posix() for split in files}
        for split, sides in files.items():
            lines = lines_of(files.records[split]) if files.records else _records(sides)
            yield paths[split], map(_with_ids, lines, lines_of(files.ids[split])) if files.ids else lines
        # They lack the records' other fields, and so cannot be splits of the same configuration.
        for stem, sides in files.selections.items():
            lines = _records({side: path for side, path in sides.items() if side != "ids"})
            yield (
                f"{name}/{stem}.jsonl",
                map(_with_ids, lines, lines_of(sides["ids"])) if "ids" in sides else lines,
            )
        listed = [{"split": split.replace("valid", "validation"), "path": paths[split]} for split in files]
        config = {"config_name": _config_name(name), "data_files": listed}
        card.append(f"- {json.dumps(config | ({} if number else {'default': True}))}")
    yield "README.md", [*card, "---", "", *_signatures(corpora), "Made with synthlang."]


def _with_ids(line: str, ids: str) -> str:
    """Add the ids to a record, since text over subwords does not always encode to the ids that made it."""
    record = json.loads(line, parse_float=Number)
    return dumped(record | {"input_ids": list(map(int, ids.split()))})


def _config_name(folder: str) -> str:
    return "default" if folder == "." else folder.replace("/", "_")


def _signatures(corpora: Corpora) -> list[str]:
    """Give the card's list of signatures. In a table, their bars would end the cells."""
    items = [
        f"- `{_config_name(name)}`: `{each.signature}`" for name, each in corpora.items() if each.signature
    ]
    return ["Each configuration has the signature of its language:", "", *items, ""] if items else []


def _records(sides: Mapping[str, Path]) -> Iterator[str]:
    for lines in zip(*map(lines_of, sides.values()), strict=True):
        texts = [_LINE_BREAKS.sub(" ", line) for line in lines]
        yield json_line({"translation": dict(zip(sides, texts))} if len(texts) > 1 else {"text": texts[0]})
