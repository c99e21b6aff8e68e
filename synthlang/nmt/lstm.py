"""A BiLSTM encoder and an input-feeding decoder with attention (Luong et al. 2015; Bahdanau et al. 2015)."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from synthlang.nmt.model import DecoderState, Model
from synthlang.nmt.settings import Settings
from synthlang.nmt.vocabulary import PAD
from synthlang.training.hardware import to_device
from synthlang.training.layers import Dropout, StackedBiLSTM


class BiLSTM(Model):
    def __init__(self, settings: Settings, source_size: int, target_size: int) -> None:
        super().__init__(settings, source_size, target_size)
        width, layers = settings.width, settings.layers
        self.encoder = StackedBiLSTM(width, layers, settings.dropout)
        self.decoder = nn.ModuleList(
            nn.LSTMCell(width if layer else 2 * width, width) for layer in range(layers)
        )
        self.key = nn.Linear(width, width, bias=False)
        if settings.attention == "mlp":
            self.query, self.energy = nn.Linear(width, width), nn.Linear(width, 1, bias=False)
        self.combine = nn.Linear(2 * width, width, bias=False)
        self.dropout = Dropout(settings.dropout)
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -0.1, 0.1)

    def encode(self, source: Tensor, lengths: Tensor) -> DecoderState:
        # Sorted here, on the host: left to PyTorch, it would copy the order back from the device.
        lengths, order = lengths.sort(descending=True, stable=True)
        order, back = to_device(order, source.device), to_device(order.argsort(), source.device)
        packed, finals = self.encoder(
            pack_padded_sequence(self.embed_source(source[order]), lengths, batch_first=True)
        )
        encoded = pad_packed_sequence(packed, batch_first=True, total_length=source.shape[1])[0][back]
        starts = [final[back] for final in finals]
        return DecoderState(
            [source != PAD, encoded, self.key(encoded)], [torch.zeros_like(starts[0]), *starts]
        )

    def decode(self, previous: Tensor, state: DecoderState) -> Tensor:
        attended, *recurrent = state.cache
        outputs = []
        for embedded in self.embed_target(previous).unbind(1):
            below = torch.cat([embedded, attended], 1)
            for layer, cell in enumerate(self.decoder):
                own = slice(2 * layer, 2 * layer + 2)
                recurrent[own] = cell(self.dropout(below) if layer else below, tuple(recurrent[own]))
                below = recurrent[2 * layer]
            attended = self.dropout(
                self.combine(torch.cat([self._context(below, *state.memory), below], 1)).tanh()
            )
            outputs.append(attended)
        state.cache = [attended, *recurrent]
        return torch.stack(outputs, 1)

    def _context(self, hidden: Tensor, mask: Tensor, encoded: Tensor, keys: Tensor) -> Tensor:
        """hidden: [hypotheses, width], with each sentence's hypotheses together."""
        queries = hidden.view(len(keys), -1, hidden.shape[1])
        if self.settings.attention == "mlp":
            scores = self.energy((self.query(queries)[:, :, None] + keys[:, None]).tanh())[..., 0]
        else:
            scores = queries @ keys.transpose(1, 2)
        context: Tensor = scores.masked_fill(~mask[:, None], -torch.inf).softmax(2) @ encoded
        return context.view(hidden.shape)
