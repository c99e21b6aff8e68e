"""Sentences as tensors. A batch holds sentences of one length, so there is no padding to mask."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from synthlang.draws import Draws
from synthlang.reorder.embeddings.vectors import Vectors
from synthlang.reorder.settings import EncoderSettings
from synthlang.training.hardware import to_device
from synthlang.training.loop import Plan
from synthlang.trees.labels import UPOS
from synthlang.trees.sentence import Sentence, parse_features

NO_TAG, BEGIN, END = range(3)
TAG_IDS = {tag: number for number, tag in enumerate(sorted(UPOS), 3)}
OCCURRENCES = 16
NO_TARGET = -100
_INFERENCE_WORDS = 2000


class Words(NamedTuple):
    """All that a model is shown of a sentence. `vectors` are those in context, once they are encoded."""

    forms: list[str]
    tags: list[int]
    vectors: Tensor | None = None

    @classmethod
    def of(cls, sentence: Sentence, tagged: bool) -> "Words":
        return cls(sentence.forms, [TAG_IDS.get(tag, NO_TAG) if tagged else NO_TAG for tag in sentence.upos])

    def untagged(self) -> "Words":
        return self._replace(tags=[NO_TAG] * len(self.forms))

    def arranged(self, order: Sequence[int]) -> "Words":
        """Without vectors, since the context is now another."""
        return Words([self.forms[word] for word in order], [self.tags[word] for word in order])

    def bag_order(self) -> list[int]:
        """The same for every permutation, so that not even rounding or a tie can depend on order."""
        return sorted(range(len(self.forms)), key=lambda word: (self.forms[word], self.tags[word]))

    def occurrences(self) -> list[int]:
        """Words are the same only if their tags are too, or the bag itself would show their order."""
        seen: Counter[tuple[str, int]] = Counter()
        numbers = []
        for word in zip(self.forms, self.tags):
            numbers.append(min(seen[word], OCCURRENCES - 1))
            seen[word] += 1
        return numbers


def encoded(sentences: Sequence[Words], vectors: Vectors | None) -> list[Words]:
    """With their vectors, if those are in context. Pass a whole file, so that other runs can reuse them."""
    if not vectors:
        return list(sentences)
    found = vectors.ahead([words.forms for words in sentences])
    return [words._replace(vectors=rows) for words, rows in zip(sentences, found)]


class Inputs(NamedTuple):
    """vectors: [sentences, words, width]; tags, occurrences: [sentences, B and words and E]."""

    forms: list[list[str]]
    vectors: Tensor | None
    tags: Tensor
    occurrences: Tensor


def inputs_for(sentences: Sequence[Words], vectors: Vectors | None, device: torch.device) -> Inputs:
    forms = [words.forms for words in sentences]
    tags = torch.tensor([[BEGIN, *words.tags, END] for words in sentences])
    occurrences = torch.tensor([[0, *words.occurrences(), 0] for words in sentences])
    if ready := [words.vectors for words in sentences if words.vectors is not None]:
        found: Tensor | None = to_device(torch.stack(ready), device).float()
    else:
        found = vectors(forms) if vectors else None
    return Inputs(forms, found, to_device(tags, device), to_device(occurrences, device))


def gold_labels(sentence: Sentence, task: str) -> list[str]:
    if task == "morph":
        bundles = (
            sorted(parse_features(column).items(), key=lambda f: f[0].lower()) for column in sentence.feats
        )
        return ["|".join(map("=".join, bundle)) or "_" for bundle in bundles]
    return sentence.relations if task == "dep" else sentence.upos


class Example(NamedTuple):
    """Heads are CoNLL-U's, so that the mark B is the root."""

    words: Words
    heads: list[int]
    labels: list[int]

    @classmethod
    def labelled(cls, sentence: Sentence, task: str, label_ids: Mapping[str, int]) -> "Example":
        labels = [label_ids.get(label, NO_TARGET) for label in gold_labels(sentence, task)]
        return cls(Words.of(sentence, task == "dep"), [parent + 1 for parent in sentence.parents], labels)

    @classmethod
    def unlabelled(cls, words: Words) -> "Example":
        return cls(words, *[[NO_TARGET] * len(words.forms)] * 2)


def _by_length(rows: Iterable[int], lengths: Sequence[int], size: int, unit: str) -> list[list[int]]:
    groups = defaultdict(list)
    for row in rows:
        groups[lengths[row]].append(row)
    batches = []
    for length, group in groups.items():
        count = -(-len(group) // max(1, size // length if unit == "words" else size))
        batches += [group[start::count] for start in range(count)]
    return batches


def inference_batches(lengths: Sequence[int]) -> list[list[int]]:
    return _by_length(range(len(lengths)), lengths, _INFERENCE_WORDS, "words")


def training_plans(examples: Sequence[Example], settings: EncoderSettings, epoch: int) -> list[Plan]:
    draws, lengths = Draws(settings.seed, epoch), [len(example.heads) for example in examples]
    rows = draws.permutation("sentences", len(examples))
    batches = _by_length(rows, lengths, settings.batch_size, settings.batch_unit)
    # One weight for all, or the lone sentence of a rare length would count as much as a full batch.
    weight = -(-sum(lengths) // len(batches))
    return [
        Plan([examples[row] for row in batch], len(batch) * lengths[batch[0]], weight)
        for batch in map(batches.__getitem__, draws.permutation("batches", len(batches)))
    ]
