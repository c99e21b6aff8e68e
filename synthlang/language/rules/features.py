"""Rules that change the features that words express."""

from functools import lru_cache

from synthlang.draws import Draws
from synthlang.language.rules import Rule, rule
from synthlang.language.rules.forms.case import LEMMA_CLASSES
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.native_case import NATIVE_CASE
from synthlang.trees.labels import VERBAL

# In `Realization.removed`, this says that only the source still has its verbs' person and number.
AGREEMENT_TAGS = "agreement tags"
_INFLECTED = frozenset({*VERBAL, "PRON"})
_AGREEMENT = ("Person", "Number")
_INFLECTION = (*_AGREEMENT, "Gender", "Tense", "Mood", "VerbForm", "Voice", "Polarity", "Case")


# It has no stage, since it follows rules of every stage.
@rule("true-features")
class TrueFeatures(Rule):
    """Take out of FEATS and XPOS the agreement and case that earlier rules took out of the forms.

    A feature that `mark` shows stays. Put this rule last, since it describes what the rules before it did. A
    controlled language has it.
    """

    needs_relations = needs_words = False

    def describe(self) -> str:
        return ""

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree, removed, is_english = out.tree, out.removed, out.lang == "en"
        of_some = out.removed_from
        if not (removed.union(*of_some.values()) if of_some else removed).isdisjoint(
            ("agreement", "inflection")
        ):
            out.removed |= {AGREEMENT_TAGS}
        may_lose = _INFLECTED if is_english or NATIVE_CASE in removed else _INFLECTED.union(LEMMA_CLASSES)
        for word, upos in enumerate(out.source.upos):
            if upos not in may_lose:
                continue
            lost: tuple[str, ...]
            if of_some:
                removed = out.removed.union(of_some.get(word, ()))
            if upos in VERBAL and "inflection" in removed:
                xpos = english.BASE_TAG if tree.xpos[word].startswith(english.BASE_TAG) else "_"
                lost = _INFLECTION
            elif upos in VERBAL and "agreement" in removed:
                xpos = tree.xpos[word].replace(english.THIRD_SINGULAR_TAG, english.OTHER_PRESENT_TAG)
                lost = _AGREEMENT
            elif not is_english and word in out.marked and upos in LEMMA_CLASSES:
                xpos, lost = "_", ("Case", "Definite")
            elif upos == "PRON" and "pronoun case" in removed and english.caseless_form(out.source[word]):
                xpos, lost = tree.xpos[word], ("Case",)
            else:
                continue
            if shown := tree.expressed.get(word):
                lost = tuple(name for name in lost if name not in shown)
            tree.retag(word, xpos, _without(tree.feats[word], lost))


@lru_cache(maxsize=4096)
def _without(feats: str, lost: tuple[str, ...]) -> str:
    return "|".join(item for item in feats.split("|") if item.partition("=")[0] not in lost) or "_"
