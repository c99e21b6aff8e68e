"""A named Hugging Face tokenizer, with a language's markers as added tokens."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from synthlang.errors import SettingError, SynthlangError, require_extra

_BOXED_A = 0x1F130


class _Loaded(NamedTuple):
    backend: Any
    special: dict[str, str]
    digest: str


@lru_cache(maxsize=4)
def _load(name: str) -> _Loaded:
    require_extra("train", "transformers")
    import transformers

    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        backend = tokenizer.backend_tokenizer
    except (OSError, ValueError, AttributeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise SynthlangError(
            f"Cannot load the tokenizer {name} ({cause}).\n"
            "With no network, copy its folder here and pass --tokenizer FOLDER."
        ) from None
    backend.no_truncation()
    backend.no_padding()
    special = {
        key: str(token) for key, token in tokenizer.special_tokens_map.items() if key.endswith("_token")
    }
    # Only what decides the ids, since the rest of the file changes with the library's version.
    parts = json.loads(backend.to_str())
    deciding = [
        parts["model"].get("vocab"),
        parts["model"].get("merges"),
        parts["normalizer"],
        parts["pre_tokenizer"],
    ]
    return _Loaded(backend, special, sha256(json.dumps(deciding, sort_keys=True).encode()).hexdigest()[:12])


def as_token(marker: str) -> str:
    """A lone capital is a piece of most vocabularies already, so it is put in a box, as *🅂*."""
    return chr(_BOXED_A + ord(marker) - ord("A")) if len(marker) == 1 and "A" <= marker <= "Z" else marker


class Subwords:
    """Loads on first use. Markers take the ids after the vocabulary's, and no text ever gives those."""

    def __init__(self, name: str, markers: Iterable[str] = ()) -> None:
        self.name, self.markers = name, list(dict.fromkeys(map(as_token, markers)))

    @cached_property
    def _loaded(self) -> _Loaded:
        loaded = _load(self.name)
        for marker in self.markers:
            if loaded.backend.token_to_id(marker) is not None:
                raise SettingError(
                    f"The marker {marker!r} is a token of {self.name} already. Choose another."
                )
        return loaded

    @cached_property
    def _backend(self) -> Any:
        # A text that spells the end token is still only text.
        self._loaded.backend.encode_special_tokens = True
        return self._loaded.backend

    @cached_property
    def _size(self) -> int:
        return int(max(self._backend.get_vocab().values())) + 1

    @cached_property
    def _extended(self) -> Any:
        from tokenizers import AddedToken, Tokenizer

        extended = Tokenizer.from_str(self._backend.to_str())
        extended.add_tokens([AddedToken(marker, lstrip=True, normalized=False) for marker in self.markers])
        return extended

    @property
    def digest(self) -> str:
        return self._loaded.digest

    @property
    def end(self) -> int | None:
        token = self._loaded.special.get("eos_token") or self._loaded.special.get("sep_token")
        return None if token is None else int(self._backend.token_to_id(token))

    def marker_id(self, marker: str) -> int:
        return self._size + self.markers.index(as_token(marker))

    def encode(self, text: str) -> list[int]:
        return list(self._backend.encode(text, add_special_tokens=False).ids)

    def encode_markup(self, text: str) -> list[int]:
        """A special token that it spells is one id."""
        return list(self._extended.encode(text, add_special_tokens=False).ids)

    def encode_with_ends(self, text: str) -> tuple[list[int], list[int]]:
        """Also gives the character at which each piece ends."""
        encoding = self._backend.encode(text, add_special_tokens=False)
        return encoding.ids, [end for _, end in encoding.offsets]

    def pieces(self, ids: Sequence[int]) -> list[str]:
        return list(map(self._extended.id_to_token, ids))

    def decode(self, ids: Sequence[int]) -> str:
        return " ".join(self._extended.decode(ids, skip_special_tokens=False).splitlines())

    def files(self) -> dict[str, list[str]]:
        """The lines of what `AutoTokenizer.from_pretrained` opens."""
        config = {"tokenizer_class": "PreTrainedTokenizerFast", **self._loaded.special}
        return {"tokenizer.json": [self._extended.to_str()], "tokenizer_config.json": [json.dumps(config)]}

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the tokenizer itself too, since a worker may have no network."""
        return Subwords, (self.name, self.markers), {"_loaded": self._loaded}
