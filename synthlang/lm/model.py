"""Hugging Face's GPT-2, made ready for our loop. Its weights keep their names and shapes."""

from typing import Any

import torch
from torch import Tensor, nn

from synthlang.lm.loading import FUSED_GELU
from synthlang.lm.settings import Settings
from synthlang.lm.vocabulary import Vocabulary
from synthlang.training.layers import Dropout
from synthlang.training.loss import output_loss


def gpt2_config(
    settings: Settings, vocabulary: Vocabulary, context: int
) -> dict[str, str | float | list[str]]:
    return {
        "model_type": "gpt2",
        "architectures": ["GPT2LMHeadModel"],
        "vocab_size": vocabulary.size,
        "bos_token_id": vocabulary.end,
        "eos_token_id": vocabulary.end,
        "n_layer": settings.layers,
        "n_embd": settings.width,
        "n_head": settings.heads,
        "n_positions": context,
        "activation_function": FUSED_GELU,
        "scale_attn_by_inverse_layer_idx": settings.scale_by_layer,
        "tie_word_embeddings": True,
        **dict.fromkeys(("embd_pdrop", "attn_pdrop", "resid_pdrop"), settings.dropout),
    }


class _Transposed(nn.Linear):
    """GPT-2's layer, whose weight is [inputs, outputs], as a class that Muon knows."""

    def __init__(self, layer: Any) -> None:
        inputs, outputs = layer.weight.shape
        super().__init__(inputs, outputs, device="meta")
        self.weight, self.bias = layer.weight, layer.bias

    def forward(self, values: Tensor) -> Tensor:
        return nn.functional.linear(values, self.weight.T, self.bias)


class Gpt2(nn.Module):
    def __init__(self, settings: Settings, vocabulary: Vocabulary, context: int) -> None:
        from transformers import GPT2Config, GPT2Model

        super().__init__()
        config = GPT2Config.from_dict(gpt2_config(settings, vocabulary, settings.context))
        self.transformer: Any = GPT2Model(config)
        if more := context - settings.context:
            # These come last, so that the variants of one seed start from the same weights.
            rows = torch.randn(more, settings.width) * config.initializer_range
            rows = torch.cat([self.transformer.wpe.weight.detach(), rows])
            self.transformer.wpe = nn.Embedding(context, settings.width, _weight=rows)
            config.n_positions = context
        self.transformer.drop = Dropout(settings.dropout)
        for block in self.transformer.h:
            block.attn.c_attn = _Transposed(block.attn.c_attn)
            block.attn.c_proj = _Transposed(block.attn.c_proj)
            block.mlp.c_fc = _Transposed(block.mlp.c_fc)
            block.mlp.c_proj = _Transposed(block.mlp.c_proj)
            block.attn.resid_dropout = block.mlp.dropout = Dropout(settings.dropout)
        if not settings.positions:
            # A table of zeros adds nothing, and the saved model is still a plain GPT-2.
            nn.init.zeros_(self.transformer.wpe.weight).requires_grad_(False)

    @property
    def output_weight(self) -> Tensor:
        weight: Tensor = self.transformer.wte.weight
        return weight

    def forward(self, batch: tuple[Tensor, Tensor]) -> Tensor:
        """The summed loss, in nats, of the ids that are read and wanted, as `Blocks.ids` gives them."""
        read, wanted = batch
        hidden = self.transformer(input_ids=read, use_cache=False).last_hidden_state
        return output_loss(hidden.flatten(0, 1)[: len(wanted)], self.output_weight, wanted, 0.0)
