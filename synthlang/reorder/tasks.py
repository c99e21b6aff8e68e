"""What the shared training loop needs from the teacher, and from a parser or tagger."""

from collections.abc import Sequence

import torch

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.reorder.batches import Example, Inputs, Words, encoded, inputs_for, training_plans
from synthlang.reorder.network.model import Batch, Model, percentages
from synthlang.reorder.teacher import Teacher
from synthlang.training.hardware import to_device
from synthlang.training.loop import Plan, Validation
from synthlang.trees.convert import as_sentence
from synthlang.trees.sentence import Sentence


class Ordering:
    def __init__(self, model: Teacher, train: list[Sentence], valid: list[Sentence]) -> None:
        self.model = model
        self._train = encoded([Words.of(sentence, model.settings.upos) for sentence in train], model.vectors)
        self._valid = valid

    def epoch(self, number: int) -> Sequence[Plan]:
        settings = self.model.settings
        # Some sentences go without tags, so that one teacher also serves taggers and plain text.
        noise = Draws(settings.seed, number).integers("untagged", len(self._train))
        examples = [
            Example.unlabelled(words if draw >= settings.untagged_share * 2**64 else words.untagged())
            for words, draw in zip(self._train, noise)
        ]
        return training_plans(examples, settings, number)

    def batch(self, plan: Plan, device: torch.device) -> Inputs:
        return inputs_for([example.words for example in plan.examples], self.model.vectors, device)

    def validate(self, device: torch.device) -> Validation:
        metrics = percentages(self.model.counts(self._valid), "order")
        if (perplexity := self.model.perplexity(self._valid)) is None:
            return Validation(metrics["exact"], metrics)
        return Validation(-perplexity, metrics | {"perplexity": perplexity})


class Labelling:
    """`extra` sentences teach order alone. A `teacher` gives the reordering blocks their targets."""

    def __init__(
        self,
        model: Model,
        train: list[Sentence],
        valid: list[Sentence],
        extra: list[Sentence],
        languages: list[Language],
        teacher: Teacher | None,
    ) -> None:
        self.model = model
        self._train, self._valid, self._languages, self._teacher = train, valid, languages, teacher
        self._label_ids = {label: number for number, label in enumerate(model.classifier.labels)}
        unlabelled = [Words.of(sentence, model.settings.upos) for sentence in extra]
        self._extra = list(map(Example.unlabelled, encoded(unlabelled, model.vectors)))
        self._originals = self._examples(train)
        # Encoding a sentence in context costs far more than a step on it, so each language rewrites it once.
        self._variants = [
            self._examples(
                [self._rewritten(s, language, index) for index, s in enumerate(train, language * len(train))]
            )
            for language in range(len(languages) if model.vectors and model.vectors.sees_order else 0)
        ]

    def _examples(self, sentences: list[Sentence]) -> list[Example]:
        examples = [Example.labelled(s, self.model.settings.task, self._label_ids) for s in sentences]
        shown = encoded([example.words for example in examples], self.model.vectors)
        return [example._replace(words=words) for example, words in zip(examples, shown)]

    def epoch(self, number: int) -> Sequence[Plan]:
        examples = [self._augmented(at, number) for at in range(len(self._train))]
        return training_plans(examples + self._extra, self.model.settings, number)

    def _augmented(self, at: int, epoch: int) -> Example:
        # The index counts on through the epochs, so every draw is made afresh in each.
        index = epoch * len(self._train) + at
        draws = Draws(self.model.settings.seed, index)
        if not self._languages or draws.uniform("augment") < self.model.settings.original_share:
            return self._originals[at]
        language = int(draws.uniform("language") * len(self._languages))
        if self._variants:
            return self._variants[language][at]
        return self._examples([self._rewritten(self._train[at], language, index)])[0]

    def _rewritten(self, sentence: Sentence, language: int, index: int) -> Sentence:
        # Each run has its own draws. A language's own seed still decides its grammar, if it draws one.
        place = Draws(self.model.settings.seed, index).integers("place", 1)[0]
        return as_sentence(self._languages[language].apply(sentence, place).to_conllu())

    def batch(self, plan: Plan, device: torch.device) -> Batch:
        words, *targets = zip(*plan.examples)
        heads, labels = (to_device(torch.tensor(column), device) for column in targets)
        neighbours = (
            self._teacher.objective.neighbours(self._teacher.scores(words)) if self._teacher else None
        )
        return Batch(inputs_for(words, self.model.vectors, device), heads, labels, neighbours)

    def validate(self, device: torch.device) -> Validation:
        metrics = percentages(self.model.counts(self._valid), self.model.settings.task)
        return Validation(next(iter(metrics.values())), metrics)
