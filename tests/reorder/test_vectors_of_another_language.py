"""A model that was trained on one language's .vec file is not run with it on another language."""

from pathlib import Path

import pytest
from support import ROOT, conllu, run

from synthlang import InputError, reorder
from synthlang.experiments.running import experiment

SENTENCES = {
    "en": "The/DET/2/det cat/NOUN/3/nsubj saw/VERB/0/root the/DET/5/det dog/NOUN/3/obj ./PUNCT/3/punct",
    "fr": "Le/DET/2/det chat/NOUN/3/nsubj voit/VERB/0/root le/DET/5/det chien/NOUN/3/obj ./PUNCT/3/punct",
}
# As in MUSE, the English file has the French words too, further down.
WORDS = {"en": ". the cat saw dog le chat voit chien", "fr": ". le chat voit chien"}
REFUSAL = "fr.conllu: it seems not to be in the language of the model's vectors"
ONE_STEP = {"max_steps": 1}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for lang, sentence in SENTENCES.items():
        Path(f"{lang}.conllu").write_text(conllu(sentence) * 20)
        Path(f"{lang}.vec").write_text("".join(f"{word} {len(word)} 1\n" for word in WORDS[lang].split()))


def parser(folder, embeddings):
    reorder.train("en.conllu", "en.conllu", folder, "tiny", embeddings=embeddings, settings=ONE_STEP)


def test_every_use_refuses_another_language_unless_its_vectors_are_named():
    parser("parser", "en.vec")
    reorder.train_teacher("en.conllu", "teacher", "tiny", embeddings="en.vec", settings=ONE_STEP)
    for job in (("predict", "parser"), ("evaluate", "parser"), ("restore", "teacher")):
        refused = run("reorder", *job, "fr.conllu", fails=True)
        assert REFUSAL in refused.stderr and not refused.stdout
        assert run("reorder", *job, "en.conllu").stdout
        for named in ("fr.vec", "en.vec"):
            assert run("reorder", *job, "fr.conllu", "--embeddings", named).stdout
    Path("short.conllu").write_text(conllu(SENTENCES["fr"]))
    assert len(list(reorder.predict("parser", "short.conllu"))) == 1


def test_a_model_with_both_files_takes_both_languages_but_its_rival_may_not():
    parser("both", ["en.vec", "fr.vec"])
    assert reorder.evaluate("both", "fr.conllu")["files"]["fr.conllu"]["sentences"] == 20
    parser("rival", "en.vec")
    with pytest.raises(InputError, match=REFUSAL):
        reorder.evaluate("both", "fr.conllu", compare="rival")


def test_an_experiment_needs_the_vectors_of_each_target():
    grid = """
    duplicates = "keep"
    treebanks = { train = "en.conllu", dev = "en.conllu", test = "en.conllu", targets.fr = "fr.conllu" }
    models.small = { preset = "tiny", max_steps = 1, embeddings = "en.vec" }
    """
    Path("grid.toml").write_text(grid)
    with pytest.raises(InputError, match=REFUSAL):
        experiment("grid.toml", "out")
    Path("grid.toml").write_text(grid.replace("en.vec", "{lang}.vec"))
    assert [row["treebank"] for row in experiment("grid.toml", "out")] == ["en", "fr"]


def test_format_version_2(monkeypatch):
    french = Path("fr.conllu").resolve()
    monkeypatch.chdir(ROOT / "tests/formats/reordering-model-2")
    with pytest.raises(InputError, match=REFUSAL):
        reorder.evaluate("tagger", french)
