"""What the two architectures have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from synthlang.nmt.data import Batch
from synthlang.nmt.settings import Settings
from synthlang.training.loss import output_loss


@dataclass
class DecoderState:
    """`memory` has a row a sentence, shared by its hypotheses. `cache` has a row a hypothesis."""

    memory: list[Tensor]
    cache: list[Tensor] = field(default_factory=list)
    length: int = 0

    def keep(self, hypotheses: Tensor, sentences: Tensor | None = None) -> None:
        self.cache = [tensor.index_select(0, hypotheses) for tensor in self.cache]
        if sentences is not None:
            self.memory = [tensor.index_select(0, sentences) for tensor in self.memory]


class Model(nn.Module, ABC):
    def __init__(self, settings: Settings, source_size: int, target_size: int) -> None:
        super().__init__()
        self.settings = settings
        # Tied tables are one module under one name, so that they are saved once.
        sizes = [target_size] if settings.tied else [source_size, target_size, target_size]
        self.tables = nn.ModuleList(nn.Embedding(size, settings.width) for size in sizes)

    def embed_source(self, tokens: Tensor) -> Tensor:
        return self._with_words_dropped(self.tables[0](tokens))

    def embed_target(self, tokens: Tensor) -> Tensor:
        return self._with_words_dropped(self.tables[len(self.tables) // 2](tokens))

    def _with_words_dropped(self, embedded: Tensor) -> Tensor:
        if not (self.training and self.settings.word_dropout):
            return embedded
        return embedded * (torch.rand_like(embedded[..., :1]) >= self.settings.word_dropout)

    @property
    def output_weight(self) -> Tensor:
        weight = self.tables[-1].weight
        assert isinstance(weight, Tensor)
        return weight

    @abstractmethod
    def encode(self, source: Tensor, lengths: Tensor) -> DecoderState:
        """source: [sentences, length]; lengths: [sentences], on the host."""

    @abstractmethod
    def decode(self, previous: Tensor, state: DecoderState) -> Tensor:
        """[hypotheses, steps] to [hypotheses, steps, width]: a whole target, or its next steps."""

    def hidden(self, batch: Batch) -> Tensor:
        """[tokens, width], without padding."""
        state = self.encode(batch.source, torch.from_numpy(batch.source_lengths))
        decoded = self.decode(batch.previous, state)
        return decoded.flatten(0, 1).index_select(0, batch.real)

    def forward(self, batch: Batch) -> Tensor:
        return output_loss(
            self.hidden(batch), self.output_weight, batch.wanted, self.settings.label_smoothing
        )
