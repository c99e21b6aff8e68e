"""Real Stanza, fetching real models from a server on loopback."""

import hashlib
import json
import logging
import re
import shutil
import socket
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import stanza
import torch
from stanza.resources import common
from stanza.utils.conll import CoNLL
from support import assert_valid, conllu, run

import synthlang
from synthlang import parsers
from synthlang.corpus import saved_parses as parsing
from synthlang.corpus.chunks import Chunk
from synthlang.corpus.workers import cluster
from synthlang.parsers import ParserSettings
from synthlang.parsers.stanza_models import PROCESSORS, Models
from synthlang.plugins import packed


class Site:
    """What Stanford publishes: an index, and the models that it lists."""

    def __init__(self, folder, address, models):
        self.folder, self.address, self.asked = folder, address, []
        for lang in ("en", "nl"):
            shutil.copytree(models / "en", folder / lang)
        self.publish()

    def publish(self):
        index = {"url": self.address + "/{lang}/{filename}", "english": {"alias": "en"}}
        steps = PROCESSORS.split(",")
        for lang in ("en", "nl"):
            models = {step: (self.folder / lang / step / "toy.pt").read_bytes() for step in steps}
            index[lang] = {step: {"toy": {"md5": hashlib.md5(models[step]).hexdigest()}} for step in steps}
            index[lang]["packages"] = {name: dict.fromkeys(steps, "toy") for name in ("default", "quick")}
        (self.folder / f"resources_{common.DEFAULT_RESOURCES_VERSION}.json").write_text(json.dumps(index))

    def retrain(self, lang, **config):
        path = self.folder / lang / "pos/toy.pt"
        model = torch.load(path, weights_only=True)
        model["config"] |= config or {"seed": 99}
        torch.save(model, path)
        self.publish()


@pytest.fixture
def site(toy_models, tmp_path, monkeypatch):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            site.asked.append(self.path)

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site"))
    site = Site(tmp_path / "site", f"http://127.0.0.1:{server.server_port}", toy_models)
    look_up = socket.getaddrinfo

    def only_ours(host, port, *rest, **more):
        if (host, port) != server.server_address:
            pytest.fail(f"The test tried to reach {host}:{port}")
        return look_up(host, port, *rest, **more)

    monkeypatch.setattr(socket, "getaddrinfo", only_ours)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(common, "DEFAULT_RESOURCES_URL", site.address)
    monkeypatch.setattr(common, "DEFAULT_MODEL_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("We know it.\n")
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield site
    server.shutdown()
    server.server_close()
    parsers._made.cache_clear()


def command(*arguments, fails=False):
    """Its messages, as a new process would give them."""
    parsers._made.cache_clear()
    return run(*arguments, fails=fails).stderr


def digest(*options):
    return re.search(r"models=(\w+)", command("transform", "in.txt", "--order", "SOV", *options))[1]


def test_models_are_downloaded_once_and_quietly(site):
    logged, handler = [], logging.Handler()
    handler.emit = logged.append
    logging.getLogger("stanza").addHandler(handler)
    try:
        assert "Downloading" not in command("transform", "in.txt")
        first = digest()
    finally:
        logging.getLogger("stanza").removeHandler(handler)
    assert (len(site.asked), logged) == (5, [])
    assert digest() == first
    assert len(site.asked) == 5


def test_a_replaced_model_changes_the_signature_and_stops_a_resumed_parse(site, monkeypatch):
    before = digest()
    with monkeypatch.context() as patch:
        add = parsing._Checkpoint.add
        patch.setattr(parsing._Checkpoint, "add", lambda *given: add(*given) or sys.exit(1))
        command("parse", "in.txt", "-o", "out.conllu", fails=True)
    site.retrain("en")
    shutil.rmtree("cache")
    assert "the models changed" in command("parse", "in.txt", "-o", "out.conllu", fails=True)
    assert digest() != before

    # As releases before 0.3.0 wrote it.
    record = Path("out.conllu.unfinished/checkpoint.json")
    saved = json.loads(record.read_text())
    saved["settings"]["models"] = None
    record.write_text(json.dumps(saved))
    command("parse", "in.txt", "-o", "out.conllu")
    assert Path("out.conllu").read_text().count("# sent_id") == 1


def test_a_new_language_gets_a_fresh_index_and_leaves_the_others_alone(site):
    english = digest()
    site.retrain("nl")
    site.retrain("en")
    assert digest("--lang", "nl") != english
    assert digest() == english


def test_a_model_that_fails_its_checksum_is_never_used(site):
    good = (path := site.folder / "en/lemma/toy.pt").read_bytes()
    path.write_bytes(good + b"more")
    for _ in range(2):
        assert "Cannot download" in command("transform", "in.txt", fails=True)
    path.write_bytes(good)
    digest()
    assert Path("cache/en/lemma/toy.pt").read_bytes() == good


def test_a_damaged_cache_is_mended(site):
    sound = digest()
    Path("cache/en/pos/toy.pt").write_bytes(b"cut short")
    assert "downloaded afresh" in command("transform", "in.txt", fails=True)
    Path("cache/resources.json").write_text("{")
    assert digest() == sound


def test_the_advice_fetches_the_package_that_was_asked_for(site):
    index = next(site.folder.glob("*.json"))
    index.unlink()
    options = ("--lang", "en-GB", "--model", "quick")
    call = re.search(r"stanza\.download\((.*)\)", command("transform", "in.txt", *options, fails=True))[1]
    assert call.startswith("'en', 'stanza_models', 'quick'")
    site.publish()
    stanza.download(*re.findall("'(.*?)'", call), resources_url=site.address, verbose=False)
    site.asked.clear()
    digest(*options, "--model-dir", "stanza_models")
    assert site.asked == []


@pytest.mark.parametrize(
    ("option", "message"),
    [("--model=quik", "Did you mean 'quick'"), ("--lang=qq", "lists no models for 'qq'")],
)
def test_a_slip_in_a_name_is_no_failed_download(site, option, message):
    assert message in command("transform", "in.txt", option, fails=True)


def test_a_missing_library_is_no_failed_download(site, monkeypatch):
    site.retrain("en", bert_model=str(site.folder))
    monkeypatch.setitem(sys.modules, "transformers", None)
    message = command("transform", "in.txt", fails=True)
    assert 'pip install "stanza[transformers]"' in message
    assert "download" not in message


def test_languages_get_stanzas_names(tmp_path):
    index = {
        "en": {},
        "zh-hans": {},
        "zh-hant": {},
        "zh": {"alias": "zh-hans"},
        "old_french": {"alias": "fro"},
    }
    (tmp_path / "resources.json").write_text(json.dumps(index))
    given = ["en-GB", "EN_us", "eng", "zh", "zh-CN", "zh-TW", "zh-Hant-HK", "old_french"]
    names = [Models(ParserSettings(lang=lang, model_dir=tmp_path)).lang for lang in given]
    assert names == ["en", "en", "en", "zh-hans", "zh-hans", "zh-hant", "zh-hant", "fro"]


def test_a_model_behind_a_link_is_digested(site):
    Path("own/en").mkdir(parents=True)
    Path("own/resources.json").write_text("{}")
    Path("own/en/pos").symlink_to(site.folder / "en/pos")
    models = Models(ParserSettings(model_dir=Path("own")))
    before = models.digest()
    site.retrain("en")
    assert models.digest() != before


def test_a_dask_worker_with_other_models_is_refused(site):
    chunk = Chunk("", 0, parser=ParserSettings(device="cpu"))
    callers = cluster._fingerprint(chunk.parser)
    site.retrain("en")
    shutil.rmtree("cache")
    with pytest.raises(synthlang.SynthlangError, match="the same parser and models"):
        cluster._run(packed(repr), packed(chunk), synthlang.__version__, callers)


def test_features_come_in_the_order_of_ud(tmp_path):
    tree = conllu("the/DET/2/det 1990s/NOUN/0/root/NumForm=Combi|NumType=Card|Number=Ptan")
    written = synthlang.Language()(CoNLL.conll2doc(input_str=tree).sentences[0]).to_conllu()
    assert "Number=Ptan|NumForm=Combi|NumType=Card" in written
    (tmp_path / "out.conllu").write_text(written)
    assert_valid(tmp_path / "out.conllu")
