"""Case markers on arguments, and their copies on the verb."""

from dataclasses import dataclass
from functools import lru_cache

from synthlang.rules.casing import cased_like
from synthlang.rules.draws import Draws
from synthlang.rules.paradigms import CLASS_SHARES, PARADIGMS, Lexicon
from synthlang.trees.realization import Realization
from synthlang.trees.sentence import lemma_of

VERB_MARKINGS = {"all": ("dobj", "iobj", "nsubj"), "subject": ("nsubj",), "none": ()}


@dataclass(frozen=True)
class CaseMarking:
    """Give each nominal argument one suffix for its role and number, and repeat them on its verb."""

    paradigm: str
    verb_marking: str
    lexicon: Lexicon | None = None

    def __call__(self, out: Realization, draws: Draws) -> None:
        source, suffixes = out.source, out.suffixes
        paradigm = PARADIGMS[self.paradigm]
        on_verbs: dict[int, dict[str, str]] = {}
        for word, role, number, verb in out.analysis.arguments:
            upos = source.upos[word]
            if upos == "PRON" or (number == "pl" and upos != "NUM"):
                out.forms[word] = cased_like(source.forms[word], lemma_of(source, word))
            markers = paradigm[f"{role}.{number}"]
            marker = markers[self._declension(lemma_of(source, word), draws) if len(markers) > 1 else 0]
            suffixes[word] = suffixes.get(word, "") + marker
            out.arguments_marked += 1
            if verb is not None:
                on_verbs.setdefault(verb, {}).setdefault(role, marker)
        roles = VERB_MARKINGS[self.verb_marking]
        for verb, by_role in on_verbs.items():
            for role in roles:
                if role in by_role:
                    suffixes[verb] = suffixes.get(verb, "") + by_role[role]

    def _declension(self, lemma: str, draws: Draws) -> int:
        if self.lexicon:
            return self.lexicon.class_of(lemma) - 1
        return _drawn_declension(lemma.lower(), draws.seed, CLASS_SHARES)

    @property
    def signature(self) -> str:
        lexicon = f"|lexicon:{self.lexicon.digest}" if self.lexicon else ""
        return f"case:{self.paradigm}|verb-marking:{self.verb_marking}{lexicon}"


@lru_cache(maxsize=1 << 15)
def _drawn_declension(lemma: str, seed: int, shares: tuple[float, ...]) -> int:
    return Draws(seed, 0).about(lemma).choice("declension", dict(enumerate(shares)))
