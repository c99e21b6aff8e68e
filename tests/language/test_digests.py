"""Every bundled language keeps its bytes on real treebanks.

After a change that is meant to alter them, run this file as a script, and name the change in
CHANGELOG.md.
"""

import json
import os
from hashlib import sha256
from pathlib import Path

import pytest
from support import OVER_WORDS

import synthlang

RECORD = Path(__file__).with_name("digests.json")
TREEBANKS = {"en": "ewt/dev", "de": "ud/de", "fr": "ud/fr", "ja": "ud/ja"}
# These are for English, and have so many rules that a sample must do.
SAMPLED = ("agglutinating", "noun-classes", "verb-second")


def digests(data, lang, names):
    sentences = list(synthlang.read(data / f"{TREEBANKS[lang]}.conllu.xz"))
    found = {}
    for name in names:
        language, digest = synthlang.Language.load(name, lang=lang, seed=1), sha256()
        for index, sentence in enumerate(sentences[::40] if name in SAMPLED else sentences):
            out = language.apply(sentence, index)
            digest.update((out.to_conllu() + out.to_json()).encode())
        found[name] = digest.hexdigest()[:16]
    return found


@pytest.mark.parametrize("lang", TREEBANKS)
def test_bundled_languages_keep_their_bytes(data, lang):
    recorded = json.loads(RECORD.read_text())[lang]
    assert digests(data, lang, recorded) == recorded


if __name__ == "__main__":
    folder, others = Path(os.environ["SYNTHLANG_TEST_DATA"]), [n for n in OVER_WORDS if n not in SAMPLED]
    found = {lang: digests(folder, lang, OVER_WORDS if lang == "en" else others) for lang in TREEBANKS}
    RECORD.write_text(json.dumps(found, indent=1) + "\n")
