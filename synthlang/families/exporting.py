"""A build, or any one corpus folder, in the form that another toolkit expects."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from synthlang.errors import InputError, one_of
from synthlang.families.description import SPLITS
from synthlang.families.manifest import NAME, read_manifest, verify
from synthlang.files import unrecorded
from synthlang.files.folders import OutputFolder
from synthlang.files.reading import PathLike, read_lines, require_parallel
from synthlang.trees.realization import json_line

# Everything at which some toolkit starts a new line.
_LINE_BREAKS = re.compile("[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
# A corpus's files, by split and side.
Files = dict[str, dict[str, Path]]

_FAIRSEQ = """#!/bin/sh
# Binarises this folder and trains a Transformer on it. Further arguments go to fairseq-train.
set -e
cd "$(dirname "$0")"
fairseq-preprocess --source-lang src --target-lang tgt {prefixes} --destdir data-bin
fairseq-train data-bin --arch transformer --optimizer adam --adam-betas '(0.9, 0.98)' --lr 5e-4 \\
    --lr-scheduler inverse_sqrt --warmup-updates 4000 --max-tokens 4096 --max-update 100000 \\
    --criterion label_smoothed_cross_entropy --label-smoothing 0.1 --save-dir model "$@"
"""
_EOLE = """# eole build_vocab -config config.yaml -n_sample -1
# eole train -config config.yaml
seed: 1
save_data: {data}
overwrite: true
src_vocab: {src_vocab}
tgt_vocab: {tgt_vocab}
data:
{corpora}
model:
  architecture: transformer
  layers: 3
  hidden_size: 256
  heads: 4
  transformer_ff: 1024
  embeddings: {{word_vec_size: 256, position_encoding_type: SinusoidalInterleaved}}
training:
  model_path: {model}
  # For a GPU, add: world_size: 1, gpu_ranks: [0]
  train_steps: 20000
  valid_steps: 1000
  save_checkpoint_steps: 1000
  batch_type: tokens
  batch_size: 2048
  normalization: tokens
  num_workers: 0
  optim: adam
  adam_beta2: 0.998
  decay_method: noam
  learning_rate: 1.0
  warmup_steps: 1000
  label_smoothing: 0.1
  param_init_method: xavier_uniform
  compute_dtype: fp32
  self_attn_backend: pytorch
"""


def export(directory: PathLike, to: str, output: PathLike | None = None) -> Path:
    """Write every corpus for `eole`, `fairseq` or `huggingface`, and give the folder that holds them."""
    to = one_of("toolkit", to, ("eole", "fairseq", "huggingface"))
    home = Path(directory, "export", to) if output is None else Path(output)
    corpora = {name: _files(Path(directory, name)) for name in _corpus_names(Path(directory))}
    inputs = [path for files in corpora.values() for sides in files.values() for path in sides.values()]
    contents: dict[Path, Iterable[str]] = {}
    for name, files in corpora.items():
        for split, sides in files.items():
            if to == "huggingface":
                contents[Path(name, f"{split}.jsonl")] = _records(sides)
                continue
            if "tgt" not in sides:
                raise InputError(
                    str(Path(directory, name)), None, f"{to} needs a target side, and there is none"
                )
            for side, path in sides.items():
                contents[Path(name, f"{split}.{side}")] = _single_spaced_lines(path)
        if to == "eole":
            contents[Path(name, "config.yaml")] = _eole_config((home / name).absolute(), files).splitlines()
        elif to == "fairseq":
            prefixes = " ".join(f"--{split}pref {split}" for split in files)
            contents[Path(name, "train.sh")] = _FAIRSEQ.format(prefixes=prefixes).splitlines()
    if to == "huggingface":
        contents[Path("README.md")] = _dataset_card(corpora)
    with OutputFolder(home, f"export-{to}", partial(unrecorded.of_export, toolkit=to), inputs) as folder:
        folder.write({path.as_posix(): lines for path, lines in contents.items()})
    return home


def _corpus_names(directory: Path) -> list[str]:
    if not (directory / NAME).exists():
        return ["."]
    if problems := verify(directory, inputs=False):
        raise InputError(
            str(directory), None, f"it no longer matches its manifest ({problems[0]})", "Build it again."
        )
    return list(read_manifest(directory)["corpora"])


def _files(folder: Path) -> Files:
    sides = [side for side in ("src", "tgt") if (folder / f"train.{side}").exists()]
    if "src" not in sides:
        raise InputError(str(folder), None, f"it has neither a {NAME} nor a train.src")
    files = {}
    for split in SPLITS:
        if (folder / f"{split}.src").exists():
            files[split] = {side: folder / f"{split}.{side}" for side in sides}
            require_parallel(*files[split].values())
    return files


def _single_spaced_lines(path: Path) -> Iterator[str]:
    """Eole takes the gap between two spaces for a word, and then refuses its own vocabulary."""
    return (" ".join(line.split()) for line in read_lines(path))


def _records(sides: dict[str, Path]) -> Iterator[str]:
    for lines in zip(*map(read_lines, sides.values()), strict=True):
        texts = [_LINE_BREAKS.sub(" ", line) for line in lines]
        yield json_line({"translation": dict(zip(sides, texts))} if len(texts) > 1 else {"text": texts[0]})


def _eole_config(folder: Path, files: Files) -> str:
    def quoted(name: str) -> str:
        # A JSON string is a YAML string, whatever the path holds.
        return json_line(str(folder / name))

    corpora = [
        f"  {name}: {{path_src: {quoted(f'{split}.src')}, path_tgt: {quoted(f'{split}.tgt')}}}"
        for name, split in (("corpus_1", "train"), ("valid", "valid"))
        if split in files
    ]
    places = {name: quoted(name) for name in ("data", "src_vocab", "tgt_vocab", "model")}
    return _EOLE.format(corpora="\n".join(corpora), **places)


def _dataset_card(corpora: dict[str, Files]) -> list[str]:
    configs = [
        {
            "config_name": "default" if name == "." else name.replace("/", "_"),
            "data_files": [
                {
                    "split": split.replace("valid", "validation"),
                    "path": Path(name, f"{split}.jsonl").as_posix(),
                }
                for split in files
            ],
            **({"default": True} if number == 0 else {}),
        }
        for number, (name, files) in enumerate(corpora.items())
    ]
    return [
        "---",
        "configs:",
        *(f"- {json.dumps(config)}" for config in configs),
        "---",
        "",
        "Made with synthlang.",
    ]
