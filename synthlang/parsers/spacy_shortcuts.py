"""Work that spaCy can be spared, with no change to a parse.

The embedding, the attribute ruler and the lemmatizer take two fifths of a small model's time, and mostly read
one word alone. They run once for each kind of word, so no rule of theirs is written again here.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from synthlang.machine.process import hidden_module
from synthlang.plugins import has_users_code
from synthlang.trees.spacy_docs import WORD_ATTRIBUTES, columns_of

# What a pattern may ask of a word in the table: its own cells, and what follows from its spelling.
_READABLE = {
    *WORD_ATTRIBUTES,
    *("TEXT", "LOWER", "SHAPE", "LENGTH", "LIKE_NUM", "IS_ALPHA", "IS_DIGIT", "IS_PUNCT", "IS_SPACE"),
}
_WRITABLE = WORD_ATTRIBUTES[1:]
# Of each of the two tables, which then take about 22 MB together.
_MAX_WORDS = 20_000
_SPACYS_OWN = ("spacy", "spacy_legacy", "spacy_loggers", "srsly", "thinc")

_Word = tuple[int, ...]
_Pattern = Sequence[dict[Any, Any]]


def import_spacy(model: Path) -> None:
    """thinc imports PyTorch wherever it finds it, which doubles the start-up and adds 170 MB."""
    from importlib.metadata import distributions

    if "spacy" in sys.modules or has_users_code():
        return
    is_extended = any(
        point.group.startswith(("spacy_", "thinc_")) and point.group != "spacy_models"
        for found in distributions()
        for point in found.entry_points
        if point.module.partition(".")[0] not in _SPACYS_OWN
    )
    sources = (path.read_bytes() for kind in ("*.cfg", "*.py") for path in model.rglob(kind))
    if not is_extended and not any(b"torch" in source.lower() for source in sources):
        with hidden_module("torch"):
            import_module("spacy")


def embed_each_word_once(nlp: Any, max_words: int = _MAX_WORDS) -> None:
    """Have words that look alike to the network share one embedding."""
    import numpy
    from thinc.api import Model, NumpyOps, Ragged, chain

    def forward(model: Any, words: Any, is_train: bool) -> tuple[Any, Callable[..., None]]:
        known, rows = model.attrs["known"], numpy.ascontiguousarray(words.dataXd)
        keys = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel().tolist()
        if len(known) > max_words:
            known.clear()
        if new := {key: at for at, key in enumerate(keys) if key not in known}:
            unknown = Ragged(rows[list(new.values())], numpy.array([len(new)], "int32"))
            known.update(zip(new, map(bytes, model.layers[0].predict(unknown).dataXd)))
        vectors = numpy.frombuffer(bytearray().join(map(known.__getitem__, keys)), "float32")
        return Ragged(vectors.reshape(len(keys), -1), words.lengths), lambda _: None

    for name, component in nlp.pipeline:
        config = nlp.get_pipe_config(name).get("model") or {}
        embedding = config.get("embed") or {}
        if (
            config.get("@architectures") == "spacy.Tok2Vec.v2"
            and embedding.get("@architectures") == "spacy.MultiHashEmbed.v2"
            and not embedding["include_static_vectors"]
            # BLIS rounds a row alike whatever stands beside it, so what is known already changes no bit.
            and type(component.model.ops) is NumpyOps
            and component.model.ops.use_blis
        ):
            layers = component.model.get_ref("embed").layers
            if [layer.name for layer in layers[:2]] == ["extract_features", "list2ragged"]:
                layers[2:-1] = [Model("once", forward, layers=[chain(*layers[2:-1])], attrs={"known": {}})]


class TabledPipeline:
    """Gives the columns that `nlp.pipe` would, and keeps what the closing rules made of each word.

    A text in which a pattern of several words matches goes through the components themselves.
    """

    def __init__(self, nlp: Any, max_words: int = _MAX_WORDS) -> None:
        from spacy.matcher import Matcher
        from spacy.pipeline import AttributeRuler

        self._nlp, self._max_words = nlp, max_words
        self.table: dict[_Word, _Word] = {}
        # The components that the table stands for, and the parts of them that fill it.
        self.tabled: list[str] = []
        self._word_rules: list[Any] = []
        # The patterns that read more than one word, their first words, and the table's words that fit those.
        self._phrases, self._starts = Matcher(nlp.vocab, validate=False), Matcher(nlp.vocab, validate=False)
        self._starters: set[_Word] = set()
        rest = list(nlp.pipeline)
        if rest and _is_plain_lemmatizer(rest[-1][1]):
            name, lemmatizer = rest.pop()
            self.tabled, self._word_rules = [name], [lemmatizer]
            # It would search these long lists from end to end.
            index = lemmatizer.lookups.get_table("lemma_index", {})
            for part_of_speech, lemmas in list(index.items()):
                index[part_of_speech] = frozenset(lemmas)
        if rest and _is_plain_ruler(rest[-1][1]):
            name, ruler = rest.pop()
            word_ruler = AttributeRuler(nlp.vocab)
            for rule in ruler.patterns:
                if all(len(pattern) == 1 and _is_readable(pattern[0]) for pattern in rule["patterns"]):
                    word_ruler.add(**rule)
                else:
                    self._phrases.add(name, rule["patterns"])
                    self._starts.add(name, list(map(_first_word, rule["patterns"])))
            self.tabled.insert(0, name)
            self._word_rules.insert(0, word_ruler)

    def columns(self, batch: Sequence[Any]) -> Iterator[list[Sequence[int]]]:
        docs = list(self._nlp.pipe(batch, batch_size=len(batch), disable=self.tabled))
        if not self.tabled:
            yield from map(columns_of, docs)
            return
        found, size = list(map(columns_of, docs)), len(WORD_ATTRIBUTES)
        texts = [list(zip(*columns[:size])) for columns in found]
        self._learn(texts)
        for doc, columns, words in zip(docs, found, texts):
            if not self._starters.isdisjoint(words) and self._phrases(doc, allow_missing=True):
                yield columns_of(_through(list(map(self._nlp.get_pipe, self.tabled)), doc))
            else:
                yield [*zip(*map(self.table.__getitem__, words)), *columns[size:]] if words else columns

    def _learn(self, texts: list[list[_Word]]) -> None:
        import numpy
        from spacy.tokens import Doc

        if len(self.table) > self._max_words:
            self.table.clear()
            self._starters.clear()
        new = list(dict.fromkeys(word for words in texts for word in words if word not in self.table))
        if not new:
            return
        vocab, cells = self._nlp.vocab, numpy.array(new, "int64").view("uint64")
        doc = Doc(vocab, [vocab.strings[form] for form in cells[:, 0].tolist()])
        doc.from_array(_WRITABLE, numpy.ascontiguousarray(cells[:, 1:]))
        if len(self._starts):
            self._starters.update(new[at] for _, at, _ in self._starts(doc, allow_missing=True))
        made = columns_of(_through(self._word_rules, doc))
        self.table.update(zip(new, zip(*made[: len(WORD_ATTRIBUTES)])))


def _through(components: Sequence[Any], doc: Any) -> Any:
    for component in components:
        doc = component(doc)
        # The lemmatizer's own memory has no bound.
        getattr(component, "cache", {}).clear()
    return doc


def _is_plain_lemmatizer(component: Any) -> bool:
    """Those of other languages, and a user's subclass, are free to look at a word's neighbours."""
    from spacy.lang.en.lemmatizer import EnglishLemmatizer
    from spacy.pipeline import Lemmatizer

    return type(component) in (Lemmatizer, EnglishLemmatizer) and component.mode in ("rule", "lookup")


def _is_plain_ruler(component: Any) -> bool:
    from spacy.pipeline import AttributeRuler

    return type(component) is AttributeRuler and all(
        str(name).upper() in _WRITABLE for rule in component.patterns for name in rule["attrs"]
    )


def _is_readable(word: dict[Any, Any]) -> bool:
    return all(str(name).upper() in _READABLE for name in word)


def _first_word(pattern: _Pattern) -> _Pattern:
    """A pattern that the first word of every match fits. The empty word fits any."""
    return [pattern[0] if _is_readable(pattern[0]) else {}]
