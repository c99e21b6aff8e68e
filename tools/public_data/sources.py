"""Where each file of the test data comes from. CONTRIBUTING.md has the credits and licences."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from public_data.conversions import comtrans, first_pairs, gunzipped, stories, unzipped
from public_data.repositories import Pin, Snapshot


@dataclass(frozen=True)
class Source:
    pin: Pin
    path: str
    convert: Callable[[Snapshot, str], bytes] = Snapshot.read


_EWT = Pin("UniversalDependencies/UD_English-EWT", "r2.16")
_MULTI30K = Pin("multi30k/dataset", "a3d2e0d26b56f3846f66a952536ffed4e401d05a")
_FREE_ORDER = Pin("arianna-bis/freeorder-mt", "e12c17f8c7a54bf64645ace91840314fd5fa3583")
_NLTK = Pin("nltk/nltk_data", "550b6625bcef1f2abff2ff770a5a0d272c9c6b2a")
_TREEBANKS = {
    "ar_pud-ud-test": Pin("UniversalDependencies/UD_Arabic-PUD", "be733f4"),
    "bg_btb-ud-test": Pin("UniversalDependencies/UD_Bulgarian-BTB", "b5cd632"),
    "cs_cac-ud-test": Pin("UniversalDependencies/UD_Czech-CAC", "a89ca01"),
    "da_ddt-ud-test": Pin("UniversalDependencies/UD_Danish-DDT", "85faf86"),
    "de_gsd-ud-test": Pin("UniversalDependencies/UD_German-GSD", "297fcf3"),
    "es_gsd-ud-test": Pin("UniversalDependencies/UD_Spanish-GSD", "57c0456"),
    "et_edt-ud-test": Pin("UniversalDependencies/UD_Estonian-EDT", "be5459f"),
    "fi_tdt-ud-test": Pin("UniversalDependencies/UD_Finnish-TDT", "5e3a88a"),
    "fr_gsd-ud-test": Pin("UniversalDependencies/UD_French-GSD", "830e278"),
    "he_htb-ud-test": Pin("UniversalDependencies/UD_Hebrew-HTB", "a6d496c"),
    "hi_pud-ud-test": Pin("UniversalDependencies/UD_Hindi-PUD", "8bc630f"),
    "hr_set-ud-test": Pin("UniversalDependencies/UD_Croatian-SET", "5432251"),
    "id_gsd-ud-test": Pin("UniversalDependencies/UD_Indonesian-GSD", "89491e4"),
    "it_isdt-ud-test": Pin("UniversalDependencies/UD_Italian-ISDT", "689c1bf"),
    "ja_gsd-ud-test": Pin("UniversalDependencies/UD_Japanese-GSD", "7bc2011"),
    "ko_gsd-ud-test": Pin("UniversalDependencies/UD_Korean-GSD", "925eec2"),
    "la_proiel-ud-test": Pin("UniversalDependencies/UD_Latin-PROIEL", "ae7c7c5"),
    "lv_lvtb-ud-dev": Pin("UniversalDependencies/UD_Latvian-LVTB", "aaedfc1"),
    "nl_alpino-ud-test": Pin("UniversalDependencies/UD_Dutch-Alpino", "95e374a"),
    "no_bokmaal-ud-test": Pin("UniversalDependencies/UD_Norwegian-Bokmaal", "e83586f"),
    "pl_lfg-ud-test": Pin("UniversalDependencies/UD_Polish-LFG", "7e859fe"),
    "pt_bosque-ud-test": Pin("UniversalDependencies/UD_Portuguese-Bosque", "5de7ac340"),
    "ro_rrt-ud-test": Pin("UniversalDependencies/UD_Romanian-RRT", "cc00bf8"),
    "ru_gsd-ud-test": Pin("UniversalDependencies/UD_Russian-GSD", "5400f2f"),
    "sk_snk-ud-test": Pin("UniversalDependencies/UD_Slovak-SNK", "d1ab58f"),
    "sl_ssj-ud-test": Pin("UniversalDependencies/UD_Slovenian-SSJ", "17011b1"),
    "sv_talbanken-ud-test": Pin("UniversalDependencies/UD_Swedish-Talbanken", "3006721"),
    "uk_iu-ud-test": Pin("UniversalDependencies/UD_Ukrainian-IU", "21f641b"),
    "zh_gsd-ud-test": Pin("UniversalDependencies/UD_Chinese-GSD", "200dbe8"),
}


def _variant(name: str) -> Source:
    return Source(_FREE_ORDER, f"challenge-variants/en_{name}seed5.txt")


def _typology(commit: str, path: str, convert: Callable[[Snapshot, str], bytes] = Snapshot.read) -> Source:
    return Source(Pin("573phn/rnn_typology", commit), f"datasets_creation/{path}", convert)


def _toy(commit: str, variant: str) -> Source:
    return Source(Pin("573phn/cm-vs-wo", commit), f"data/{variant}/par_corp.txt")


_example = partial(_typology, "9cef5d85d9ee92e0219bc198ef591983b4d4c33e")
_fused_example = partial(_typology, "a6afaf8e09cfdceac611b9b1a89e994f24ca79f1")

# By each file's path in the folder. The path's first part is the name that --only takes.
SOURCES = {
    **{
        f"ewt/{split}.conllu.xz": Source(_EWT, f"en_ewt-ud-{split}.conllu")
        for split in ("train", "dev", "test")
    },
    **{f"ud/{name[:2]}.conllu.xz": Source(pin, f"{name}.conllu") for name, pin in _TREEBANKS.items()},
    **{
        f"multi30k/{ours}.{lang}.gz": Source(_MULTI30K, f"data/task1/raw/{theirs}.{lang}.gz", gunzipped)
        for ours, theirs in {"train": "train", "val": "val", "test": "test_2016_flickr"}.items()
        for lang in ("en", "fr", "cs")
    },
    "released/challenge/en.txt.xz": Source(_FREE_ORDER, "challenge-orig/en.txt"),
    "released/challenge/fr.txt.xz": Source(_FREE_ORDER, "challenge-orig/fr.txt"),
    "released/challenge/svo-none.txt.xz": _variant("svonone"),
    "released/challenge/vso-none.txt.xz": _variant("vsonone"),
    "released/challenge/vos-none.txt.xz": _variant("vosnone"),
    "released/challenge/random-overt.txt.xz": _variant("randomna-d"),
    "released/challenge/random-syncretic.txt.xz": _variant("randomna-a"),
    "released/challenge/random-implicit.txt.xz": _variant("randomna-d-f"),
    "released/challenge/random-declension.txt.xz": _variant("randomna-d-f3"),
    "released/challenge/sov-none.txt.xz": _example("output-examples/deps_sov_none.txt"),
    "released/challenge/svo-overt.txt.xz": _example("output-examples/deps_svo_na-d.txt"),
    "released/challenge/svo-syncretic.txt.xz": _example("output-examples/deps_svo_na-a.txt"),
    "released/challenge/svo-implicit.txt.xz": _fused_example("output-examples/deps_svo_na-d-f.txt"),
    "released/challenge/svo-declension.txt.xz": _fused_example("output-examples/deps_svo_na-d-f3.txt"),
    "released/challenge/parsed.conllu.xz": _typology(
        "a7a0133662046451c4ec45acdb8663851b292b5c", "data/control-penn-ud.zip", unzipped
    ),
    "released/declensions.tsv.xz": _typology("78b070e7f18a362cdadd2c77ecde4523010f7520", "data/eparl.3decl"),
    "released/toy/mix.tsv.xz": _toy("053d6d155f232388a1c7728b75ba9dd4926f266f", "mix"),
    "released/toy/vos.tsv.xz": _toy("72c5d6c26b8a3a74cb9a3fb72d9f27762976aed3", "vos"),
    "released/toy/vso.tsv.xz": _toy("d46049ed587f60b34bf1d902cdf3b6b2436c3610", "vso"),
    **{
        f"europarl/{name}.txt.xz": Source(_NLTK, "packages/corpora/comtrans.zip", partial(comtrans, row=row))
        for row, name in enumerate(("en", "fr", "links"))
    },
    "stories/stories.jsonl.xz": Source(_NLTK, "packages/corpora/gutenberg.zip", stories),
    "wikitext/valid.txt.xz": Source(
        Pin("pytorch/examples", "77f55b9"), "word_language_model/data/wikitext-2/valid.txt"
    ),
    "blimp/pairs.jsonl.xz": Source(
        Pin("alexwarstadt/blimp", "3e56b06fcabca9b30822fc66435fca6b1aa40bb1"), "data", first_pairs
    ),
}

# No public repository holds these.
UNAVAILABLE = {
    "fict": "it is the output of the filters of Patil et al. on EWT, and is not published",
    "kallini": "it is the output of Kallini et al.'s code on EWT, and is not published",
    "ribes.tsv": "it is the output of the official RIBES scorer, and is not published",
    "stanza": "it is a small pipeline trained on EWT for this project, and is not published",
}
