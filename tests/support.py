"""Builders and runners that the tests share."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner
from hypothesis import strategies as st

import synthlang
from synthlang.cli import cli
from synthlang.files.bundled import LANGUAGES
from synthlang.trees.convert import as_sentence

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "examples" / "sample.conllu"
BIN = Path(sys.executable).parent
COMMAND = [sys.executable, "-m", "synthlang"]
ORDERS = ["SVO", "SOV", "VSO", "VOS", "OSV", "OVS"]
# The others would download GPT-2's tokenizer.
OVER_WORDS = [name for name in LANGUAGES.names() if not name.startswith("kallini-")]
ENVIRONMENT = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


def conllu(words):
    """CoNLL-U from `form[=lemma]/TAG/head/deprel[/feats]` items."""
    rows = []
    for number, item in enumerate(words.split(), 1):
        word, tag, head, deprel, *feats = item.split("/")
        form, _, lemma = word.partition("=")
        cells = [number, form, lemma or form.lower(), tag, "_", "".join(feats) or "_", head, deprel, "_", "_"]
        rows.append("\t".join(map(str, cells)) + "\n")
    return "".join(rows) + "\n"


def say(words, order="original", case="none", **options):
    return synthlang.Language(order, case, **options).apply(conllu(words), 0).text


def run(*arguments, stdin=None, fails=False):
    result = CliRunner().invoke(cli, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result


def save_backwards_plugin():
    """A rule that reverses a sentence and needs no tree, and a language file that names it."""
    Path("backwards.toml").write_text('rules = ["backwards"]')
    Path("backwards.py").write_text(
        "import synthlang\n"
        "@synthlang.rule('backwards')\n"
        "class Backwards:\n"
        "    needs_tree = False\n"
        "    def __call__(self, out, draws): out.order = out.order[::-1]\n"
    )


def lines(path):
    return path.read_bytes().decode().split("\n")[:-1]


def assert_valid(path):
    command = [BIN / "udvalidate", "--lang", "ud", "--level", "2", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-2000:]


def assert_two_processes_equal_one(job, folder):
    """A training command, started twice on loopback and once with `accumulate=2`."""
    import torch
    from safetensors.torch import load_file

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    job = [*job, "--device", "cpu"]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    launcher += ["--master-addr", "127.0.0.1", "--master-port", str(port), *COMMAND[1:]]
    environment = ENVIRONMENT | ({"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {})
    result = subprocess.run(
        [*launcher, *job, "-o", folder / "two"], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr[-3000:]
    assert json.loads((folder / "two/config.json").read_text())["processes"] == 2
    run(*job, "--set", "accumulate=2", "-o", folder / "one")
    one, two = (load_file(folder / name / "model.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(one, two, atol=1e-4, rtol=1e-3)


_TAGS = ["NOUN", "NOUN", "VERB", "VERB", "PRON", "ADJ", "AUX", "ADV", "DET", "ADP", "NUM", "PROPN"]
_LABELS = """nsubj nsubj obj obj iobj ccomp xcomp csubj nsubj:outer aux cop expl mark cc conj advmod obl
    det amod nummod nmod nmod:poss case acl:relcl compound compound:prt""".split()
_FEATS = [
    "_",
    "Number=Sing",
    "Number=Plur",
    "PronType=Rel",
    "Polarity=Neg",
    "Number=Sing|Person=3|Tense=Pres",
]
_MARKS = ['"', '"', "(", ")", ".", ",", "?"]


@st.composite
def trees(draw, punctuation=False, max_size=12):
    """Any shape and any labelling, crossing arcs included."""
    size = draw(st.integers(1, max_size))
    words = draw(st.permutations(range(1, size + 1)))
    heads = {word: draw(st.sampled_from(words[:at])) if at else 0 for at, word in enumerate(words)}
    rows = []
    for word in range(1, size + 1):
        form, tag = f"W{word}s", draw(st.sampled_from(_TAGS))
        label = draw(st.sampled_from(_LABELS)) if heads[word] else "root"
        if punctuation and heads[word] and draw(st.integers(0, 2)) == 0:
            form, tag, label = draw(st.sampled_from(_MARKS)), "PUNCT", "punct"
        feats = draw(st.sampled_from(_FEATS))
        rows.append(f"{word}\t{form}\tw{word}\t{tag}\t_\t{feats}\t{heads[word]}\t{label}\t_\t_")
    return as_sentence("\n".join(rows) + "\n")


def subtrees(sentence):
    below = [{word} for word in range(len(sentence))]
    for word in sentence:
        above = word.parent
        while above is not None:
            below[above.index].add(word.index)
            above = above.parent
    return below
