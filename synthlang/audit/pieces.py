"""A pretrained tokenizer, for counting the pieces that a model would see."""

from synthlang.audit.ledger import Tokenizer
from synthlang.realization.subwords import Subwords


def load_tokenizer(name: str) -> Tokenizer:
    subwords = Subwords(name)
    # Without the space, GPT-2 cuts whichever word comes first in another way.
    return Tokenizer(name, lambda text: len(subwords.encode(f" {text}")) if text else 0)
