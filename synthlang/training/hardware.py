"""Devices, precision and processes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from synthlang.errors import SettingError
from synthlang.machine.devices import choose_device


def accelerator_for(device: str) -> Any:
    from accelerate import Accelerator
    from accelerate.state import AcceleratorState

    is_alone = int(os.environ.get("WORLD_SIZE", "1")) == 1
    if not is_alone and device.startswith("cuda:"):
        raise SettingError(
            f"Several processes cannot share the device {device!r}: each takes a card of its own.\n"
            "Leave the device out, and choose the cards with CUDA_VISIBLE_DEVICES."
        )
    chosen = torch.device(choose_device(device))
    if is_alone:
        # Accelerate keeps one state a process, and would hold a later run to an earlier one's device.
        AcceleratorState._reset_state(reset_partial_state=True)
        if chosen.type == "cuda" and chosen.index is not None:
            torch.cuda.set_device(chosen)
    return Accelerator(cpu=chosen.type == "cpu", mixed_precision="no")


@contextmanager
def reduced_precision(device: torch.device) -> Iterator[None]:
    """bf16 on a GPU that has it, and full precision elsewhere."""
    enabled = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    # cuDNN's attention, the default on Hopper cards, builds a plan for each new shape of batch.
    kernels = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
    with sdpa_kernel(kernels), torch.autocast("cuda" if enabled else "cpu", torch.bfloat16, enabled=enabled):
        yield


def to_device(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """From pinned memory the copy does not make the host wait."""
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)


def device_of(model: torch.nn.Module) -> torch.device:
    return next(model.parameters()).device
