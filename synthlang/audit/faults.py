"""The confounds that can be seen in one sentence of one language."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from synthlang.language.definition import Language
from synthlang.language.rules.forms.case import LEMMA_CLASSES
from synthlang.realization.insertions import AFTER
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.morphology import folded_features
from synthlang.syntax.native_case import NATIVE_CASE
from synthlang.syntax.other_languages import lowered
from synthlang.syntax.punctuation import SEPARATORS, find_punctuation
from synthlang.syntax.units import last_piece
from synthlang.trees.labels import VERBAL
from synthlang.trees.sentence import Sentence, lemma_of


class FaultFinder:
    """Reads what the rules made, so that it finds the faults of a user's rule too."""

    def __init__(self, language: Language) -> None:
        self._marking = next((rule for rule in language.rules if rule.marks_every_argument), None)
        self._ignores_tree = any(rule.breaks_phrases for rule in language.rules)
        self._hides_lemmas = any(rule.hides_spellings for rule in language.rules)

    def __call__(self, out: Realization, control: Realization) -> list[str]:
        """The kinds of confound that this sentence has."""
        # A particle does not part two words, as far as these confounds go.
        order = [word for word in out.order if not out.tree.is_added(word)]
        is_english = out.lang == "en"
        position = {word: at for at, word in enumerate(order)}
        keeps_units = not (self._ignores_tree or out.splits_units)
        found = {
            "pronoun-case": is_english and _has_pronoun_case(out),
            "article-form": is_english and _has_parted_article(out, position),
            "clitic": is_english and _has_parted_clitic(out, position),
            "unmarked-argument": self._marking
            and _has_unmarked_argument(out, self._marking.has_empty_markers),
            "marker-inside-unit": _has_marker_inside_unit(out),
            "stale-features": any(_stale_features(out)),
            "broken-unit": keeps_units and _has_broken_unit(out, position),
            "stranded-punctuation": not self._ignores_tree and _has_stranded_separator(out.source, order),
            "stems": _stems_differ(out, control, self._hides_lemmas),
            "lemma-stems": not is_english and _has_bare_lemma(out, control),
            "token-count": len(out.tree) != len(control.tree),
        }
        return [kind for kind, is_found in found.items() if is_found]


def _spelling(out: Realization, word: int) -> str:
    """In lower case, with all of its pieces if it was typed with spaces in it."""
    return lowered("".join(out.forms[word : last_piece(out.source, word) + 1]), out.lang)


def _has_pronoun_case(out: Realization) -> bool:
    pronouns = (word for word in out.source if word.upos == "PRON")
    # Only forms that exist for case count, and not misspellings such as *u*.
    return any(
        _spelling(out, word.index) in english.SUBJECT_FORMS and english.caseless_form(word)
        for word in pronouns
    )


def _are_parted(position: dict[int, int], left: int, right: int) -> bool:
    return left in position and right in position and position[left] + 1 != position[right]


def _has_parted_article(out: Realization, position: dict[int, int]) -> bool:
    return any(
        upos == "DET" and form.lower() == english.VOWEL_ARTICLE and _are_parted(position, word, word + 1)
        for word, (form, upos) in enumerate(zip(out.forms, out.source.upos))
    )


def _has_parted_clitic(out: Realization, position: dict[int, int]) -> bool:
    reduced = set()
    for word in out.source:
        form = out.forms[word.index].lower()
        if english.full_form(form, word.lemma.lower(), word.upos) != form:
            reduced.add(word.index)
    # The *wo* of *wo n't* is a host, and leans on nothing.
    return any(word + 1 not in reduced and _are_parted(position, word - 1, word) for word in reduced)


def _has_unmarked_argument(out: Realization, has_empty_markers: bool) -> bool:
    tree = out.tree

    def is_marked(word: int) -> bool:
        if (host := out.marked.get(word)) is None:
            return False
        has_affix = any(len(tree.morphs(at)) > 1 for at in (word, host))
        return has_empty_markers or has_affix or any(map(tree.is_added, tree.families[word]))

    return not all(is_marked(argument.word) for argument in out.all_arguments)


def _has_marker_inside_unit(out: Realization) -> bool:
    tree = out.tree
    if not (tree.suffixes or tree.prefixes or out.marked):
        return False
    arguments = {argument.word for argument in out.all_arguments}
    # By the source's units, since a particle inside one may hide it.
    for head, unit in tree.real.derived(out.core.frames[False]).units.items():
        if head not in arguments:
            continue
        words = [word for word in unit if tree.upos[word] != "PUNCT" or word == head]
        # `mark` puts a unit's marker at its edge, so one of its morphs inside is that word's own.
        inner = (
            *(morph for word in words[:-1] for morph in tree.suffixes.get(word, ())),
            *(morph for word in words[1:] for morph in tree.prefixes.get(word, ())),
        )
        if any(not morph.rule.startswith("mark ") for morph in inner):
            return True
        ties = (tree.ties[word] for word in tree.families[head] if word in tree.ties)
        if head in out.marked and any(place == AFTER and anchor in words[:-1] for place, anchor in ties):
            return True
    return False


def _stale_features(out: Realization) -> Iterator[bool]:
    for word in out.source:
        removed = out.removed.union(out.removed_from.get(word.index, ()))
        lost_agreement = not removed.isdisjoint(("agreement", "inflection"))
        shown, is_marked = map(str.lower, out.tree.expressed.get(word.index, ())), word.index in out.marked
        features = folded_features(out.tree.feats[word.index]).keys() - shown
        if word.upos in VERBAL and lost_agreement:
            yield "person" in features or "number" in features
            yield out.tree.xpos[word.index] == english.THIRD_SINGULAR_TAG
        elif "case" in features and out.lang != "en":
            yield is_marked and word.upos in LEMMA_CLASSES and NATIVE_CASE not in removed
        elif "case" in features and (is_marked or "pronoun case" in removed):
            yield english.caseless_form(word) is not None


def _has_broken_unit(out: Realization, position: dict[int, int]) -> bool:
    kept = ([word for word in unit if word in position] for unit in out.units)
    return any(_are_parted(position, *pair) for words in kept for pair in pairwise(words))


def _has_stranded_separator(source: Sentence, order: list[int]) -> bool:
    """Does the line have more of them at its start, together or at its end than its source had?"""
    if SEPARATORS.isdisjoint(source.forms):
        return False
    final = set(find_punctuation(source).final)

    def stranded(line: list[int]) -> Counter[str]:
        is_separator = [source.forms[word] in SEPARATORS for word in line]
        places = Counter(start=is_separator[0] if line else 0)
        for at in (at for at in range(len(line)) if is_separator[at]):
            places["together"] += at > 0 and is_separator[at - 1]
            places["end"] += at + 1 == len(line) or line[at + 1] in final
        return places

    return bool(stranded(order) - stranded(list(range(len(source)))))


def _marked_in_one(out: Realization, control: Realization) -> list[int]:
    return [word for word in out.marked.keys() ^ control.marked.keys() if word < len(out.source)]


def _stems_differ(out: Realization, control: Realization, hides_lemmas: bool) -> bool:
    differing = {word for word in range(len(out.source)) if out.forms[word] != control.forms[word]}
    # To lose its inflection is what a stripped word is for.
    for word in out.tree.stripped ^ control.tree.stripped:
        if word < len(out.source):
            differing.difference_update(range(word, last_piece(out.source, word) + 1))
    # A marker carries the number and case that its word gave up, so that word's lemma is no confound.
    for word in _marked_in_one(out, control):
        lemma = lowered(lemma_of(out.source, word), out.lang)
        bare = english.SUBJECT_FORMS.get(lemma, lemma).lower() if out.lang == "en" else lemma
        if hides_lemmas or _spelling(out if word in out.marked else control, word) in (lemma, bare):
            differing.difference_update(range(word, last_piece(out.source, word) + 1))
    return bool(differing)


def _has_bare_lemma(out: Realization, control: Realization) -> bool:
    """Outside English, a noun's form may hold more than number and case, such as its article or possessor."""
    return any(out.forms[word] != control.forms[word] for word in _marked_in_one(out, control))
