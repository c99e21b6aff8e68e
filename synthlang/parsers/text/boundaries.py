"""Where text can be cut without a parser."""

import re

TITLE = "Mrs?|Ms|Messrs|Dr|Prof|Rev|Gen|Col|Capt|Lt|Sgt|Sen|Gov|St|Mt|Jr|Sr|vs|cf|e\\.g|i\\.e"
_ENDS_IN_TITLE = re.compile(rf"\b(?:{TITLE}|[A-Z])\Z")
_STOP = re.compile(
    # With any closing marks, before something that is not in lower case.
    r"""[.?!।؟]["'”’)\]]*+(?: [”’)\]])*+(?: "(?= (?:"|\Z)))? (?![a-zß-ÿа-я,;:.?!]|["'”’)\]]\Z)"""
    r"""|[.?!]["'”’]?(?:--++|—++)(?=["'“‘]?[A-Z])"""
    # In text that is split into words, and so may be in lower case throughout.
    r"|(?<=\w\w )[.?!] (?=\w)"
    r"|[。？！][”’」』）]*+ ?(?![。？！]|\Z)"
)
_OPENING_WORDS = "The|An?|He|She|It|They|We|I|You|But|And|Then|This|That|There|His|Her|When|What|So|In"
# A word before a stop may be an abbreviation, unless it is in lower case or an opening word follows.
_PLAIN_STOP = {
    is_english: re.compile(
        rf"""(?<![\w.])(?!(?:{TITLE}|viz|approx|etc)\.)(?:[a-z]{{{2 if is_english else 6},}}|[A-Z][a-z]+"""
        rf"""(?=\W+(?:{_OPENING_WORDS})\b(?!\.)))(?:\.["'”’)]*+|[?!])(?=\s+["'“‘(]?[A-Z])"""
    )
    for is_english in (True, False)
}
_CLOSERS = r"""["'”’)\]」』]*"""
# The strongest first.
_MARKS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:\w\w\w ?[.?!…]+{_CLOSERS}(?=\s)|[。？！]{_CLOSERS})",
        rf"(?:;{_CLOSERS}(?=\s)|；)",
        rf"(?::{_CLOSERS}(?=\s)|：)",
        r"(?:--+|—+|(?<=\s)[-–](?=\s))",
        rf"(?:,{_CLOSERS}(?=\s)|[，、])",
        r"""[.?!"”)\]](?=\s)""",
    )
]


def split_at_stops(text: str) -> list[str]:
    """The sentences of a text whose white space is all single spaces. Titles and initials end none."""
    ends = [
        found.end()
        for found in _STOP.finditer(text)
        if found[0][0] != "." or not _ENDS_IN_TITLE.search(text, max(0, found.start() - 7), found.start())
    ]
    return [text[start:end].strip() for start, end in zip([0, *ends], [*ends, None])]


def plain_stops(text: str, is_english: bool) -> list[int]:
    """The ends of the stops that end a sentence whatever a parser says."""
    return [found.end() for found in _PLAIN_STOP[is_english].finditer(text)]


def strongest_cut(text: str, near: int) -> int | None:
    """The end of the strongest mark inside the text, and of equals the one that is closest to `near`."""
    size = len(text.rstrip())
    for mark in _MARKS:
        if ends := [found.end() for found in mark.finditer(text) if found.start() and found.end() < size]:
            return min(ends, key=lambda end: abs(end - near))
    return None
