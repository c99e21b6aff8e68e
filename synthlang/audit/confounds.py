"""Each kind of confound in plain words, with what closes it."""

from typing import NamedTuple


class Wording(NamedTuple):
    description: str
    setting: str


_ARRANGE = "`out.arrange` in place of `out.order` in the rule that moves words"
_PRONOUNS = "`--controlled`, or the rule `caseless-pronouns`"
_COMPLETE = "`--controlled`, or `complete = true` in the rule `case`"
_NATIVE = "`--controlled`, or the rule `caseless-arguments`"
_NO_SETTING = "no setting; it comes from the source language or from a rule of your own"
KINDS = {
    "pronoun-case": Wording("A personal pronoun keeps its case", _PRONOUNS),
    "article-form": Wording(
        "The article's form shows which word used to follow it",
        "`--controlled`, or the rule `invariant-article`",
    ),
    "clitic": Wording(
        "A clitic is parted from its host, and shows it", "`--controlled`, or the rule `full-forms`"
    ),
    "unmarked-argument": Wording("An argument has no case marker", _COMPLETE),
    "marker-inside-unit": Wording("An argument's marker stands inside a name or another unit", _COMPLETE),
    "alike-markers": Wording(
        "Two markers come out alike", "another form in the rule `mark`, or another seed if one is invented"
    ),
    "stale-features": Wording(
        "In CoNLL-U, FEATS or XPOS show agreement or case that the words have lost",
        "`--controlled`, or the rule `true-features`",
    ),
    "broken-unit": Wording("A name, fixed expression or other unit is split or permuted", _ARRANGE),
    "stranded-punctuation": Wording(
        "A separator is left first, last or beside another, which shows the old order",
        f"the rule `drop-punctuation`, or {_ARRANGE}",
    ),
    "stems": Wording(
        "A word's stem differs from the control's",
        "the same `--controlled`, `--agreement`, `--casing` and respelling rules in every language",
    ),
    "lemma-stems": Wording(
        "A noun is its bare lemma in only one of this language and the control, since it is marked there",
        _NATIVE,
    ),
    "token-count": Wording(
        "The number of tokens differs from the control's, so scores per token cannot be compared",
        "scores per sentence, or a control that adds and drops as many words",
    ),
    "piece-count": Wording(
        "The number of pieces differs from the control's, so scores per piece cannot be compared",
        "scores per sentence, or a control whose markers take as many pieces",
    ),
}
_CUE_NAMES = {
    "order": "Word order",
    "markers": "A noun's marker or ending",
    "pronouns": "A pronoun's form",
    "articles": "An article or adposition",
    "agreement": "The verb's agreement",
}


def other_clause(*, draws_orders: bool) -> Wording:
    setting = (
        "`--per-clause`, or `per_clause = true` in the language or its rule `clause-order`, "
        "as in `language = { per_clause = true }` in a study file with factors"
    )
    if not draws_orders:
        setting = "a `where` that names the verb in the rule that orders, so that its `rate` picks clauses"
    return Wording("Another clause shows the sentence's order, and so tells subject from object", setting)


def role_cue(cue: str, lang: str, *, keeps_case: bool) -> Wording:
    settings = {"agreement": "`--agreement lemma`"}
    if keeps_case:
        settings |= dict.fromkeys(("markers", "pronouns", "articles"), _NATIVE)
    if lang == "en":
        # A clitic such as *'ll* goes with some subjects only, and so acts as agreement.
        settings = {"pronouns": _PRONOUNS, "agreement": "`--agreement remove` with `--controlled`"}
    description = f"{_CUE_NAMES[cue]} tells subject from object, though no built-in rule provides it"
    return Wording(description, settings.get(cue, _NO_SETTING))
