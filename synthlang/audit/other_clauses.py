"""What the other clauses of a sentence show of the order that it was given."""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations

from synthlang.trees.labels import NOMINAL, VERBAL
from synthlang.trees.sentence import Sentence

# Which of two parts of a clause comes first, as `SV` and `OV` for *she it saw*.
Precedences = tuple[str, ...]
_SWAP = str.maketrans("SO", "OS")
_SUBJECTS, _OBJECTS = ("nsubj", "csubj"), ("obj", "iobj", "ccomp", "xcomp")


def precedences(parts: Mapping[str, int | None], fronted: Collection[int]) -> Precedences:
    """A fronted phrase is left out, since it comes first in any order."""
    places = sorted((word, part) for part, word in parts.items() if word is not None and word not in fronted)
    return tuple(first + second for (_, first), (_, second) in combinations(places, 2))


def swapped(pairs: Precedences) -> Precedences:
    return tuple(pair.translate(_SWAP) for pair in pairs)


def evident_orders(sentence: Sentence, fronted: Mapping[int, Collection[int]]) -> dict[int, Precedences]:
    """Give, by its head, what each clause shows whose parts cannot be taken for each other.

    *It rained* shows the subject's side of the verb, and *to see it* the object's. *It was icy* and
    *she said that it rained* show a whole order. A clause with two noun phrases shows nothing by itself.
    """
    found, relations = {}, sentence.relations
    for head, upos in enumerate(sentence.upos):
        below = {relations[word]: word for word in sentence.families[head] if word != head}
        if "cop" not in below and upos not in VERBAL:
            continue
        subject = next((below[name] for name in _SUBJECTS if name in below), None)
        other: int | None
        if "cop" in below:
            verb, other = below["cop"], head
            is_noun_phrase = upos in NOMINAL and "case" not in below
        else:
            verb, other = head, next((below[name] for name in _OBJECTS if name in below), None)
            is_noun_phrase = "obj" in below or "iobj" in below
        if "nsubj" in below and is_noun_phrase:
            continue
        found[head] = precedences({"S": subject, "V": verb, "O": other}, fronted.get(head, ()))
    return found


def support(own: Precedences, others: Iterable[str]) -> int:
    """Count how many more of `others` go against a clause's swapped roles than against its true ones."""
    rival = swapped(own)
    return sum((pair[::-1] in rival) - (pair[::-1] in own) for pair in others)
