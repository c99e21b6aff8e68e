"""Letter case. These rules have no stage, since they follow rules of every stage."""

from collections.abc import Iterator

from synthlang.draws import Draws
from synthlang.language.rules import Rule, rule
from synthlang.realization.spacing import TOKEN_CAPITALS
from synthlang.realization.tree import Realization
from synthlang.syntax import english
from synthlang.syntax.other_languages import CAPITAL_NOUNS, cased_like, lowered, with_initial
from synthlang.syntax.punctuation import TERMINAL, is_mark, paired_marks
from synthlang.trees.labels import VERBAL
from synthlang.trees.sentence import Sentence

_SENTENCE_BREAKS = frozenset([".", "?", "!", ":", '"', "“", "``", "‘", "«", "„", "&quot;"])
# Stands for the mark before a sentence's first word.
_START = -1


class CasingRule(Rule):
    needs_relations = False


@rule("lower-case")
class LowerCase(CasingRule):
    """Lower every word but the markers, since a capital would give away the source's first word.

    This is `--casing lower`.
    """

    signature = "casing:lower"
    needs_tree = False

    def __call__(self, out: Realization, draws: Draws) -> None:
        # One call for the sentence is twice as fast as one a word.
        own = out.tree.forms[: len(out.source.forms)]
        forms = lowered("\t".join(own), out.core.lang).split("\t")
        if len(forms) != len(own) or "Protected" in out.source.comments:
            forms = [
                form if _is_protected(out.source, word) else lowered(form, out.lang)
                for word, form in enumerate(own)
            ]
        out.forms = forms
        for word in out.tree.ties:
            if not out.tree.is_marker(word):
                out.forms[word] = lowered(out.forms[word], out.lang)
        if out.source.ranges:
            out.removed |= {TOKEN_CAPITALS}

    def describe(self) -> str:
        return "Words are written in small letters, even names and the first word of a sentence."


@rule("true-case")
class TrueCase(CasingRule):
    """Lower only the capitals that words owe to their position.

    This is `--casing true`.
    """

    signature = "casing:true"

    def __call__(self, out: Realization, draws: Draws) -> None:
        opens_sentence = True
        for word, form in enumerate(out.source.forms):
            if is_mark(form):
                opens_sentence = opens_sentence or form in _SENTENCE_BREAKS
                continue
            if opens_sentence and not _owns_capital(out, word):
                out.forms[word] = lowered(out.forms[word][:1], out.lang) + out.forms[word][1:]
                _lower_token(out, word)
            opens_sentence = False

    def describe(self) -> str:
        return "Names keep their capitals, but a word takes none for starting a sentence."


@rule("sentence-case")
class SentenceCase(CasingRule):
    """Move each capital that was owed to position to the word that has that position now.

    This is `--casing sentence`.

    Names, English `I`, German nouns and words such as `iPhone` keep their letter case. The same is done
    inside a quotation or a parenthesis. A sentence that began with a small letter gains no capital. A word
    with `Protected=Yes` in MISC never changes, under any `--casing`.
    """

    signature = "casing:sentence"
    doses_sentences = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        source, slots = out.source, out.order
        # For each slot, the first word after it in the output.
        following: dict[int, int | None] = {}
        word = None
        for slot in [*reversed(slots), _START]:
            following[slot] = word
            if slot >= len(source) or (slot != _START and _is_word(source, slot)):
                word = slot
        moves = [(old, following.get(mark)) for mark, old in _openings(out)]
        for old in {old for old, _ in moves} - {new for _, new in moves if new not in out.prefixes}:
            if not _keeps_capital(out, old):
                out.forms[old] = with_initial(out.forms[old], out.lang, capital=False)
                _lower_token(out, old)
        for old, new in moves:
            if new is not None and (new != old or new in out.prefixes):
                _capitalise(out, new)

    def describe(self) -> str:
        return "Names and the first word of a sentence start with a capital."


def cased_for_place(out: Realization, word: int, form: str) -> str:
    """Give `form` with the capitals that `word` owes to its place, and not with those of a name or of *I*."""
    old = out.forms[word]
    if len(old) > 1 and old.isupper() and "".join(out.source.forms).isupper():
        return cased_like(old, form, out.lang)
    if not old[:1].isupper() or _has_fixed_spelling(form):
        return form
    is_owed = not out.tree.is_added(word) and (
        not _keeps_capital(out, word) or any(word == first for _, first in _openings(out))
    )
    return with_initial(form, out.lang, capital=True) if is_owed else form


def _openings(out: Realization) -> Iterator[tuple[int, int]]:
    """The capitalised first words of the source and of sentences inside it, each after its mark."""
    source, pairs = out.source, out.source.derived(paired_marks)
    tokens, closers = {token.first: token.form for token in source.ranges}, set(pairs.values())
    marks = [_START]
    for word, form in enumerate(source.forms):
        if not _is_word(source, word):
            if (
                word in pairs
                or (form in _SENTENCE_BREAKS and word not in closers)
                or not form.strip(TERMINAL)
            ):
                marks.append(word)
            continue
        initial = next(filter(str.isalnum, tokens.get(word, "") + form))
        if marks and (not initial.islower() or _is_protected(source, word)):
            # A name, a number or a sentence's first word does not show that this mark asks for a capital.
            is_evidence = initial.isupper() and marks[0] != _START and not _keeps_capital(out, word)
            for mark in marks:
                if is_evidence or mark == _START or _opens_clause(source, mark, pairs):
                    yield mark, word
        marks = []


def _opens_clause(sentence: Sentence, mark: int, pairs: dict[int, int]) -> bool:
    if mark not in pairs:
        return sentence.forms[mark] in (".", "?", "!")
    is_set_off = mark == 0 or sentence.forms[mark - 1] in (",", ":")
    return is_set_off and any(tag in VERBAL for tag in sentence.upos[mark : pairs[mark]])


def _lower_token(out: Realization, word: int) -> None:
    """A multiword token may have a capital that its first word lacks."""
    if any(token.first == word for token in out.source.ranges):
        out.removed |= {TOKEN_CAPITALS}


def _capitalise(out: Realization, slot: int) -> None:
    source, lang = out.source, out.lang
    if out.prefixes.get(slot):
        out.prefixes[slot] = with_initial(out.prefixes[slot], lang, capital=True)
    elif slot >= len(source) or not (_is_protected(source, slot) or _has_fixed_spelling(out.forms[slot])):
        out.forms[slot] = with_initial(out.forms[slot], lang, capital=True)


def _has_fixed_spelling(form: str) -> bool:
    """Such as *iPhone*, an address, or a clitic that starts with its apostrophe."""
    is_address = "@" in form or "://" in form or form.startswith("www.")
    return is_address or form[1:] != form[1:].lower() or form.startswith(("'", "’", "&"))


def _is_word(sentence: Sentence, word: int) -> bool:
    is_label = sentence.upos[word] == "PUNCT" or sentence.xpos[word] == english.LIST_MARKER_TAG
    return not (is_label or is_mark(sentence.forms[word]))


def _is_protected(sentence: Sentence, word: int) -> bool:
    return "Protected=Yes" in sentence.misc[word].split("|")


def _keeps_capital(out: Realization, word: int) -> bool:
    """Also in a line of capitals, and for German nouns and polite pronouns."""
    source = out.source
    is_german = out.lang in CAPITAL_NOUNS and (
        source.upos[word] == "NOUN" or (source.upos[word] == "PRON" and "Polite=Form" in source.feats[word])
    )
    is_shouted = len(source.forms[word]) == 1 and "".join(source.forms).isupper()
    return is_german or is_shouted or _owns_capital(out, word)


def _owns_capital(out: Realization, word: int) -> bool:
    source = out.tree.real
    form, lemma, upos = source.forms[word], source.lemmas[word], source.upos[word]
    if upos == "PROPN" or form[1:] != form[1:].lower() or _is_protected(source, word):
        return True
    if out.lang == "en" and out.forms[word] == english.ALWAYS_CAPITAL:
        return True
    # Some lemmatisers copy the form, capital and all, so trust them only for classes that have names.
    return lemma[:1].isupper() and upos in ("NOUN", "ADJ")
