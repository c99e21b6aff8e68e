"""Relation and tag inventories, and their older spellings."""

_PENN_BY_UPOS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "PRON": "PRP PRP$ WP WP$ WDT EX",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP",
    "DET": "DT PDT",
    "NUM": "CD",
    "CCONJ": "CC",
    "PART": "TO POS",
    "INTJ": "UH",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SYM": "$ #",
    "X": "FW LS ADD GW",
}
PENN = {tag: upos for upos, tags in _PENN_BY_UPOS.items() for tag in tags.split()}
RELATIONS = frozenset(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct
    reparandum root vocative xcomp""".split()
)
UPOS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
# All that a sentence has if no parser gave it a tree.
FLAT_RELATIONS = frozenset({"root", "dep", "punct"})
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
VERBAL = frozenset({"VERB", "AUX"})

UD_1 = "UD 1"
V1_RELATIONS = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "neg": "advmod",
    "name": "flat",
    "foreign": "flat:foreign",
    "mwe": "fixed",
    "remnant": "orphan",
}
CLEARNLP = "ClearNLP"
# The labels that only ClearNLP has, and what each becomes where its place in the tree does not decide.
CLEARNLP_RELATIONS = {
    "acomp": "xcomp",
    "agent": "obl",
    "attr": "xcomp",
    "dative": "iobj",
    "intj": "discourse",
    "meta": "dep",
    "npadvmod": "obl:unmarked",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
CLEARNLP_LABELS = frozenset(CLEARNLP_RELATIONS).union(
    """acl advcl advmod amod appos aux auxpass case cc ccomp compound conj csubj csubjpass dep det dobj expl
    mark neg nmod nsubj nsubjpass nummod parataxis punct root ROOT xcomp""".split()
)
_UPOS_BY_FUNCTION = {
    ("VERB", "aux"): "AUX",
    ("VERB", "cop"): "AUX",
    ("ADP", "mark"): "SCONJ",
    ("PRON", "det"): "DET",
    ("DET", "nsubj"): "PRON",
    ("DET", "obj"): "PRON",
    ("DET", "iobj"): "PRON",
}
# Labels seen to need no translation, with their universal relation. It saves a split a word.
_universal: dict[str, str] = {}


def standard_relations(deprels: list[str], upos: list[str]) -> tuple[list[str], list[str]]:
    """Give the labels in UD v2 spelling, and the same without their subtypes."""
    try:
        return deprels, list(map(_universal.__getitem__, deprels))
    except KeyError:
        standard = [_v2_label(label, tag) for label, tag in zip(deprels, upos)]
        relations = [label.partition(":")[0] for label in standard]
        if len(_universal) < 10_000:
            # A label of ClearNLP must be looked at each time, since it tells the sentence's scheme.
            _universal.update(pair for pair in zip(standard, relations) if pair[0] not in CLEARNLP_RELATIONS)
        return standard, relations


def scheme_of_labels(labels: set[str]) -> str | None:
    """Give the scheme to convert from, if the labels show one."""
    if not labels.isdisjoint(("obj", "obl")):
        return None
    if labels <= CLEARNLP_LABELS and not labels.isdisjoint(CLEARNLP_RELATIONS):
        return CLEARNLP
    return None if labels.isdisjoint(V1_RELATIONS) else UD_1


def _v2_label(label: str, upos: str) -> str:
    relation, colon, subtype = label.strip().lower().partition(":")
    if relation == "neg" and upos in ("DET", "DT"):
        return "det"
    relation = V1_RELATIONS.get(relation, relation)
    return relation if ":" in relation else relation + colon + subtype


def standard_tags(upos: list[str], xpos: list[str], relations: list[str]) -> tuple[list[str], list[str]]:
    """Give UPOS and XPOS, with a Penn tag in either column standing in for a missing UPOS."""
    universal, specific = [], []
    for tag, fine, relation in zip(upos, xpos, relations):
        if tag in PENN and fine == "_":
            fine = tag
        if penn_class := PENN.get(fine if tag == "_" else tag):
            tag = _UPOS_BY_FUNCTION.get((penn_class, relation), penn_class)
        universal.append("CCONJ" if tag == "CONJ" else tag)
        specific.append(fine)
    return universal, specific
