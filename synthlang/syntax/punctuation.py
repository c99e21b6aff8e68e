"""Which marks end a sentence, and which quotes and brackets make a pair."""

from typing import NamedTuple

from synthlang.syntax.english import CLOSING_QUOTE_TAG, OPENING_QUOTE_TAG
from synthlang.trees.sentence import Sentence

_CLOSERS = {
    "(": {")"}, "[": {"]"}, "{": {"}"}, "<": {">"}, "<<": {">>"}, "（": {"）"}, "「": {"」"}, "『": {"』"},
    "《": {"》"}, "【": {"】"}, "-LRB-": {"-RRB-"}, "-LSB-": {"-RSB-"}, "-LCB-": {"-RCB-"},
    '"': {'"', "”"}, "“": {"”", '"'}, "„": {"“", "”", '"'}, "”": {"”"}, "``": {"''", '"'}, "''": {"''"},
    "'": {"'", "’"}, "‘": {"’", "'"}, "`": {"'"}, "«": {"»"}, "»": {"«", "»"}, "‹": {"›"},
}  # fmt: skip
# As the Moses tokenizer escapes them.
ESCAPED = {"&quot;": '"', "&apos;": "'", "&#91;": "[", "&#93;": "]", "&lt;": "<", "&gt;": ">"}
_CLOSERS |= {entity: _CLOSERS[mark] for entity, mark in ESCAPED.items() if mark in _CLOSERS}
_CLOSERS = {
    opener: closers | {entity for entity, mark in ESCAPED.items() if mark in closers}
    for opener, closers in _CLOSERS.items()
}
PAIRED = frozenset(_CLOSERS).union(*_CLOSERS.values())
QUOTES = frozenset(['"', "'", "''", "”", "“", "’", "»", "«", "›", "」", "』", "&quot;", "&apos;"])
# Whether each opens. For a straight quote, that depends.
_LONE = {'"': None, "&quot;": None, "“": None, "``": True, "「": True, "”": False, "''": False, "」": False}
SEPARATORS = frozenset(",;:，、；：،؛")
TERMINAL = ".?!…。？！।؟"


class Punctuation(NamedTuple):
    """`pairs` maps each opening mark to its closing mark; `final` lists the marks that end the sentence."""

    pairs: dict[int, int]
    final: list[int]


def is_mark(form: str) -> bool:
    """Say whether a form has no letter or digit, or is an escaped quote or bracket."""
    return form in ESCAPED or not any(map(str.isalnum, form))


def find_punctuation(sentence: Sentence) -> Punctuation:
    forms, relations = sentence.forms, sentence.relations
    size = len(forms)
    pairs = {} if PAIRED.isdisjoint(forms) else paired_marks(sentence)
    start = size
    while start and (relations[start - 1] == "punct" or not forms[start - 1].strip(TERMINAL)):
        start -= 1
    if not pairs:
        return Punctuation(pairs, list(range(start, size)))
    opener_of = {closer: opener for opener, closer in pairs.items()}
    final = []
    quoted_from = size
    for word in range(size - 1, start - 1, -1):
        if word in opener_of and opener_of[word] < start:
            quoted_from = opener_of[word]
            continue
        # A full stop that hangs from a word inside the quotes is the quotation's, and moves with it.
        if sentence.parents[word] < quoted_from or quoted_from == size:
            final.append(word)
    return Punctuation({a: b for a, b in pairs.items() if a < start}, final[::-1])


def paired_marks(sentence: Sentence) -> dict[int, int]:
    """Map each opening quote or bracket to its closing one, if it has one."""
    forms = sentence.forms
    pairs = {}
    opened: list[int] = []
    for word in [word for word, form in enumerate(forms) if form in PAIRED]:
        if sentence.relations[word] != "punct":
            continue
        form = forms[word]
        tag = sentence.xpos[word]
        # Looking a few marks back gets past a stray one and stays linear.
        depths = range(len(opened) - 1, max(len(opened) - 4, -1), -1)
        depth = next((d for d in depths if form in _CLOSERS[forms[opened[d]]]), None)
        # Taggers confuse straight quotes, so an opening tag is trusted only if the tree agrees.
        may_open = sentence.parents[word] > word
        if depth is not None and not (may_open and tag == sentence.xpos[opened[depth]] == OPENING_QUOTE_TAG):
            if word > opened[depth] + 1:
                pairs[opened[depth]] = word
            del opened[depth:]
        elif form in _CLOSERS and (tag != CLOSING_QUOTE_TAG or may_open):
            opened.append(word)
    return pairs


def lone_marks(sentence: Sentence, pairs: dict[int, int]) -> dict[int, int]:
    """Pair the marks of a quotation that runs over several sentences with this one's start or end."""
    paired = {*pairs, *pairs.values()}
    lone: dict[int, int] = {}
    for word in [word for word, form in enumerate(sentence.forms) if form in _LONE and word not in paired]:
        if sentence.relations[word] != "punct" or any(start < word < end for start, end in pairs.items()):
            continue
        opens = _LONE[sentence.forms[word]]
        if opens is None:
            before, after = ("SpaceAfter=No" in sentence.misc[at] for at in (max(0, word - 1), word))
            by_tag = {OPENING_QUOTE_TAG: True, CLOSING_QUOTE_TAG: False}.get(sentence.xpos[word])
            opens = after if before != after else by_tag
        if opens and word:
            # What follows is all inside it.
            return lone | {word: len(sentence)}
        if opens is False:
            lone = {-1: word}
    return lone
