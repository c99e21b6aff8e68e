"""What a training run reports. It stands apart from the loop so that it can be imported without PyTorch."""

from collections.abc import Callable

# A line of `metrics.jsonl`.
Metrics = dict[str, float]
Report = Callable[[Metrics], None]
