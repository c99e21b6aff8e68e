import compileall
import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from string import ascii_letters

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from support import ROOT, SAMPLE

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Two test processes share two cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("HF_DATASETS_OFFLINE", "1")
# Hundreds of tests start the command. Where Python may not save bytecode, each would compile the package.
compileall.compile_dir(ROOT / "synthlang", quiet=2)


@pytest.fixture(scope="session")
def data():
    """The folder of public data. A missing file fails its test, unless the folder's note explains it."""
    if not os.environ.get("SYNTHLANG_TEST_DATA"):
        pytest.skip("SYNTHLANG_TEST_DATA is not set; see CONTRIBUTING.md")
    folder = Path(os.environ["SYNTHLANG_TEST_DATA"]).resolve()
    # tools/lay_out_test_data.py writes the note.
    if not (note := folder / "not-supplied.json").exists():
        return folder
    reasons = json.loads(note.read_text())

    class FolderWithGaps(type(folder)):
        def __truediv__(self, name):
            path = Path(self, name)
            for item, reason in reasons.items():
                if path.is_relative_to(folder / item) and not path.exists():
                    pytest.skip(f"the test data lacks {item}: {reason}")
            return path

        def glob(self, pattern):
            return folder.glob(str((self / pattern).relative_to(folder)))

    return FolderWithGaps(folder)


@pytest.fixture(scope="session")
def spacy_model():
    """The name of a real English pipeline."""
    if not (find_spec("spacy") and find_spec("en_core_web_sm")):
        pytest.skip(
            "en_core_web_sm is missing; run `make spacy-model` or `python -m spacy download en_core_web_sm`"
        )
    return "en_core_web_sm"


@pytest.fixture(scope="session")
def toy_models(tmp_path_factory):
    """Real Stanza models that give well-formed but meaningless parses."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "toy-stanza"
    with FileLock(f"{folder}.lock"):
        if not (folder / "resources.json").exists():
            command = [sys.executable, ROOT / "tests" / "toy_stanza.py", SAMPLE, folder]
            result = subprocess.run(command, capture_output=True, text=True)
            assert result.returncode == 0, result.stderr[-3000:]
    return folder


@pytest.fixture(scope="session")
def small_bert(tmp_path_factory):
    """A real BERT and tokenizer, with random weights and room for few positions."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("bert")
    forms = {line.split("\t")[1] for line in SAMPLE.read_text().splitlines() if line[:1].isdigit()}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(forms | set(ascii_letters))]
    pieces += [f"##{letter}" for letter in ascii_letters]
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n")
    torch.manual_seed(0)
    size = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=24, **size)).save_pretrained(folder)
    BertTokenizerFast.from_pretrained(folder, do_lower_case=False).save_pretrained(folder)
    return folder
