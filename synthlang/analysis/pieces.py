"""A pretrained tokenizer, for counting the pieces that a model would see."""

from synthlang.analysis.audit import Tokenizer
from synthlang.errors import SynthlangError, require_extra


def load_tokenizer(name: str) -> Tokenizer:
    require_extra("train", "transformers")
    import transformers

    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise SynthlangError(
            f"Cannot load the tokenizer {name} ({cause}).\n"
            "With no network, copy its folder here and pass --tokenizer FOLDER."
        ) from None

    def count_pieces(text: str) -> int:
        # Without the space, GPT-2 cuts whichever word comes first in another way.
        return len(tokenizer.encode(f" {text}", add_special_tokens=False, verbose=False)) if text else 0

    return Tokenizer(name, count_pieces)
