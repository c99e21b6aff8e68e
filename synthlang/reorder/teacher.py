"""The teacher: it puts a bag of words in the source language's order."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from synthlang.reorder.batches import Inputs, Words, encoded, inference_batches, inputs_for
from synthlang.reorder.embeddings.vectors import Vectors
from synthlang.reorder.network.encoders import Block, Transformer, adjacency, order_loss
from synthlang.reorder.network.objectives import OBJECTIVES
from synthlang.reorder.settings import TeacherSettings
from synthlang.training.hardware import device_of
from synthlang.trees.sentence import Sentence

_MAX_PERPLEXITY_WORDS = 20


class Teacher(nn.Module):
    def __init__(self, settings: TeacherSettings, vectors: Vectors) -> None:
        super().__init__()
        self.settings, self.vectors = settings, vectors
        blocks = [Block(settings, heads=1, feed_forward=0) for _ in range(settings.layers)]
        self.encoder = Transformer(settings, vectors.width, blocks, range(settings.layers), absolute=False)
        self.objective = OBJECTIVES[settings.objective](settings.width, settings.dropout)

    def forward(self, inputs: Inputs) -> Tensor:
        states, attentions = self.encoder(inputs)
        attention_loss = order_loss(attentions, adjacency(states.shape[1], states.device))
        return self.objective.loss(self.objective(states)) + self.settings.order_weight * attention_loss

    @torch.no_grad()
    def scores(self, sentences: Sequence[Words]) -> Tensor:
        """For sentences of one length."""
        shown = [words if self.settings.upos else words.untagged() for words in sentences]
        scores: Tensor = self.objective(self.encoder(inputs_for(shown, self.vectors, device_of(self)))[0])
        return scores

    def orders(self, sentences: Sequence[Words]) -> list[list[int]]:
        """For each sentence, its words' indices in the order found."""
        orders: list[list[int]] = [[] for _ in sentences]
        bags = list(map(self._bag, sentences))
        shown = encoded([words.arranged(bag) for words, bag in zip(sentences, bags)], self.vectors)
        for rows in inference_batches(list(map(len, bags))):
            for row, order in zip(rows, self.objective.orders(self.scores([shown[row] for row in rows]))):
                orders[row] = [bags[row][at] for at in order]
        return orders

    def _bag(self, words: Words) -> list[int]:
        return list(range(len(words.forms))) if self.vectors.sees_order else words.bag_order()

    def perplexity(self, sentences: Sequence[Sentence]) -> float | None:
        """Of the sentences' own order. As in the paper, those of over 20 words are left out."""
        if self.vectors.sees_order:
            return None
        shown = encoded([Words.of(sentence, tagged=True) for sentence in sentences], self.vectors)
        short = [words for words in shown if len(words.forms) <= _MAX_PERPLEXITY_WORDS]
        surprisals = [
            self.objective.surprisal(self.scores([short[row] for row in rows])).flatten()
            for rows in inference_batches([len(words.forms) for words in short])
        ]
        return math.exp(float(torch.cat(surprisals).mean())) if short else None

    def counts(self, sentences: Sequence[Sentence]) -> list[list[int]]:
        """For each sentence, 1 and whether its text was restored exactly."""
        shown = [Words.of(sentence, tagged=True) for sentence in sentences]
        return [
            [1, int(words.arranged(order).forms == words.forms)]
            for words, order in zip(shown, self.orders(shown))
        ]
