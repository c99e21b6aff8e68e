"""The little that the rules must know of source languages other than English."""

from functools import lru_cache

from synthlang.syntax.english import plainly_spelt
from synthlang.trees.sentence import Word

_AND = """
    ar:و bg:и ca:i cs:a,i da:og de:und,sowie el:και es:y,e et:ja,ning fi:ja,sekä fr:et he:ו
    hi:और,तथा,एवं hr:i,te hu:és id:dan,serta it:e,ed ko:및,그리고 la:et,atque,ac,que lt:ir lv:un
    nl:en no:og nb:og nn:og pl:i,oraz pt:e ro:și,şi ru:и sk:a sl:in,ter sr:i,и sv:och tr:ve
    uk:і,й,та zh:和,與,与,及,以及
"""
_ONE = """
    ar:واحد bg:един ca:un cs:jeden da:en,én de:ein,eins el:ένας es:uno,un et:üks fi:yksi
    fr:un he:אחד,אחת hi:एक hr:jedan hu:egy id:satu it:uno,un ja:一 ko:하나,한 la:unus lt:vienas
    lv:viens nl:één,een no:en,én,ett nb:en,én nn:ein pl:jeden pt:um ro:unu,un ru:один
    sk:jeden sl:en,eden sr:jedan sv:en,ett tr:bir uk:один zh:一
"""
_RELATIVES = """
    bg:който,чийто,където cs:který,jenž de:welcher,wo es:que,quien,cual,cuyo,donde fi:joka,mikä
    fr:qui,que,dont,où,lequel he:אשר hr:koji,čiji id:yang it:che,cui,quale la:qui nl:welk,wie,waar
    pl:który,jaki pt:que,qual,cujo,onde ro:care ru:который,чей,кто,что,какой,где sk:ktorý uk:який,котрий,чий
"""
# By language code, the lemmas that mean *and* and *one*, and those of relative words.
AND, ONE, RELATIVES = (
    {code: frozenset(words.split(",")) for code, words in (entry.split(":") for entry in table.split())}
    for table in (_AND, _ONE, _RELATIVES)
)
INFINITIVE_MARKERS = ("zu", "att", "å", "at")
_DOTTED_I = ("tr", "az")
# These put no spaces between words.
UNSPACED = frozenset({"zh", "ja", "yue", "lzh", "wuu", "th", "lo", "km", "my"})
# These write *l'* against the next word, and these *-il* against the last.
ELIDING, HYPHENATING = frozenset({"fr", "it", "ca"}), frozenset({"fr", "ca", "pt", "ro"})
# By language code, the marks that stand apart from the word that they belong to.
SPACED_MARKS = {"fr": frozenset(";:!?«»‹›%")}
CAPITAL_NOUNS = frozenset({"de", "lb"})


# By language code, the full forms of elided words. A second form is the feminine.
ELISIONS = {
    "fr": {
        **{f"{stem}'": (f"{stem}e",) for stem in "c d j m n s t qu jusqu lorsqu puisqu quoiqu".split()},
        "l'": ("le", "la"),
        "ç'": ("ça",),
        "cet": ("ce",),
    },
    "it": {
        **{f"{stem}'": (f"{stem}i",) for stem in "c d m s t v".split()},
        **{f"{stem}'": (f"{stem}o", f"{stem}a") for stem in "l quest quell tutt".split()},
        **{f"{stem}'": (f"{stem}a",) for stem in "un nessun cos senz".split()},
        **{f"{stem}'": (f"{stem}e",) for stem in "n anch com dov".split()},
    },
}
# Each first form shows how the next word began.
_ITALIAN_DETERMINERS = {
    "lo": "il", "gli": "i", "uno": "un", "quello": "quel", "quegli": "quei", "nessuno": "nessun",
}  # fmt: skip


def unelided(form: str, word: Word, lang: str) -> str:
    """Give the form that a French or Italian word has when it leans on no neighbour.

    `form` is the word's present form, in lower case. Any other word comes back as it is.
    """
    spelt = plainly_spelt(form)
    if lang == "fr" and word.upos == "PRON" and spelt.startswith("-"):
        return spelt.removeprefix("-t-").removeprefix("-") or form
    if (lang, spelt, word.upos) == ("fr", "s'", "SCONJ"):
        return "si"
    gender = word.feats.get("Gender")
    if gender is None and word.upos == "DET" and word.parent is not None:
        gender = word.parent.feats.get("Gender")
    full = ELISIONS[lang].get(spelt, (form,))[-1 if gender == "Fem" else 0]
    return _ITALIAN_DETERMINERS.get(full, full) if (lang, word.upos) == ("it", "DET") else full


def lowered(text: str, lang: str) -> str:
    return (text.replace("İ", "i").replace("I", "ı") if lang in _DOTTED_I else text).lower()


def with_initial(text: str, lang: str, *, capital: bool) -> str:
    """Give `text` with a capital or a small letter at its start, after any marks."""
    at = next((at for at, letter in enumerate(text) if letter.isalnum()), 0)
    old = text[at : at + 1]
    new = ("İ" if old == "i" and lang in _DOTTED_I else old.title()) if capital else lowered(old, lang)
    # A letter such as *ß* has no one letter for its other case.
    return text[:at] + new + text[at + 1 :] if len(new) == 1 else text


@lru_cache(maxsize=1 << 14)
def cased_like(model: str, word: str, lang: str = "en") -> str:
    """Give `word` with the capitals of the form that it replaces."""
    if not model[:1].isupper():
        return word
    model = model.rstrip("'’") if lang in ELIDING else model
    size = len(word) if len(model) > 1 and model.isupper() else 1
    return (word[:size].replace("i", "İ") if lang in _DOTTED_I else word[:size]).upper() + word[size:]
