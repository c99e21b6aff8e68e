"""Not parsing a text twice.

Which texts repeat inside a batch follows from the input alone, so every built-in parser is spared those. What
is remembered of other batches varies with the workers, the shard and where a parse resumed. So it is used
only for a parser whose arithmetic on a text is the same, to the last bit, whatever shares the batch.
"""

import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable
from hashlib import blake2b
from typing import Protocol

from synthlang.trees.sentence import Sentence

Parse = Callable[[list[str]], list[list[Sentence]]]
# Some 170,000 words.
MAX_BYTES = 16 << 20
# A key, the headers of two objects, and their place in a dictionary that has just grown.
_ENTRY_BYTES = 320


class Store(Protocol):
    def recall(self, keys: list[bytes]) -> dict[bytes, bytes]: ...

    def keep(self, entries: dict[bytes, bytes]) -> None: ...


class Recent:
    """Holds at most `max_bytes`, and first forgets what has gone unused for longest."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._entries: OrderedDict[bytes, bytes] = OrderedDict()
        self._room, self._lock = max_bytes, threading.Lock()

    def recall(self, keys: list[bytes]) -> dict[bytes, bytes]:
        with self._lock:
            found = {key: self._entries[key] for key in keys if key in self._entries}
            for key in found:
                self._entries.move_to_end(key)
        return found

    def keep(self, entries: dict[bytes, bytes]) -> None:
        with self._lock:
            for key, value in entries.items():
                if key not in self._entries:
                    self._entries[key] = value
                    self._room -= len(value) + _ENTRY_BYTES
            while self._room < 0:
                self._room += len(self._entries.popitem(last=False)[1]) + _ENTRY_BYTES


# A local worker replaces this with its parent's, so that all of them share one.
store: Store = Recent()


def each_once(texts: list[str], parse: Parse, reuse_key: str | None) -> list[list[Sentence]]:
    """The sentences of each text. With a `reuse_key`, other batches that had the same one count too."""
    distinct = list(dict.fromkeys(texts))
    found = _remembering(distinct, parse, reuse_key) if reuse_key else dict(zip(distinct, parse(distinct)))
    unused = dict(found)
    # A later occurrence shares nothing with the first, so that a change to one line stays in it.
    return [unused.pop(text) if text in unused else pickle.loads(pickle.dumps(found[text])) for text in texts]


def _remembering(texts: list[str], parse: Parse, reuse_key: str) -> dict[str, list[Sentence]]:
    keys = {
        text: blake2b(f"{reuse_key}\n{text}".encode(errors="surrogatepass"), digest_size=16).digest()
        for text in texts
    }
    known = store.recall(list(keys.values()))
    found = {text: pickle.loads(known[key]) for text, key in keys.items() if key in known}
    if new := [text for text in texts if text not in found]:
        found.update(zip(new, parse(new)))
        store.keep({keys[text]: pickle.dumps(found[text]) for text in new})
    return found
