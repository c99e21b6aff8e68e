"""What the shared training loop needs from the teacher, and from a parser or tagger."""

from collections.abc import Sequence

import torch

from synthlang.draws import Draws
from synthlang.language.definition import Language
from synthlang.reorder.batches import Example, Inputs, inputs_for, training_plans
from synthlang.reorder.model import Batch, Model, percentages
from synthlang.reorder.teacher import Teacher
from synthlang.training.hardware import to_device
from synthlang.training.loop import Plan, Validation
from synthlang.trees.convert import as_sentence
from synthlang.trees.sentence import Sentence


class Ordering:
    def __init__(self, model: Teacher, train: list[Sentence], valid: list[Sentence]) -> None:
        self.model, self.width = model, model.settings.width
        self._train, self._valid = train, valid

    def epoch(self, number: int) -> Sequence[Plan]:
        settings = self.model.settings
        # Some sentences go without tags, so that one teacher also serves taggers and plain text.
        noise = Draws(settings.seed, number).integers("untagged", len(self._train))
        examples = [
            Example.unlabelled(sentence, settings.upos and draw >= settings.untagged_share * 2**64)
            for sentence, draw in zip(self._train, noise)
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
        self.model, self.width = model, model.settings.width
        self._train, self._valid, self._languages, self._teacher = train, valid, languages, teacher
        self._extra = [Example.unlabelled(sentence, model.settings.upos) for sentence in extra]
        self._label_ids = {label: number for number, label in enumerate(model.classifier.labels)}

    def epoch(self, number: int) -> Sequence[Plan]:
        settings = self.model.settings
        examples = [
            Example.labelled(self._augmented(sentence, index), settings.task, self._label_ids)
            for index, sentence in enumerate(self._train, number * len(self._train))
        ]
        return training_plans(examples + self._extra, settings, number)

    def _augmented(self, sentence: Sentence, index: int) -> Sentence:
        """`index` counts on through the epochs, so every draw is made afresh in each."""
        draws = Draws(self.model.settings.seed, index)
        if not self._languages or draws.uniform("augment") < self.model.settings.original_share:
            return sentence
        language = self._languages[int(draws.uniform("language") * len(self._languages))]
        # Each run has its own draws. A language's own seed still decides its grammar, if it draws one.
        return as_sentence(language.apply(sentence, draws.integers("place", 1)[0]).to_conllu())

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
