"""Scoring beside minicons, and training beside Hugging Face's Trainer.

minicons must be importable, for example through PYTHONPATH. Both sides have the same threads, and take
turns. Time is processor time, without the loading of models or the reading of a corpus. Linux only.
"""

import argparse
import json
import math
import multiprocessing
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import torch
import transformers
from measure import data_folder
from transformers import GPT2LMHeadModel, Trainer

from synthlang import lm
from synthlang.files.reading import read_lines
from synthlang.lm.settings import settings_for
from synthlang.machine.process import take_over_process

WARM_STEPS = 5


def apart(job: Callable[..., float | None], *arguments: object) -> float:
    """In a process of its own, since the command's tuning of memory allocation cannot be undone."""
    context = multiprocessing.get_context("fork")
    result = context.Value("d")
    process = context.Process(target=lambda: setattr(result, "value", job(*arguments) or 0))
    process.start()
    process.join()
    assert process.exitcode == 0
    return result.value


def scoring(options: argparse.Namespace, folder: Path) -> None:
    from minicons.scorer import IncrementalLMScorer

    # Here minicons gains from that tuning too.
    take_over_process()
    lines = list(read_lines(data_folder() / "blimp/pairs.jsonl.xz"))
    # Spread over all the paradigms, in the file's order.
    lines = [lines[number * len(lines) // options.pairs] for number in range(min(options.pairs, len(lines)))]
    (folder / "pairs.jsonl").write_text("\n".join(lines))
    texts = [json.loads(line)[key] for line in lines for key in ("sentence_good", "sentence_bad")]
    ours, theirs = lm.Scorer(options.model, device="cpu"), IncrementalLMScorer(options.model, "cpu")
    times: dict[object, float] = {}
    for _ in range(options.rounds):
        for size in ("ours", *options.batch_sizes):
            start = time.process_time()
            if size == "ours":
                result = lm.score(ours, folder / "pairs.jsonl", lines=True)
            else:
                batches = (texts[at : at + size] for at in range(0, len(texts), size))
                sums = (theirs.sequence_score(batch, torch.sum, bos_token=True) for batch in batches)
                expected = [-float(nats) / math.log(2) for batch in sums for nats in batch]
            times[size] = min(times.get(size, math.inf), time.process_time() - start)
    found = [pair[member]["bits"] for pair in result["by_line"] for member in ("good", "bad")]
    gap = max(abs(a - b) for a, b in zip(found, expected, strict=True))
    print(f"{len(lines):,} pairs: accuracy {result['accuracy']:.1f}, at most {gap:.5f} bits from minicons")
    seconds = times.pop("ours")
    best = min(times.values())
    print("minicons by batch size:", ", ".join(f"{size}: {each:.1f} s" for size, each in times.items()))
    print(f"scoring: {seconds:.1f} s, minicons {best:.1f} s: ratio {best / seconds:.2f}")


def training(options: argparse.Namespace, folder: Path) -> None:
    """Both sides take the same blocks to a step, with fused AdamW and clipping. Muon is shown apart."""
    texts = [
        json.loads(line)["text"]
        for line in islice(read_lines(data_folder() / "stories/stories.jsonl.xz"), 200)
    ]
    (folder / "train.src").write_text("".join(" ".join(text.split()) + "\n" for text in texts))
    (folder / "valid.src").write_text("The end.\n")
    # The loop reports every 25 steps, and the time is taken from the first report to the last.
    steps = 25 + options.steps
    settings = settings_for(
        options.preset, {"max_steps": steps, "valid_every": steps + 1, "matched_by": "tokens"}
    )
    tokens = options.steps * settings.accumulate * settings.batch_size * settings.context

    def ours(optimizer: str) -> float:
        take_over_process()
        times = {}
        lm.train(
            folder, folder / "ours", settings=vars(settings) | {"optimizer": optimizer}, device="cpu",
            restart=True, report=lambda entry: times.update({entry["step"]: time.process_time()}),
        )  # fmt: skip
        return tokens / (times[steps] - times[25])

    def theirs() -> float:
        tokenizer, times = transformers.AutoTokenizer.from_pretrained(folder / "ours"), {}
        ids = torch.tensor(
            [n for line in tokenizer(texts)["input_ids"] for n in (*line, tokenizer.eos_token_id)]
        )
        blocks = [{"input_ids": block, "labels": block} for block in ids.split(settings.context)[:-1]]
        config = transformers.GPT2Config.from_pretrained(
            folder / "ours", activation_function="gelu_new", use_cache=False
        )

        class Clock(transformers.TrainerCallback):
            def on_step_end(self, args, state, control, **others):
                times[state.global_step] = time.process_time()

        arguments = transformers.TrainingArguments(
            str(folder / "theirs"), per_device_train_batch_size=settings.batch_size, use_cpu=True,
            gradient_accumulation_steps=settings.accumulate, max_steps=WARM_STEPS + options.steps,
            learning_rate=settings.learning_rate, warmup_steps=settings.warmup, optim="adamw_torch_fused",
            dataloader_drop_last=True, save_strategy="no", report_to="none", disable_tqdm=True,
        )  # fmt: skip
        trainer = Trainer(GPT2LMHeadModel(config), arguments, train_dataset=blocks)
        trainer.add_callback(Clock())
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()
        return tokens / (times[WARM_STEPS + options.steps] - times[WARM_STEPS])

    rounds = [(apart(ours, "adam"), apart(theirs), apart(ours, "muon")) for _ in range(options.rounds)]
    adam, other, muon = map(max, zip(*rounds))
    for name, speed in (("Adam", adam), ("Muon", muon)):
        print(f"{name}: {speed:,.0f} tokens a second, Trainer {other:,.0f}: ratio {speed / other:.2f}")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--pairs", type=int, default=6700, help="BLiMP pairs to score; 0 skips the scoring")
parser.add_argument("--batch-sizes", type=int, nargs="+", default=[8, 16, 32, 64, 128], help="for minicons")
parser.add_argument("--model", default="distilbert/distilgpt2")
parser.add_argument("--steps", type=int, default=200, help="training steps to time; 0 skips the training")
parser.add_argument("--preset", default="cpu-small")
parser.add_argument("--rounds", type=int, default=1, help="the best of them counts")
options = parser.parse_args()
transformers.logging.set_verbosity_error()
print(f"{torch.get_num_threads()} threads, transformers {transformers.__version__}", flush=True)
with tempfile.TemporaryDirectory() as scratch:
    if options.pairs:
        apart(scoring, options, Path(scratch))
    if options.steps:
        training(options, Path(scratch))
