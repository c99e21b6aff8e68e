"""Train a teacher, or a parser or tagger, into a model folder."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from synthlang.audit.measures import statistics
from synthlang.errors import InputError, SettingError, SynthlangWarning
from synthlang.files.digests import file_digest
from synthlang.files.reading import PathLike
from synthlang.language.definition import Language
from synthlang.reorder.batches import gold_labels
from synthlang.reorder.embeddings.common_words import common_words
from synthlang.reorder.embeddings.vectors import STATIC, Embeddings, Vectors, embedding_names, load_vectors
from synthlang.reorder.inputs import as_list, read_labelled, read_usable
from synthlang.reorder.loading import FORMAT, TEACHER_FOLDER, Config, load_teacher, read_config, require_bag
from synthlang.reorder.network.model import Model
from synthlang.reorder.settings import (
    INHERITED,
    TAUGHT_MODELS,
    EncoderSettings,
    Settings,
    settings_for,
    teacher_settings,
)
from synthlang.reorder.tasks import Labelling, Ordering
from synthlang.reorder.teacher import Teacher
from synthlang.training import storage
from synthlang.training.launcher import Launcher
from synthlang.training.metrics import Metrics, Report
from synthlang.trees.sentence import Sentence

_HELD_OUT_EVERY, _MAX_HELD_OUT = 20, 2000


def train_teacher(
    files: PathLike | Sequence[PathLike],
    folder: PathLike,
    preset: str = "cpu-small",
    *,
    dev: PathLike | None = None,
    embeddings: Embeddings | None = None,
    vector_cache: PathLike | None = None,
    settings: Mapping[str, object] | None = None,
    device: str = "auto",
    restart: bool = False,
    report: Report | None = None,
) -> Metrics:
    """Train a teacher, which learns to put a bag of words into the source language's order.

    Args:
        files: One or more files of CoNLL-U, or of text that is split into words.
        folder: The model folder to write.
        preset: The named settings to start from, which are `paper`, `cpu-small` or `tiny`.
        dev: A file of validation sentences. Without it, every 20th training sentence is held out. With
            fewer than 100, none is held out and all are used to validate.
        embeddings: The word vectors, which are `mbert-static` (the default), `mbert`, or one or more aligned
            `.vec` files.
        vector_cache: A folder in which the vectors of `embeddings="mbert"` are kept for later calls.
        settings: Values that replace those of the preset, such as `{"max_steps": 100}`.
        device: Where to train, such as `cpu`, `cuda`, `cuda:1` or `mps`. `auto` takes a GPU if there is one.
        restart: Whether to replace a run that is already in the folder. Otherwise that run is resumed.
        report: A function that is given each line of the metrics, as a dict.

    Returns:
        The metrics of the best validation, with the `steps` and `seconds` of the whole run.
    """
    chosen, paths = teacher_settings(preset, settings or {}), as_list(files)
    sentences = _short_enough(
        [sentence for path in paths for sentence in read_usable(path)], chosen, paths[0]
    )
    train, valid = (sentences, read_usable(dev)) if dev else _hold_out(sentences)
    launcher, names = Launcher(FORMAT, folder, chosen, device, restart), embedding_names(embeddings or STATIC)
    vectors = load_vectors(names, chosen.bert, launcher.device, chosen.bert_layer, vector_cache)
    config = _config("teacher", names, vectors, train, {"train": paths, "dev": [dev] if dev else []})
    return launcher.train(lambda: Ordering(Teacher(chosen, vectors), train, valid), config, report, {})


def train(
    treebank: PathLike,
    dev: PathLike,
    folder: PathLike,
    preset: str = "cpu-small",
    *,
    task: str = "dep",
    model: str = "rel",
    teacher: PathLike | None = None,
    augment: Sequence[PathLike | Language] = (),
    extra: Sequence[PathLike] = (),
    embeddings: Embeddings | None = None,
    vector_cache: PathLike | None = None,
    settings: Mapping[str, object] | None = None,
    device: str = "auto",
    restart: bool = False,
    report: Report | None = None,
) -> Metrics:
    """Train a dependency parser or a tagger, or resume its training.

    Args:
        treebank: The CoNLL-U file to train on.
        dev: The CoNLL-U file to validate on. The weights that do best on it are kept.
        folder: The model folder to write.
        preset: The named settings to start from, which are `paper`, `cpu-small` or `tiny`.
        task: What to predict: trees with `dep`, parts of speech with `upos`, or features with `morph`.
        model: The encoder. `rnn`, `abs`, `rel` and `mbert` see word order, while `nop`, `reord`, `nodst` and
            `distilled` see a bag of words.
        teacher: The folder that `train_teacher` wrote. `reord` and `distilled` need it, and the others refuse
            it.
        augment: Languages in which the treebank is trained on too. Each is a `Language`, a bundled name or a
            path. One that is given by name or path keeps agreement and capitals.
        extra: Files of unlabelled sentences, from which `nodst` also learns word order.
        embeddings: The word vectors, which are `mbert-static`, `mbert`, or one or more aligned `.vec` files.
            By default they are the teacher's, or else `mbert-static`.
        vector_cache: A folder in which the vectors of `embeddings="mbert"` are kept for later calls.
        settings: Values that replace those of the preset, such as `{"max_steps": 100}`.
        device: Where to train, such as `cpu`, `cuda`, `cuda:1` or `mps`. `auto` takes a GPU if there is one.
        restart: Whether to replace a run that is already in the folder. Otherwise that run is resumed.
        report: A function that is given each line of the metrics, as a dict.

    Returns:
        The metrics of the best validation, with the `steps` and `seconds` of the whole run.
    """
    taught = read_config(teacher, "teacher") if teacher else None
    inherited = {key: taught["settings"][key] for key in INHERITED} if taught else {}
    chosen = settings_for(preset, {"task": task, "model": model, **inherited, **(settings or {})})
    names, extra = _embeddings(chosen, embeddings, taught), as_list(extra)
    if teacher and chosen.model == "reord":
        require_bag(teacher)
    if extra and chosen.model != "nodst":
        raise SettingError("Only 'nodst' learns from extra text. For 'distilled', give it to the teacher.")
    languages = [augmenting_language(name) for name in as_list(augment)]
    sentences = _short_enough(read_labelled(treebank, chosen.task, trees=bool(languages)), chosen, treebank)
    unlabelled = [sentence for path in extra for sentence in _short_enough(read_usable(path), chosen, path)]
    valid = read_labelled(dev, chosen.task)
    labels = {label for sentence in sentences for label in gold_labels(sentence, chosen.task)}
    if chosen.task == "dep":
        labels |= {"root", "dep"}

    launcher = Launcher(FORMAT, folder, chosen, device, restart)
    vectors = (
        load_vectors(names, chosen.bert, launcher.device, chosen.bert_layer, vector_cache) if names else None
    )
    weights = [Path(teacher, storage.WEIGHTS)] if teacher else []
    files = {"train": [treebank], "dev": [dev], "extra": extra, "teacher": weights}
    config = _config("model", names, vectors, sentences, files)
    config["data"]["augment"] = [language.signature for language in languages]
    config["labels"] = sorted(labels)
    if chosen.task == "dep":
        config["source"] = {"head_direction": statistics(sentences)["head_direction"]}
    guide = load_teacher(teacher, vectors, launcher.device) if teacher else None

    copies = {}
    if teacher and chosen.model == "reord":
        for name in (storage.CONFIG, storage.WEIGHTS):
            copies[f"{TEACHER_FOLDER}/{name}"] = Path(teacher, name).read_bytes
    if teacher and Path(teacher).resolve() == Path(folder).resolve():
        raise SettingError(f"{folder} holds this model's teacher. Write to another folder.")

    def make_task() -> Labelling:
        network = Model(chosen, vectors, config["labels"])
        distilled = guide if chosen.model == "distilled" else None
        return Labelling(network, sentences, valid, unlabelled, languages, distilled)

    return launcher.train(make_task, config, report, copies)


def augmenting_language(name: PathLike | Language) -> Language:
    """Forms keep their agreement and capitals, which the text to be parsed will have too."""
    if isinstance(name, Language):
        return name
    return Language.load(name, agreement="keep", casing="keep", controlled=False)


def _embeddings(settings: Settings, given: Embeddings | None, teacher: Config | None) -> list[str]:
    if settings.model in TAUGHT_MODELS and not teacher:
        raise SettingError(
            f"{settings.model!r} needs --teacher DIR. Make one with synthlang reorder teacher."
        )
    if teacher and settings.model not in TAUGHT_MODELS:
        raise SettingError(f"{settings.model!r} has no use for a teacher. Only 'reord' and 'distilled' do.")
    if settings.model == "mbert":
        if given and given not in ("mbert", ["mbert"], ("mbert",)):
            raise SettingError("The model 'mbert' trains its own vectors, and takes no other embeddings.")
        return []
    names = embedding_names(given or (teacher["embeddings"] if teacher else STATIC))
    if teacher and (
        names != teacher["embeddings"]
        or any(getattr(settings, key) != teacher["settings"][key] for key in INHERITED)
    ):
        raise SettingError(
            f"A model needs its teacher's bert, bert_layer and embeddings, {teacher['embeddings'][0]}."
        )
    return names


def _config(
    kind: str,
    names: list[str],
    vectors: Vectors | None,
    train: list[Sentence],
    files: Mapping[str, Sequence[PathLike]],
) -> Config:
    data = {role: list(map(file_digest, paths)) for role, paths in files.items()}
    data["embeddings"] = [file_digest(name) if Path(name).is_absolute() else name for name in names]
    width, common = vectors.width if vectors else None, common_words(vectors, train)
    return Config(kind=kind, embeddings=names, vector_width=width, data=data, common_words=common)


def _short_enough(sentences: list[Sentence], settings: EncoderSettings, path: PathLike) -> list[Sentence]:
    kept = [sentence for sentence in sentences if len(sentence) <= settings.max_length]
    fault = f"over max_length, {settings.max_length} words"
    if not kept:
        raise InputError(str(path), None, f"every sentence is {fault}")
    if skipped := len(sentences) - len(kept):
        warnings.warn(
            f"Skipped {skipped:,} training sentences that are {fault}.", SynthlangWarning, stacklevel=1
        )
    return kept


def _hold_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """A handful of sentences has none to spare, and validates on itself."""
    held = range(_HELD_OUT_EVERY - 1, len(sentences), _HELD_OUT_EVERY)[:_MAX_HELD_OUT]
    if len(held) < 5:
        return sentences, sentences
    kept = [sentence for at, sentence in enumerate(sentences) if at not in held]
    return kept, [sentences[at] for at in held]
