"""FiCT's twelve filters for spaCy's `DependencyMatcher`, translated one by one.

A pattern there ties each word to just one other, so any further order is checked on its matches.
"""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab, create_vocab

from synthlang.trees.sentence import ROOT, Sentence

SUBJECT = {"DEP": {"IN": ["nsubj", "nsubj:pass", "nsubj:outer"]}}
REFLEXIVE = {"MORPH": {"IS_SUPERSET": ["Reflex=Yes"]}}
PASSIVE = {"MORPH": {"IS_SUPERSET": ["Voice=Pass"]}}
GRADED = {"MORPH": {"INTERSECTS": ["Degree=Sup", "Degree=Cmp"]}}
THIS = {"IN": ["this", "that", "these", "those"]}
QUANTIFIER = {"IN": "a an no some few many all most every each".split()}


def dep(*labels: str) -> dict:
    return {"DEP": {"IN": list(labels)}}


def translations(folder: Path) -> dict[str, list[tuple]]:
    """Each alternative is the words that must come in order, its first word, and then its links."""
    nouns, subjects, verbs = (
        {"IN": (folder / f"{name}.txt").read_text().lower().split()}
        for name in ("det-nouns", "subject-nouns", "passive-verbs")
    )
    complement = ("C", dep("ccomp")), ("C", ">", "M", dep("mark"))
    pronoun = {"POS": "PRON"}
    listed = [{"LOWER": verbs}, {"LEMMA": verbs}]
    return {
        "binding-c-command": [
            ("SRX", ("X", REFLEXIVE), ("X", "<", "V", {}), ("V", ">", "S", dep("nsubj")),
             ("S", ">>", "R", dep("acl:relcl"))),
        ],
        "binding-case": [
            ("", *complement, ("M", ".", "P", pronoun | dep("nsubj", "nsubj:pass"))),
            ("", ("X", REFLEXIVE), ("X", "$+", "Y", dep("xcomp", "advcl"))),
        ],
        "binding-domain": [
            ("", *complement, ("C", ">++", "P", pronoun | dep("obj", "obl"))),
            ("", ("X", REFLEXIVE), ("X", "<", "C", dep("ccomp", "xcomp"))),
        ],
        "binding-reconstruction": [("", ("X", REFLEXIVE), ("X", ">", "S", dep("nsubj")))],
        "det-adj-noun": [
            ("", ("D", {"POS": "DET", "LOWER": THIS}),
             ("D", ".", "N", {"POS": {"NOT_IN": ["NOUN", "PROPN"]}})),
        ],
        "det-noun": [
            ("", ("N", {"LOWER": nouns}), ("N", ">", "D", dep("det") | {key: THIS}))
            for key in ("LOWER", "LEMMA")
        ],
        "existential-there-quantifier": [
            ("", ("T", {"LEMMA": "there"} | dep("expl")), ("T", "<", "B", {"LEMMA": "be"}),
             ("B", ">", "S", SUBJECT), ("S", ">", "Q", {"LEMMA": QUANTIFIER})),
        ],
        "passive": [
            *(("", ("V", PASSIVE | verb)) for verb in listed),
            *(("", ("V", verb), ("V", ">", "C", dep("cop"))) for verb in listed),
        ],
        "pp-mod-subj": [("MV", ("S", SUBJECT), ("S", ">++", "M", dep("nmod")), ("S", "<", "V", {}))],
        "re-irr-sv-agr": [("", ("S", SUBJECT | {"LOWER": subjects}))],
        "rel-cl": [
            ("", ("R", dep("acl:relcl")), ("R", "<", "S", SUBJECT)),
            ("", ("R", dep("acl:relcl")), ("R", "<", "M", dep("nmod")), ("M", "<", "S", SUBJECT)),
        ],
        "superlative-quantifier": [
            ("", ("Q", GRADED | dep("obj", "iobj", "obl"))),
            ("", ("Q", GRADED), ("Q", "<<", "O", dep("obj", "iobj", "obl"))),
        ],
    }  # fmt: skip


def matcher_for(path: Path, vocab: Vocab) -> Callable[[Doc], list]:
    matcher, orders = DependencyMatcher(vocab), {}
    for number, (order, first, *links) in enumerate(translations(path.parent)[path.stem]):
        nodes = [dict(zip(("RIGHT_ID", "RIGHT_ATTRS"), first))]
        nodes += [dict(zip(("LEFT_ID", "REL_OP", "RIGHT_ID", "RIGHT_ATTRS"), link)) for link in links]
        matcher.add(f"alternative {number}", [nodes])
        names = [node["RIGHT_ID"] for node in nodes]
        orders[vocab.strings[f"alternative {number}"]] = list(pairwise(map(names.index, order)))
    return lambda doc: [
        words for key, words in matcher(doc) if all(words[a] < words[b] for a, b in orders[key])
    ]


def as_docs(sentences: list[Sentence]) -> list[Doc]:
    from spacy.lang.en import English

    vocab = create_vocab("en", English.Defaults)
    return [
        Doc(
            vocab,
            words=one.forms,
            lemmas=one.lemmas,
            pos=one.upos,
            morphs=one.feats,
            heads=[at if head == ROOT else head for at, head in enumerate(one.parents)],
            deps=one.deprels,
        )
        for one in sentences
    ]
