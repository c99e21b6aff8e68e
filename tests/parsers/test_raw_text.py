import socket
import subprocess

import pytest
from support import COMMAND, ENVIRONMENT, assert_valid, run

import synthlang

URL = "http://example.org/" + "a" * 1200
LINES = [
    "",
    "The cat eats fish.",
    " \t",
    "one\rtwo\u2028three\x0cfour",
    "\x96",
    "go " * 40,
    f"see {URL}",
    "# tag",
    "",
]


def letters(text):
    return sorted("".join(text.lower().split()))


@pytest.mark.parametrize("extra", [(), ("--pretokenized",)])
def test_every_line_keeps_its_place_and_its_letters(toy_models, tmp_path, extra):
    options = ("--model-dir", toy_models, "--max-words", 30, "--agreement", "keep", "--order", "VOS", *extra)
    options += ("--on-error", "keep")
    stdin = "\r\n".join([*LINES, ""]).encode()
    result = run("transform", *options, stdin=stdin)
    assert list(map(letters, result.stdout.split("\n")[:-1])) == list(map(letters, LINES))
    assert "blank line: 3" in result.stderr
    assert "over 30 words" in result.stderr

    run("transform", *options, "-o", tmp_path / "out.conllu", stdin=stdin)
    assert_valid(tmp_path / "out.conllu")
    assert (
        run("transform", tmp_path / "out.conllu", "--agreement", "keep", *options[-2:]).stdout
        == result.stdout
    )


def test_invalid_utf8_in_raw_text(toy_models):
    stdin = b"The cat.\ncaf\xe9\n"
    assert (
        "line 2: invalid UTF-8" in run("transform", "--model-dir", toy_models, stdin=stdin, fails=True).stderr
    )
    kept = run("transform", "--model-dir", toy_models, "--on-error", "keep", stdin=stdin)
    assert kept.stdout.endswith("\ncaf\ufffd\n")


def test_from_overrides_the_guess(toy_models):
    stdin = "1\tone\ttwo\tthree\n"
    assert "columns" in run("transform", stdin=stdin, fails=True).stderr
    assert run("transform", "--from", "text", "--model-dir", toy_models, stdin=stdin).stdout.count("\n") == 1


def test_parse_gives_one_sentence_a_line(toy_models):
    sentences = list(synthlang.parse(["a b .\n", "\n", "c"], model_dir=toy_models, pretokenized=True))
    assert [sentence.forms for sentence in sentences] == [["a", "b", "."], [], ["c"]]


def test_missing_models_say_what_to_do(toy_models, tmp_path):
    assert "resources.json" in run("transform", "--model-dir", tmp_path, stdin="Hi\n", fails=True).stderr
    stderr = run("transform", "--model-dir", toy_models, "--lang", "fr", stdin="Salut\n", fails=True).stderr
    assert "stanza.download('fr'" in stderr
    stderr = run(
        "transform", "--model-dir", toy_models, "--device", "abacus", stdin="Hi\n", fails=True
    ).stderr
    assert "'abacus'" in stderr


def test_failed_download_says_what_to_do(tmp_path):
    # A port of our own that is bound but not listening refuses at once.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        places = {
            "STANZA_RESOURCES_DIR": str(tmp_path),
            "STANZA_RESOURCES_URL": address,
            "HF_HUB_OFFLINE": "1",
        }
        result = subprocess.run(
            [*COMMAND, "transform"], input="Hi\n", env=ENVIRONMENT | places, capture_output=True, text=True
        )
    assert result.returncode == 1
    assert "--model-dir" in result.stderr
    assert "Traceback" not in result.stderr


def test_sensible_parses(data):
    stdin = "A man rides a horse.\n"
    result = run(
        "transform", "--order", "SOV", "--case", "overt", "--model-dir", data / "stanza", stdin=stdin
    )
    assert result.stdout == "a man.nsubj.sg a horse.dobj.sg ride.dobj.sg.nsubj.sg .\n"
