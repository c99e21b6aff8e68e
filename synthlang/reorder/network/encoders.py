"""Encoders, from the order-blind to the order-bound. States are [sentences, words + 2, width]."""

import torch
from torch import Tensor, nn

from synthlang.reorder.batches import END, NO_TAG, OCCURRENCES, TAG_IDS, Inputs
from synthlang.reorder.network.bert import WordsInContext
from synthlang.reorder.settings import EncoderSettings, Settings
from synthlang.training.layers import Dropout, in_full_precision, sinusoids


def distances(length: int, most: int, device: torch.device) -> Tensor:
    """[length, length], with no direction."""
    places = torch.arange(length, device=device)
    return (places[:, None] - places).abs().clamp(max=most)


def adjacency(length: int, device: torch.device) -> Tensor:
    """Half of the paper's matrix M: where a reordering block should attend, given the true order."""
    return (distances(length, 2, device) == 1) / 2


def order_loss(attentions: list[Tensor], wanted: Tensor) -> Tensor | int:
    return sum((attention.float() - wanted).square().sum() for attention in attentions)


class Embedding(nn.Module):
    """The sum of three projections, which is one projection of the three side by side."""

    def __init__(self, settings: EncoderSettings, vector_width: int, width: int) -> None:
        super().__init__()
        self.settings = settings
        self.words = nn.Linear(vector_width, width, bias=False)
        self.tags = nn.Embedding(len(TAG_IDS) + 3, width)
        self.occurrences = nn.Embedding(OCCURRENCES, width)
        nn.init.normal_(self.occurrences.weight, std=0.3)
        self.dropout = Dropout(settings.dropout)

    def forward(self, inputs: Inputs, vectors: Tensor) -> Tensor:
        words, tags = (
            self.words(self.dropout(nn.functional.rms_norm(vectors, vectors.shape[-1:]))),
            inputs.tags,
        )
        if self.training:
            words = words * (torch.rand_like(words[..., :1]) >= self.settings.word_dropout)
            hidden = torch.rand(tags.shape, device=tags.device) < self.settings.tag_dropout
            tags = tags.masked_fill(hidden & (tags > END), NO_TAG)
        embedded: Tensor = nn.functional.pad(words, (0, 0, 1, 1)) + self.tags(tags)
        return embedded + self.occurrences.forward(inputs.occurrences)


class Block(nn.Module):
    """Self-attention that also gives its weights. `max_distance` adds undirected relative positions."""

    def __init__(
        self, settings: EncoderSettings, heads: int, feed_forward: int, max_distance: int = 0
    ) -> None:
        super().__init__()
        width, self.heads, self.max_distance = settings.width, heads, max_distance
        self.into = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.out = nn.Sequential(nn.Linear(width, width), Dropout(settings.dropout))
        self.feed_forward = None
        if feed_forward:
            self.feed_forward = nn.Sequential(
                nn.LayerNorm(width),
                nn.Linear(width, feed_forward),
                nn.ReLU(),
                nn.Linear(feed_forward, width),
                Dropout(settings.dropout),
            )
        if max_distance:
            self.keys, self.values = (
                nn.Parameter(torch.randn(max_distance + 1, width // heads)) for _ in "kv"
            )
            # Heads start out from near-sighted to far-sighted, which short runs have no time to discover.
            slopes = 4.0 ** -torch.linspace(0, 2, heads)
            self.nearness = nn.Parameter(-slopes[:, None, None] * (torch.arange(max_distance + 1) - 1).abs())

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        rows, length, _ = states.shape
        queries, keys, values = self.into(states).view(rows, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        queries = queries * queries.shape[-1] ** -0.5
        scores = queries @ keys.mT
        if self.max_distance:
            apart = distances(length, self.max_distance, states.device).expand(scores.shape)
            by_distance = queries @ self.keys.T + self.nearness
            scores = scores + by_distance.gather(3, apart)
        weights = scores.softmax(3)
        attended = weights @ values
        if self.max_distance:
            attended = (
                attended + weights.new_zeros(by_distance.shape).scatter_add(3, apart, weights) @ self.values
            )
        states = states + self.out(attended.transpose(1, 2).reshape(states.shape))
        return states + self.feed_forward(states) if self.feed_forward else states, weights[:, 0]


class Transformer(nn.Module):
    """`reordering` names the blocks whose attention is taught to find each word's neighbours."""

    def __init__(
        self,
        settings: EncoderSettings,
        vector_width: int,
        blocks: list[Block],
        reordering: range,
        absolute: bool,
    ) -> None:
        super().__init__()
        self.width, self.reordering, self.absolute = settings.width, reordering, absolute
        self.embedding = Embedding(settings, vector_width, settings.width)
        self.blocks = nn.ModuleList(blocks)
        self.norm = nn.LayerNorm(settings.width)

    def forward(self, inputs: Inputs) -> tuple[Tensor, list[Tensor]]:
        states, attentions = self.embedding(inputs, inputs.vectors), []
        if self.absolute:
            states = states + sinusoids(0, states.shape[1], self.width, states.device)
        for number, block in enumerate(self.blocks):
            states, attention = block(states)
            if number in self.reordering:
                attentions.append(attention)
        return self.norm(states), attentions


class Recurrent(nn.Module):
    def __init__(self, settings: Settings, vector_width: int) -> None:
        super().__init__()
        width, self.width = settings.width, 2 * settings.width
        self.embedding = Embedding(settings, vector_width, width)
        self.layers = nn.ModuleList(
            nn.LSTM(self.width if number else width, width, batch_first=True, bidirectional=True)
            for number in range(settings.layers)
        )
        self.dropout = Dropout(settings.dropout)

    def forward(self, inputs: Inputs) -> tuple[Tensor, list[Tensor]]:
        states = self.embedding(inputs, inputs.vectors)
        for layer in self.layers:
            states = self.dropout(in_full_precision(layer, states)[0])
        return states, []


class FineTuned(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.words = WordsInContext(settings.bert, settings.bert_layer)
        self.width = self.words.width
        self.embedding = Embedding(settings, self.width, self.width)

    def forward(self, inputs: Inputs) -> tuple[Tensor, list[Tensor]]:
        return self.embedding(inputs, self.words(inputs.forms)), []


def encoder_for(settings: Settings, vector_width: int) -> Transformer | Recurrent | FineTuned:
    if settings.model == "mbert":
        return FineTuned(settings)
    if settings.model == "rnn":
        return Recurrent(settings, vector_width)
    reordering = settings.reordering_layers()
    max_distance = settings.max_distance if settings.model in ("rel", "reord") else 0
    blocks = [
        Block(settings, 1 if number in reordering else settings.heads, settings.feed_forward, max_distance)
        for number in range(settings.layers)
    ]
    return Transformer(settings, vector_width, blocks, reordering, absolute=settings.model == "abs")
