"""Which PyTorch device to use."""

import torch

from synthlang.errors import SettingError


def choose_device(name: str) -> str:
    """`auto` is CUDA where there is one, else the CPU. Any other name is checked by using it."""
    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.zeros(1, device=name)
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0][:120]
        raise SettingError(f"Cannot use the device {name!r} ({cause}). Try 'auto' or 'cpu'.") from None
    return name
