"""Train a tiny Stanza pipeline with Stanza's own trainers: toy_stanza.py TREEBANK FOLDER."""

import json
import sys
from pathlib import Path

from stanza.models import lemmatizer, parser, tagger, tokenizer

import synthlang

treebank, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
sentences = [sentence.forms for sentence in synthlang.read(treebank)] * 4
(folder / "text").write_text("\n\n".join(" ".join(words) for words in sentences))
labels = ("0".join("0" * (len(word) - 1) + "1" for word in words)[:-1] + "2" for words in sentences)
(folder / "labels").write_text("\n\n".join(labels))
(folder / "gold.conllu").write_text(Path(treebank).read_text() * 4)
(folder / "mwt.json").write_text("[]")


def train(module, processor, options, files):
    (folder / "en" / processor).mkdir(parents=True, exist_ok=True)
    place = ["--save_dir", str(folder / "en" / processor), "--save_name", "toy.pt", "--shorthand", "en_toy"]
    module.main([*options.split(), *map(str, files), *place, "--device", "cpu"])


texts = [
    "--txt_file",
    folder / "text",
    "--label_file",
    folder / "labels",
    "--mwt_json_file",
    folder / "mwt.json",
]
texts += ["--dev_txt_file", folder / "text", "--dev_label_file", folder / "labels"]
texts += ["--dev_conll_gold", folder / "gold.conllu", "--conll_file", folder / "predicted"]
trees = ["--train_file", treebank, "--eval_file", treebank]
small = "--no_pretrain --no_char --hidden_dim 16 --num_layers 1 --deep_biaff_hidden_dim 16 --word_cutoff 1"
small += " --max_steps 30 --eval_interval 30 --lr 0.02 --lang en"
train(
    tokenizer,
    "tokenize",
    "--lang en --steps 60 --eval_steps 60 --hidden_dim 16 --lr0 0.02 --max_seqlen 100",
    texts,
)
train(tagger, "pos", f"{small} --composite_deep_biaff_hidden_dim 8", trees)
train(lemmatizer, "lemma", "--dict_only", trees)
train(parser, "depparse", f"{small} --no_checkpoint --no_second_optim", trees)

processors = ["tokenize", "pos", "lemma", "depparse"]
english = {name: {"toy": {}} for name in processors}
english |= {"packages": {"default": dict.fromkeys(processors, "toy")}, "lang_name": "English"}
(folder / "resources.json").write_text(json.dumps({"en": english}))
