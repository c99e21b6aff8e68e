"""The command that lays out the test data, on tiny repositories. Git may use no network here."""

import gzip
import json
import lzma
import os
import subprocess
import sys
from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from zipfile import ZipFile

import conftest
import pytest
from support import ROOT

sys.path.append(str(ROOT / "tools"))
from lay_out_test_data import main
from public_data.conversions import BOOKS
from public_data.layout import CHECKSUMS, NOTE
from public_data.sources import SOURCES, UNAVAILABLE

WIKITEXT = "wikitext/valid.txt.xz"


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Commits what a file is made from, and pins it there. Each repository has a newer commit too."""
    for key in [key for key in os.environ if key.startswith("GIT_")]:
        monkeypatch.delenv(key)
    (settings := tmp_path / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n"
        "[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n"
        f'[url "{(tmp_path / "github").as_uri()}/"]\ninsteadOf = https://github.com/\n'
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")

    def commit(name, content, revision=lambda commit: commit):
        source = SOURCES[name]
        folder = tmp_path / "github" / source.pin.repository
        parts = content if isinstance(content, dict) else {"": content}

        def git(*arguments):
            return subprocess.check_output(["git", "-C", folder, *arguments], text=True).strip()

        for version in (parts, dict.fromkeys(parts, b"newer")):
            for part, text in version.items():
                (path := folder / source.path / part).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text)
            git("init", "-q")
            git("add", ".")
            git("commit", "-qm", name)
        git("tag", "-f", "r1", "HEAD^")
        pin = replace(source.pin, revision=revision(git("rev-parse", "HEAD^")))
        monkeypatch.setitem(SOURCES, name, replace(source, pin=pin))

    return commit


def zipped(members):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text.encode("latin-1"))
    return buffer.getvalue()


def lay_out(tmp_path, *options):
    main([str(tmp_path / "data"), *map(str, options)])


def written(tmp_path, name):
    return (gzip if name.endswith(".gz") else lzma).decompress((tmp_path / "data" / name).read_bytes())


def test_every_file_has_a_checksum():
    assert CHECKSUMS.keys() == SOURCES.keys()


@pytest.mark.parametrize("revision", [str, lambda commit: commit[:7], lambda commit: "r1"])
@pytest.mark.parametrize("from_clones", [False, True])
def test_the_pinned_version_is_read(tmp_path, publish, monkeypatch, capsys, revision, from_clones):
    publish(WIKITEXT, b"pinned\r\n", revision)
    monkeypatch.setitem(CHECKSUMS, WIKITEXT, sha256(b"pinned\r\n").hexdigest())
    lay_out(tmp_path, "--only", "wikitext", *(["--clones", tmp_path / "github/pytorch"] * from_clones))
    assert written(tmp_path, WIKITEXT) == b"pinned\r\n"
    assert capsys.readouterr().err == ""
    assert os.listdir(tmp_path / "data/wikitext") == ["valid.txt.xz"]


def test_conversions(tmp_path, publish, capsys):
    book = "[Title]\r\n\r\nCafé\r\n \r\n\r\n" + " word\r\n" * 399 + "\r\nThe rest.\r\n"
    story = {"book": "austen-emma", "id": "austen-emma-1", "text": "Café\n" + " ".join(["word"] * 399)}
    publish("stories/stories.jsonl.xz", zipped({f"gutenberg/{name}.txt": book for name in BOOKS}))
    publish("blimp/pairs.jsonl.xz", {"b.jsonl": b"b", "a.jsonl": b"a\n" * 101, "README": b"no"})
    cases = {
        "europarl/fr.txt.xz": zipped({"comtrans/alignment-en-fr.txt": "summer \nété \n0-0 \n" * 2}),
        "multi30k/test.fr.gz": gzip.compress("été\nété\n".encode()),
        "released/challenge/parsed.conllu.xz": zipped({"any/": "", "any/name": "Ã©tÃ©\n" * 2}),
    }
    for name, content in cases.items():
        publish(name, content)
    for name in SOURCES.keys() - {*cases, "stories/stories.jsonl.xz", "blimp/pairs.jsonl.xz"}:
        (path := tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("kept")
    lay_out(tmp_path)
    assert {written(tmp_path, name).decode() for name in cases} == {"été\nété\n"}
    assert written(tmp_path, "blimp/pairs.jsonl.xz") == b"a\n" * 100 + b"b\n"
    records = written(tmp_path, "stories/stories.jsonl.xz").splitlines()
    assert (len(records), json.loads(records[0])) == (len(BOOKS), story)
    assert (tmp_path / "data" / WIKITEXT).read_text() == "kept"
    assert capsys.readouterr().err.count("differs from the copy") == 5
    assert json.loads((tmp_path / "data" / NOTE).read_text()) == UNAVAILABLE


@pytest.mark.parametrize("clones", [None, "github", "github/pytorch"])
def test_a_failure_is_reported_and_stops_nothing_else(tmp_path, publish, capsys, clones):
    publish(WIKITEXT, b"text", lambda commit: "0" * 7)
    publish("stories/stories.jsonl.xz", b"not an archive")
    options = ["--clones", tmp_path / clones] if clones else []
    with pytest.raises(SystemExit, match="2 of the files could not be made"):
        lay_out(tmp_path, "--only", "wikitext", "--only", "stories", *options)
    assert "https://github.com/pytorch/examples" in capsys.readouterr().err
    assert os.listdir(tmp_path / "data") == [NOTE]
    assert not {"wikitext", "stories"} & json.loads((tmp_path / "data" / NOTE).read_text()).keys()


def test_only_what_the_note_explains_is_skipped(tmp_path, publish, monkeypatch):
    publish(WIKITEXT, b"text")
    lay_out(tmp_path, "--only", "wikitext")
    monkeypatch.setenv("SYNTHLANG_TEST_DATA", str(tmp_path / "data"))
    data = conftest.data.__wrapped__()
    for name in ("stanza", "kallini/expected.jsonl.xz", "ribes.tsv", "ewt"):
        with pytest.raises(pytest.skip.Exception, match="the test data lacks"):
            data / name
    with pytest.raises(pytest.skip.Exception, match="left out by --only"):
        data.glob("ud/*.xz")
    try:
        assert list(data.glob("wikitext/*")) == [data / WIKITEXT]
        assert not (data / "wikitext/lost.txt").exists()
        (tmp_path / "data/ribes.tsv").touch()
        assert (data / "ribes.tsv").exists()
        (tmp_path / "data" / NOTE).unlink()
        assert not (conftest.data.__wrapped__() / "stanza").exists()
    except pytest.skip.Exception as skip:
        pytest.fail(f"skipped because {skip}")
