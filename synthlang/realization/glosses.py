"""Leipzig glosses for UD's features, and for stems."""

import re
from collections.abc import Iterable
from functools import lru_cache

from synthlang.syntax import english
from synthlang.trees.labels import VERBAL
from synthlang.trees.sentence import parse_features

# The usual values of each feature, commonest first. A value with no gloss here is its own, in capitals.
# Invented forms depend on these places, so add only at the end of a line.
_TABLE = {
    "Number": "Sing:SG Plur:PL Dual:DU Ptan:PL Coll Pauc Tri",
    "Person": "1 2 3 4 0",
    "Gender": "Masc:M Fem:F Neut:N Com:C",
    "Case": "Nom Acc Dat Gen Erg Abs Loc Ins Voc Abl All Com Ben Ine Ill Ela Ade Ess Tra Par:PART Abe",
    "Tense": "Pres:PRS Past:PST Fut Imp:IMPF Pqp:PLPRF",
    "Aspect": "Perf:PFV Imp:IPFV Prog Hab Iter Prosp",
    "Mood": "Ind Imp Cnd:COND Sub:SBJV Pot Opt Jus Nec Des Int:Q Irr",
    "VerbForm": "Fin Inf Part:PTCP Ger Conv:CVB Sup Vnoun:NMLZ",
    "Voice": "Act Pass Mid Cau:CAUS Antip",
    "Polarity": "Neg Pos:AFF",
    "Definite": "Def Ind:INDF Spec Cons:CSTR",
    "Degree": "Pos Cmp:CMPR Sup:SUPL Abs",
    "Animacy": "Anim Inan Hum Nhum",
    "Evident": "Fh Nfh",
    "PronType": "Prs:PERS Dem Art Rel Int:Q Ind:INDF Tot Neg Rcp:RECP",
    "Clusivity": "In:INCL Ex:EXCL",
}
VALUES = {
    feature: {
        value.lower(): gloss or value.upper() for value, _, gloss in (v.partition(":") for v in row.split())
    }
    for feature, row in _TABLE.items()
}
# What stands for a feature whose value is Yes or a number.
_NAMES = {"Class": "CL", "NounClass": "CL", "Reflex": "REFL", "Question": "Q", "Classifier": "CLF"}
_LAYERS = {"psor": "POSS", "subj": "SBJ", "nsubj": "SBJ", "subject": "SBJ", "object": "OBJ"}
_LAYERED = re.compile("([A-Z][a-z]+)?(?P<name>Person|Number|Gender|Class)([A-Z][a-z]+)?")
_NOMINAL = ("Degree", "Person", "Number", "Gender", "Case")
# These go without saying in a stem's gloss.
_PLAIN = {("VerbForm", "Fin"), ("Mood", "Ind"), ("Voice", "Act"), ("Degree", "Pos")}


@lru_cache(maxsize=1 << 13)
def gloss_of(features: tuple[tuple[str, str], ...]) -> str:
    """Give the gloss of some features and their values, such as `3SG.PST`, `CL1` or `1PL.OBJ`."""
    layers: dict[str, dict[str, str]] = {}
    for feature, value in features:
        name, layer = split_name(feature)
        layers.setdefault(layer, {})[name] = ",".join(_gloss(name, each) for each in value.split(","))
    parts = []
    for layer, glosses in layers.items():
        if "Person" in glosses and "Number" in glosses:
            glosses["Person"] += glosses.pop("Number")
        parts += [*glosses.values(), _LAYERS.get(layer, layer.upper())]
    return ".".join(filter(None, parts))


def split_name(feature: str) -> tuple[str, str]:
    """Give a feature's plain name and its layer: `Number[obj]` and `ObjNumber` have the same two."""
    name, _, layer = feature.rstrip("]").partition("[")
    found = None if layer or name in _NAMES else _LAYERED.fullmatch(name)
    return (
        (found["name"], (found[1] or found[3]).lower()) if found and (found[1] or found[3]) else (name, layer)
    )


def _gloss(name: str, value: str) -> str:
    if known := VALUES.get(name, {}).get(value.lower()):
        return known
    label = _NAMES.get(name, name.upper())
    if value.lower() in ("yes", "no"):
        return label if value.lower() == "yes" else f"N{label}"
    return label + value if value.isdigit() else value.upper()


@lru_cache(maxsize=1 << 15)
def inflected_gloss(lemma: str, form: str, upos: str, feats: str, agrees: bool, is_english: bool) -> str:
    """Gloss a stem that is not its lemma, with the features that this real `form` expresses.

    A verb that `agrees` has kept its person and number, and any other word its case.
    """
    features = parse_features(feats)
    names: Iterable[str] = _NOMINAL
    if upos in VERBAL:
        names = ("Tense", "Mood", "VerbForm")
        if not is_english:
            names = (*names, "Voice", *(("Person", "Number", "Gender", "Case") if agrees else ()))
        elif features.get("VerbForm") == "Ger" or form.endswith("ing"):
            return f"{lemma}.PROG" if features.get("VerbForm") == "Part" else f"{lemma}.GER"
        elif agrees and form == "was":
            names = (*names, "Number")
        elif agrees and english.plainly_spelt(form).endswith(("s", "am", "'m")):
            names = (*names, "Person", "Number")
    elif is_english:
        # In English these are all that part a form from its lemma.
        is_personal = features.get("PronType") == "Prs"
        personal = ("Case",) if "Case" in features else ("Poss",)
        names = personal if is_personal else ("Degree", "Number") if features.get("Number") != "Sing" else ()
    elif not agrees:
        names = _NOMINAL[:-1]
    shown = tuple((name, features[name]) for name in names if name in features)
    gloss = gloss_of(tuple(item for item in shown if item not in _PLAIN))
    return f"{lemma}.{gloss}" if gloss else lemma
