"""The reference has every key of a family or experiment file, and every file of their folders."""

import re
import sys
from contextlib import nullcontext
from dataclasses import fields
from fnmatch import fnmatch

import pytest
from support import ROOT, SAMPLE

import synthlang
from synthlang import registry
from synthlang.experiments.cells import Setup
from synthlang.families.description import Family, Filter, open_experiment
from synthlang.files.toml import Table
from synthlang.language import file_format
from synthlang.parsers import ParserSettings

sys.path.append(str(ROOT))
from tools.reference import study_files


def listed(section, *headings):
    docs = study_files.docs()
    entries = (names for heading in headings or docs for names in getattr(docs[heading], section))
    return {name for names in entries for name in names.split(", ")}


def test_every_accepted_key_is_listed(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    accepted, allow = set(), Table.allow

    def noting(table, keys):
        keys = list(keys)
        # The others are the files of bundled languages and markup.
        if table.text is None:
            accepted.update(".".join((*table.keys, key)) for key in keys)
        return allow(table, keys)

    monkeypatch.setattr(Table, "allow", noting)
    side, models = {"path": SAMPLE}, {"NAME": {"preset": "tiny"}}
    family = {"source": side, "held_out": {"valid": 1, "test": 1}, "languages": {"NAME": "sov"}}
    part = {"source": side, "targets": {"fr": side}}
    factors = {"NAME": {"key": "case", "levels": ["none", "overt"]}}
    Family.load({"splits": {"train": part}, "factors": factors, "sizes": {"words": [9]}})
    Family.load({**family, "training": {"NAME": {"inject": {"source": side, "count": 1}}}})
    for kind, own in {
        "translation": {**family, **part, "challenge": {"fr": {}}},
        "language-model": family,
        "transfer": {"treebanks": dict.fromkeys(("train", "dev", "test"), SAMPLE)},
    }.items():
        table = open_experiment({**own, "models": models}, None)
        registry.experiments[kind](Setup(table, tmp_path, {}, "cpu", None, None, lambda _: nullcontext()))

    accepted |= {f"filter.{field.name}" for field in fields(Filter)}
    accepted |= {f"parser.{field.name}" for field in fields(ParserSettings)}
    # A language's keys have a page of their own, and a split or a side has the same keys wherever it stands.
    accepted -= {f"{table}.{key}" for table in ("language", "languages.NAME") for key in file_format.KEYS}
    shared = r"^(splits\.train|language)\.|^.*\b(source|targets\.fr)\."
    keys = {re.sub(shared, "", re.sub(shared, "", key)).replace(".fr.", ".TARGET.") for key in accepted}
    users_names = {"challenge.fr", "tokenizer.fr", "controls.NAME", "models.NAME.sizes.all"}
    assert {"links_count", "pairs.limit", "treebanks.lang", "training.NAME.inject.count"} <= keys
    assert keys - users_names - listed("keys") == set()


def test_every_file_of_a_family_is_listed(tmp_path):
    (tmp_path / "fr.jsonl").write_text('{"text": "une\\nphrase"}\n' * 12)
    (tmp_path / "links").write_text("0-0\n" * 12)
    family = {
        "source": SAMPLE,
        "targets": {"fr": {"path": tmp_path / "fr.jsonl", "links": tmp_path / "links"}},
        "held_out": {"test": 2},
        "languages": ["sov+overt"],
        "annotations": ["trees", "alignments"],
        "training": {"rare": {"remove": "* -[ccomp]-> X", "control": False}},
    }
    synthlang.build(family, folder := tmp_path / "family")
    patterns = [re.sub("[A-Z]+", "*", name) for name in listed("files", "The family folder", "Hidden files")]
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    assert names and [name for name in names if not any(fnmatch(name, each) for each in patterns)] == []


def test_every_report_is_listed():
    pytest.importorskip("torch")
    from synthlang.experiments.grid import Grid

    assert set(Grid.reports) <= listed("files", "The experiment folder", "Pictures")
