"""The little that the rules must know of source languages other than English."""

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
# By language code, the lemmas that mean *and* and *one*.
AND, ONE = (
    {code: frozenset(words.split(",")) for code, words in (entry.split(":") for entry in table.split())}
    for table in (_AND, _ONE)
)
_DOTTED_I = ("tr", "az")


def lowered(text: str, lang: str) -> str:
    return (text.replace("İ", "i").replace("I", "ı") if lang in _DOTTED_I else text).lower()


def cased_like(model: str, word: str, lang: str = "en") -> str:
    """`word` with the capitals of the form that it replaces."""
    if not model[:1].isupper():
        return word
    size = len(word) if len(model) > 1 and model.isupper() else 1
    return (word[:size].replace("i", "İ") if lang in _DOTTED_I else word[:size]).upper() + word[size:]
