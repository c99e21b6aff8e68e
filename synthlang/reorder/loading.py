"""A model folder, opened for use."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

import torch

from synthlang.errors import InputError, SettingError
from synthlang.files.reading import PathLike, TextFile
from synthlang.machine.devices import choose_device
from synthlang.machine.process import tune_for_models
from synthlang.reorder.embeddings.common_words import CommonWords, require_common_words
from synthlang.reorder.embeddings.vectors import (
    IN_CONTEXT,
    STATIC,
    Embeddings,
    Vectors,
    embedding_names,
    load_vectors,
)
from synthlang.reorder.network.model import Model
from synthlang.reorder.settings import EncoderSettings, Settings, TeacherSettings
from synthlang.reorder.teacher import Teacher
from synthlang.training import storage
from synthlang.training.migrations import completed_settings
from synthlang.training.model_checks import check_finished
from synthlang.trees.sentence import Sentence

FORMAT = storage.Format("synthlang reordering model", 2)
TEACHER_FOLDER = "teacher"


class Config(TypedDict):
    """What a teacher or a model adds to `config.json`, with the settings that every trainer writes."""

    kind: str
    settings: NotRequired[dict[str, Any]]
    embeddings: list[str]
    vector_width: int | None
    data: dict[str, list[str]]
    # From version 2 on.
    common_words: NotRequired[CommonWords | None]
    labels: NotRequired[list[str]]
    # A parser's has the head directions of its treebank, from which order distance is measured.
    source: NotRequired[Any]


@dataclass(frozen=True)
class Loaded:
    """A teacher alone, a model alone, or the two as a pipeline."""

    config: Config
    model: Model | None
    teacher: Teacher | None
    # The vectors of its training, if the user named no others.
    assumed: Vectors | None

    @property
    def task(self) -> str:
        return self.model.settings.task if self.model else "order"

    def require_own_language(self, sentences: list[Sentence], path: PathLike) -> None:
        """Refuse a text for which the assumed vectors are those of another language."""
        if self.assumed and (trained := self.config.get("common_words")):
            require_common_words(trained, self.assumed, sentences, TextFile(path).name)

    def counts(self, sentences: list[Sentence]) -> list[list[int]]:
        if self.model:
            return self.model.counts(sentences, self.teacher)
        assert self.teacher
        return self.teacher.counts(sentences)


def read_config(folder: PathLike, kind: str | None = None) -> Config:
    config = cast(Config, storage.read_config(Path(folder), FORMAT))
    if kind not in (None, config["kind"]):
        advice = "synthlang reorder teacher makes a teacher, and synthlang reorder train a parser or tagger."
        raise InputError(str(folder), None, f"it holds a {config['kind']}, not a {kind}", advice)
    config["settings"] = completed_settings(EncoderSettings, config["settings"])
    return config


def require_bag(folder: PathLike) -> None:
    """Refuse a teacher whose orders and scores would only echo its input."""
    config = read_config(folder)
    if config["kind"] == "teacher" and config["embeddings"] == [IN_CONTEXT]:
        raise SettingError(
            f"The vectors of the teacher {folder}, {IN_CONTEXT!r}, tell it where each word stands, "
            "so it only copies its input's order.\n"
            f"It can teach the model 'distilled'. For all else, train a teacher on {STATIC!r}."
        )


def load(
    folder: PathLike,
    kind: str | None,
    embeddings: Embeddings | None,
    device: str,
    vector_cache: PathLike | None = None,
) -> Loaded:
    config, place = read_config(folder, kind), torch.device(choose_device(device))
    tune_for_models()
    vectors = _vectors(config, embeddings, place, vector_cache)
    assumed = None if embeddings else vectors
    if config["kind"] == "teacher":
        return Loaded(config, None, load_teacher(folder, vectors, place), assumed)
    model = Model(Settings().overridden(config["settings"]), vectors, config["labels"])
    check_finished(Path(folder), model.settings.max_steps)
    storage.load_weights(model, Path(folder, storage.WEIGHTS))
    is_pipeline = model.settings.model == "reord"
    teacher = load_teacher(Path(folder, TEACHER_FOLDER), vectors, place) if is_pipeline else None
    return Loaded(config, model.to(place).eval(), teacher, assumed)


def load_teacher(folder: PathLike, vectors: Vectors | None, device: torch.device) -> Teacher:
    assert vectors
    teacher = Teacher(TeacherSettings().overridden(read_config(folder, "teacher")["settings"]), vectors)
    check_finished(Path(folder), teacher.settings.max_steps)
    storage.load_weights(teacher, Path(folder, storage.WEIGHTS))
    return teacher.to(device).eval()


def _vectors(
    config: Config, given: Embeddings | None, device: torch.device, cache: PathLike | None
) -> Vectors | None:
    trained = config["embeddings"]
    names = embedding_names(given) if given else trained
    if names != trained and not (trained and {STATIC, IN_CONTEXT}.isdisjoint([*names, *trained])):
        raise SettingError(
            "Only a model trained on .vec files can be given other embeddings, aligned with them."
        )
    if not names:
        return None
    settings = config["settings"]
    vectors = load_vectors(names, settings["bert"], device, settings["bert_layer"], cache)
    if vectors.width != config["vector_width"]:
        cause = f"its vectors have {vectors.width} numbers, and the model's had {config['vector_width']}"
        raise InputError(names[0], None, cause)
    return vectors
