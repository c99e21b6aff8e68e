"""Text and a configuration for Eole."""

from collections.abc import Collection
from pathlib import Path

from synthlang import registry
from synthlang.families.exporters import Contents, Corpora, parallel_text
from synthlang.realization.tree import json_line

_EOLE = """# eole build_vocab -config config.yaml -n_sample -1
# eole train -config config.yaml
seed: 1
save_data: {data}
overwrite: true
src_vocab: {src_vocab}
tgt_vocab: {tgt_vocab}
data:
{corpora}
model:
  architecture: transformer
  layers: 3
  hidden_size: 256
  heads: 4
  transformer_ff: 1024
  embeddings: {{word_vec_size: 256, position_encoding_type: SinusoidalInterleaved}}
training:
  model_path: {model}
  # For a GPU, add: world_size: 1, gpu_ranks: [0]
  train_steps: 20000
  valid_steps: 1000
  save_checkpoint_steps: 1000
  batch_type: tokens
  batch_size: 2048
  normalization: tokens
  num_workers: 0
  optim: adam
  adam_beta2: 0.998
  decay_method: noam
  learning_rate: 1.0
  warmup_steps: 1000
  label_smoothing: 0.1
  param_init_method: xavier_uniform
  compute_dtype: fp32
  self_attn_backend: pytorch
"""


@registry.exporters.register("eole")
def eole(corpora: Corpora, home: Path) -> Contents:
    yield from parallel_text(corpora)
    for name, files in corpora.items():
        yield f"{name}/config.yaml", _config((home / name).absolute(), files).splitlines()


def _config(folder: Path, files: Collection[str]) -> str:
    def quoted(name: str) -> str:
        # A JSON string is a YAML string, whatever the path holds.
        return json_line(str(folder / name))

    corpora = [
        f"  {name}: {{path_src: {quoted(f'{split}.src')}, path_tgt: {quoted(f'{split}.tgt')}}}"
        for name, split in (("corpus_1", "train"), ("valid", "valid"))
        if split in files
    ]
    places = {name: quoted(name) for name in ("data", "src_vocab", "tgt_vocab", "model")}
    return _EOLE.format(corpora="\n".join(corpora), **places)
