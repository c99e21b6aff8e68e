"""A Transformer with sinusoidal positions, normalised before each sublayer as OpenNMT's is."""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from synthlang.nmt.model import DecoderState, Model
from synthlang.nmt.settings import Settings
from synthlang.nmt.vocabulary import PAD
from synthlang.training.layers import Dropout, sinusoids


class _Sublayer(nn.Module):
    """Normalise and project in; project out and add."""

    def __init__(self, settings: Settings, inner_in: int, inner_out: int) -> None:
        super().__init__()
        self.heads = settings.heads
        self.norm = nn.LayerNorm(settings.width)
        self.into = nn.Linear(settings.width, inner_in)
        self.out = nn.Linear(inner_out, settings.width)
        self.dropout = Dropout(settings.dropout)

    def split(self, values: Tensor, parts: int) -> tuple[Tensor, ...]:
        """[rows, length, parts * width] to `parts` of [rows, heads, length, width / heads]."""
        return tuple(
            part.transpose(1, 2) for part in values.view(*values.shape[:2], parts, self.heads, -1).unbind(2)
        )

    def add(self, states: Tensor, attended: Tensor) -> Tensor:
        update: Tensor = self.dropout(self.out(attended.transpose(1, 2).reshape(states.shape)))
        return states + update


class _SelfAttention(_Sublayer):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, 3 * settings.width, settings.width)

    def forward(self, states: Tensor, mask: Tensor | None, past: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        queries, keys, values = self.split(self.into(self.norm(states)), 3)
        if past:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        attended = scaled_dot_product_attention(
            queries, keys, values, mask, is_causal=mask is None and not past
        )
        return self.add(states, attended), [keys, values]


class _SourceAttention(_Sublayer):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, settings.width, settings.width)
        self.source = nn.Linear(settings.width, 2 * settings.width)

    def remember(self, encoded: Tensor) -> tuple[Tensor, ...]:
        return self.split(self.source(encoded), 2)

    def forward(self, states: Tensor, mask: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        # A sentence's hypotheses are folded into its queries, so its keys need not be copied for each.
        [queries] = self.split(self.into(self.norm(states)).view(len(keys), -1, states.shape[-1]), 1)
        return self.add(states, scaled_dot_product_attention(queries, keys, values, mask))


class _FeedForward(_Sublayer):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, settings.feed_forward, settings.feed_forward)

    def forward(self, states: Tensor) -> Tensor:
        update: Tensor = self.dropout(self.out(self.dropout(self.into(self.norm(states)).relu())))
        return states + update


class _Layer(nn.Module):
    def __init__(self, settings: Settings, reads_source: bool) -> None:
        super().__init__()
        self.attention = _SelfAttention(settings)
        self.source_attention = _SourceAttention(settings) if reads_source else None
        self.feed_forward = _FeedForward(settings)

    def forward(
        self, states: Tensor, mask: Tensor | None, past: list[Tensor], memory: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        states, cache = self.attention(states, mask, past)
        if self.source_attention:
            states = self.source_attention(states, *memory)
        return self.feed_forward(states), cache


class Transformer(Model):
    def __init__(self, settings: Settings, source_size: int, target_size: int) -> None:
        super().__init__(settings, source_size, target_size)
        self.encoder = nn.ModuleList(_Layer(settings, reads_source=False) for _ in range(settings.layers))
        self.decoder = nn.ModuleList(_Layer(settings, reads_source=True) for _ in range(settings.layers))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(settings.width), nn.LayerNorm(settings.width)
        self.dropout = Dropout(settings.dropout)
        for module in self.modules():
            if isinstance(module, nn.Embedding):
                nn.init.normal_(module.weight, std=0.5 * settings.width**-0.5)
            elif isinstance(module, nn.Linear):
                nn.init.zeros_(module.bias)
        if settings.init == "glorot":
            self._start_from_glorot()

    def _start_from_glorot(self) -> None:
        for table in self.tables.parameters():
            nn.init.xavier_uniform_(table)
        for sublayer in (module for module in self.modules() if isinstance(module, _Sublayer)):
            for linear in (module for module in sublayer.children() if isinstance(module, nn.Linear)):
                # Queries, keys and values share a matrix here, but each starts as if it had its own.
                rows = linear.out_features if isinstance(sublayer, _FeedForward) else self.settings.width
                for part in torch.split(linear.weight.detach(), rows):
                    nn.init.xavier_uniform_(part)

    def _placed(self, embedded: Tensor, start: int) -> Tensor:
        _, length, width = embedded.shape
        placed: Tensor = self.dropout(
            embedded * width**0.5 + sinusoids(start, length, width, embedded.device)
        )
        return placed

    def encode(self, source: Tensor, lengths: Tensor) -> DecoderState:
        mask = (source != PAD)[:, None, None]
        states = self._placed(self.embed_source(source), 0)
        for layer in self.encoder:
            states, _ = layer(states, mask, [], [])
        encoded = self.encoder_norm(states)
        readers = (module for module in self.decoder.modules() if isinstance(module, _SourceAttention))
        return DecoderState([mask, *(tensor for reader in readers for tensor in reader.remember(encoded))])

    def decode(self, previous: Tensor, state: DecoderState) -> Tensor:
        states = self._placed(self.embed_target(previous), state.length)
        mask, *memory = state.memory
        cache = []
        for number, layer in enumerate(self.decoder):
            own = slice(2 * number, 2 * number + 2)
            states, keys_and_values = layer(states, None, state.cache[own], [mask, *memory[own]])
            cache += keys_and_values
        state.cache, state.length = cache, state.length + previous.shape[1]
        decoded: Tensor = self.decoder_norm(states)
        return decoded
