"""A parser or tagger: an encoder, a classifier, and what it is shown."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from synthlang.reorder.batches import Inputs, Words, encoded, gold_labels, inference_batches, inputs_for
from synthlang.reorder.embeddings.vectors import Vectors
from synthlang.reorder.network.classifiers import Parser, Prediction, Tagger
from synthlang.reorder.network.encoders import adjacency, encoder_for, order_loss
from synthlang.reorder.settings import BAG_MODELS, Settings
from synthlang.reorder.teacher import Teacher
from synthlang.training.hardware import device_of
from synthlang.trees.sentence import Sentence

# Each metric, as the columns of `counts` that are its numerator and its denominator.
METRICS = {
    "dep": {"las": (2, 0), "uas": (1, 0), "las_with_punctuation": (5, 3), "uas_with_punctuation": (4, 3)},
    "upos": {"accuracy": (1, 0)},
    "morph": {"exact": (1, 0)},
    "order": {"exact": (1, 0)},
}


class Batch(NamedTuple):
    """heads, labels: [sentences, words]. `neighbours` is a teacher's, where there is one."""

    inputs: Inputs
    heads: Tensor
    labels: Tensor
    neighbours: Tensor | None


class Model(nn.Module):
    def __init__(self, settings: Settings, vectors: Vectors | None, labels: list[str]) -> None:
        super().__init__()
        self.settings, self.vectors = settings, vectors
        self.encoder = encoder_for(settings, vectors.width if vectors else 0)
        self.classifier = (Parser if settings.task == "dep" else Tagger)(settings, self.encoder.width, labels)

    def forward(self, batch: Batch) -> Tensor:
        states, attentions = self.encoder(batch.inputs)
        wanted = adjacency(states.shape[1], states.device) if batch.neighbours is None else batch.neighbours
        loss: Tensor = self.classifier(states, batch.heads, batch.labels)
        return loss + self.settings.order_weight * order_loss(attentions, wanted)

    @torch.no_grad()
    def predict(self, sentences: Sequence[Sentence], teacher: Teacher | None = None) -> list[Prediction]:
        """With a `teacher`, this is the pipeline: it orders the words first."""
        shown = [Words.of(sentence, self.settings.upos) for sentence in sentences]
        if teacher:
            orders = teacher.orders(shown)
        elif self.settings.model in BAG_MODELS and self.vectors and not self.vectors.sees_order:
            orders = [words.bag_order() for words in shown]
        else:
            orders = [list(range(len(sentence))) for sentence in sentences]
        shown = encoded([words.arranged(order) for words, order in zip(shown, orders)], self.vectors)
        found: dict[int, Prediction] = {}
        for rows in inference_batches(list(map(len, sentences))):
            inputs = inputs_for([shown[row] for row in rows], self.vectors, device_of(self))
            found.update(zip(rows, self.classifier.predict(self.encoder(inputs)[0])))
        return [found[row].restored(order) for row, order in enumerate(orders)]

    def counts(self, sentences: Sequence[Sentence], teacher: Teacher | None = None) -> list[list[int]]:
        """A row for each sentence, as `METRICS` reads it."""
        task = self.settings.task
        return [
            _counts(gold, found, task) for gold, found in zip(sentences, self.predict(sentences, teacher))
        ]


def _counts(gold: Sentence, found: Prediction, task: str) -> list[int]:
    labelled = [ours == theirs for ours, theirs in zip(found.labels, gold_labels(gold, task))]
    if found.heads is None:
        return [len(gold), sum(labelled)]
    attached = [head == parent + 1 for head, parent in zip(found.heads, gold.parents)]
    scored = [word for word, tag in enumerate(gold.upos) if tag not in ("PUNCT", "SYM")]
    return [
        count
        for words in (scored, range(len(gold)))
        for count in (
            len(words),
            sum(attached[w] for w in words),
            sum(attached[w] and labelled[w] for w in words),
        )
    ]


def percentages(counts: Sequence[Sequence[float]], task: str) -> dict[str, float]:
    """The task's main metric comes first."""
    totals = [sum(column) for column in zip(*counts)]
    return {name: 100 * totals[part] / max(1, totals[whole]) for name, (part, whole) in METRICS[task].items()}
