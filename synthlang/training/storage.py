"""Weights and checkpoints as safetensors, so that loading one never runs code."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from synthlang.errors import InputError
from synthlang.files.folders import OutputFolder
from synthlang.files.json_files import read_json
from synthlang.files.writing import Outputs
from synthlang.reads import note_read

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
CHECKPOINT = "checkpoint.safetensors"
METRICS = "metrics.jsonl"


class Format(NamedTuple):
    """A kind of model folder, and its newest version."""

    name: str
    version: int


def model_files(folder: Path) -> OutputFolder:
    """A hold on a model's folder, which knows the files that training wrote there."""
    return OutputFolder(folder, "train")


def read_config(folder: Path, kind: Format) -> dict[str, Any]:
    if not (folder / CONFIG).is_file():
        raise InputError(str(folder), None, f"it has no {CONFIG}, so it is not a model folder")
    return read_json(folder / CONFIG, *kind)


def write_tensors(path: Path, tensors: Mapping[str, torch.Tensor], notes: object) -> None:
    on_host = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with Outputs(is_state=True) as outputs:
        outputs.open(path).write(save(on_host, {"synthlang": json.dumps(notes)}))


def read_tensors(path: Path) -> tuple[dict[str, torch.Tensor], Any]:
    note_read(path)
    try:
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            return tensors, json.loads((file.metadata() or {}).get("synthlang", "null"))
    except FileNotFoundError:
        raise InputError(
            str(path), None, "it does not exist", "Has training reached its first validation?"
        ) from None
    except (SafetensorError, OSError) as error:
        raise InputError(str(path), None, f"it is damaged ({error})") from None


def load_weights(model: torch.nn.Module, path: Path) -> None:
    try:
        model.load_state_dict(read_tensors(path)[0])
    except RuntimeError:
        raise InputError(
            str(path), None, f"its weights do not fit the model that {CONFIG} describes"
        ) from None


def write_checkpoint(
    path: Path, model: torch.nn.Module, optimizer: torch.optim.Optimizer, notes: object
) -> None:
    """One file, so that weights, optimiser and position can never be from different steps."""
    tensors = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in state.items() if value is not None}
    write_tensors(path, tensors, notes)


def read_checkpoint(path: Path, model: torch.nn.Module, optimizer: torch.optim.Optimizer) -> Any:
    tensors, notes = read_tensors(path)
    owners: dict[str, dict[str, torch.Tensor]] = {}
    for key, tensor in tensors.items():
        owner, _, name = key.partition("/")
        # The optimiser would keep the file mapped, and Windows could then not replace it.
        owners.setdefault(owner, {})[name] = tensor.clone()
    model.load_state_dict(owners.pop("model"))
    state = {int(number): values for number, values in owners.items()}
    optimizer.load_state_dict({"state": state, "param_groups": optimizer.state_dict()["param_groups"]})
    return notes
