"""Case markers on arguments, and their copies on the verb."""

import math
from collections.abc import Container, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from synthlang.draws import Draws
from synthlang.errors import FieldError
from synthlang.files.fields import Chance, blaming
from synthlang.files.reading import composed
from synthlang.language.rules import Rule, Slip, rule
from synthlang.language.rules.forms.attaching import (
    add_affix,
    add_word,
    piece_hosts,
    pronoun_stem,
    unit_hosts,
)
from synthlang.language.rules.forms.paradigms import (
    CLASS_SHARES,
    PARADIGMS,
    WrittenRow,
    drawn_class,
    lexicon_in,
    spelt_out,
)
from synthlang.realization.insertions import AFTER, AFTER_PHRASE
from synthlang.realization.morphs import PREFIX, SUFFIX, Morph
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import Argument
from synthlang.syntax.native_case import NATIVE_CASE
from synthlang.trees.sentence import lemma_of

ROLES = ("nsubj", "dobj", "iobj")
VERB_MARKINGS = {"all": ("dobj", "iobj", "nsubj"), "subject": ("nsubj",), "none": ()}
_GLOSSES = {
    "accusative": {"nsubj": "NOM", "dobj": "ACC", "iobj": "DAT"},
    "ergative": {"nsubj": "ERG", "dobj": "ABS", "iobj": "DAT"},
    "tripartite": {"nsubj": "ERG", "dobj": "ACC", "iobj": "DAT", "intr": "NOM"},
}
# Outside English, these become their lemmas. A pronoun's lemma may have another person or gender.
LEMMA_CLASSES = ("NOUN", "PROPN")
# The paradigm's row for the subject of an intransitive verb.
ALIGNMENTS = {"accusative": "nsubj", "ergative": "dobj", "tripartite": "intr"}
OTHER_NUMBER = {"sg": "pl", "pl": "sg"}
Role = Literal["nsubj", "dobj", "iobj"]


class Marked(NamedTuple):
    """An argument with its place in the paradigm. `declension` counts from 0.

    One that `is_understood` depends on another word than `verb`, so only that verb shows this marker.
    """

    word: int
    role: str
    row: str
    number: str
    declension: int
    verb: int | None
    phrase_number: str
    is_understood: bool = False


@rule("case", stage="forms")
class CaseMarking(Rule):
    """Give each subject and object a marker for its role and number, and repeat the markers on the verb.

    This is `--case` as a rule, with more choices. The keys `only`, `lemmas` and `probability` are conditions:
    an argument is marked only if it meets all of those that are given. For any other condition, use
    `where`, in which `X` is the argument.

    A pronoun or plural noun becomes its lemma before it is marked, unless that is a placeholder such as
    `-PRON-`. Boundary marks in a lemma, such as Finnish `#`, are left out. A word that is typed in pieces or
    hyphenated is marked once, at its end. A clause gets no marker, nor does an argument whose head is tagged
    as a verb or adverb. An argument with no usable tag is refused. A marker that is a separate word has no
    alignment link, and has `Inserted=Yes` in CoNLL-U.

    Number is read from FEATS, or else from the Penn tag. Failing those, a numeral above one or an English
    plural pronoun is plural, a relative pronoun has its noun's number, and all else is singular. Arguments
    that `and` joins are plural for the verb, while each shows its own number. The verb repeats markers in the
    order object, indirect object, subject.

    An object outside two verbs, as in `washed and dried the cups`, makes both transitive. So does the noun
    that an English relative clause leaves out, as in `the soup the cook made`. A basic tree does not show
    that gap, so the noun is taken for the object wherever that place is free, unless it is a word of time,
    place, manner or reason. This is wrong in `the direction a project will go`.

    A row of a lexicon has a lemma and a class, or a lemma, a frequency and a class, unless two columns are
    headed `lemma` and `class`. A tab, comma, semicolon or space parts the cells. A lemma is looked up as it
    is and then in lower case, in any Unicode normal form. A lexicon that matches no word is refused. Without
    one, a class is a hash of the seed and the lemma, and so is the same in every file.

    Attributes:
        paradigm: The markers. `overt` spells out role and number, as in `.nsubj.sg`. `implicit` fuses them
            into one syllable, `declension` has three classes of such markers, and `syncretic` shows only
            number. A table of your own has the rows `nsubj`, `dobj` and `iobj`, and also `intr` under
            tripartite alignment. A row may be one marker, as in `nsubj = "ga"`, or one for each number, as in
            `dobj = { sg = "o", pl = "on" }`. In place of any marker, a list gives one for each declension
            class. An empty marker marks nothing.
        verb_marking: Whose markers the verb repeats. The default is `all`, or `subject` under `syncretic`.
        lexicon: A table of lemmas and their declension classes, from 1. A lemma that it lacks is in class 1.
        shares: The chance that a lemma falls into each class, if there is no lexicon. They must add up to 1.
            By default they are 0.6, 0.3 and 0.1 for `declension`, and equal for a table of your own.
        alignment: Which row the subject of an intransitive verb takes: `nsubj` under `accusative`, `dobj`
            under `ergative`, and `intr` under `tripartite`. A verb with an `obj`, `iobj` or `ccomp` is
            transitive, unless it is passive.
        form: Where a marker goes. It is a `suffix`, a `prefix`, a separate `word` after the head, or a
            separate word after the whole `phrase`, which its conjuncts share.
        only: Only pronouns, or only definite phrases, are marked.
        lemmas: Only arguments with one of these lemmas, in any letter case, are marked.
        probability: The chance that an argument is marked.
        only_roles: The roles that the conditions apply to. The other roles are always marked. By default the
            conditions apply to every role.
        complete: Whether conjuncts and arguments with no noun are marked too. Each marker then goes at the
            edge of its whole unit, such as a name, and a verb also repeats the arguments that it shares with
            another verb or that a relative clause leaves out. By default they are, if the language is
            controlled.
    """

    paradigm: Literal["overt", "implicit", "declension", "syncretic"] | dict[str, WrittenRow] = "overt"
    verb_marking: Literal["all", "subject", "none"] | None = None
    lexicon: Path | None = None
    shares: tuple[Chance, ...] | None = None
    alignment: Literal["accusative", "ergative", "tripartite"] = "accusative"
    form: Literal["suffix", "prefix", "word", "phrase"] = "suffix"
    only: Literal["pronouns", "definite"] | None = None
    lemmas: tuple[str, ...] | None = None
    probability: Chance | None = None
    only_roles: tuple[Role, ...] | None = None
    complete: bool | None = None
    needs_tagged_arguments = picks_words = True
    violations = ("case", "verb-marking")

    def __post_init__(self) -> None:
        rows = (*ROLES, "intr") if self.alignment == "tripartite" else ROLES
        with blaming("paradigm"):
            self._cells = (
                PARADIGMS[self.paradigm] if isinstance(self.paradigm, str) else spelt_out(self.paradigm, rows)
            )
        count = len(self._cells["nsubj"]["sg"])
        if self.shares and (len(self.shares) != count or not math.isclose(math.fsum(self.shares), 1)):
            raise FieldError("shares", f"must be {count} numbers, one for each class, that add up to 1")
        if self.lexicon and count == 1:
            raise FieldError("lexicon", "gives classes, which this paradigm does not have")
        self.is_differential = bool(self.only or self.lemmas is not None or self.probability not in (None, 1))
        if self.only_roles is not None and not self.is_differential:
            raise FieldError("only_roles", "needs a condition: 'only', 'lemmas' or 'probability'")
        self.on_verb = self.verb_marking or ("subject" if self.paradigm == "syncretic" else "all")
        self._shares = self.shares or (
            CLASS_SHARES if self.paradigm == "declension" else (1 / count,) * count
        )
        self.classes = lexicon_in(self.lexicon, count) if self.lexicon else None
        self._conditions = None
        if self.only or self.lemmas is not None:
            # Other languages do not pay for loading the matcher.
            from synthlang.language.case_conditions import Conditions

            self._conditions = Conditions(self.only, self.lemmas)
        is_syncretic = all(self._cells[row] == self._cells["nsubj"] for row in rows)
        cases = dict.fromkeys(rows, "ARG") if is_syncretic else _GLOSSES[self.alignment]
        self._glosses = {row: {n: f"{cases[row]}.{n.upper()}" for n in ("sg", "pl")} for row in rows}
        self._declare()

    def _declare(self) -> None:
        shows_case = self.paradigm != "syncretic" or self.is_differential
        gives = {"markers": shows_case, "agreement": self.on_verb != "none"}
        self.cues = [cue for cue in gives if gives[cue]]
        self.marks_roles = self.marker("nsubj", "sg", 0) != self.marker("dobj", "sg", 0)
        self.adds_affixes = self.form in (PREFIX, SUFFIX)
        rows = (self._cells[row] for row in self._glosses)
        self.affix_forms = [marker for row in rows for cell in row.values() for marker in cell]
        self.paradigm_name = self.paradigm if isinstance(self.paradigm, str) else None
        self.marks_every_argument = not self.is_differential
        self.has_empty_markers = any("" in cell for row in self._cells.values() for cell in row.values())
        lexicon = ""
        if self.lexicon and self.classes:
            self.lexicon_used = (self.classes.digest, self.lexicon)
            lexicon = f"|lexicon:{self.classes.digest}"
        # The paper's case systems are named as their flags name them.
        is_usual = (self.alignment, self.form) == ("accusative", "suffix") and isinstance(self.paradigm, str)
        if is_usual and not self.shares and not self.is_differential:
            complete = "+complete" if self.complete else ""
            self.signature = f"case:{self.paradigm}{complete}|verb-marking:{self.on_verb}{lexicon}"

    def __call__(self, out: Realization, draws: Draws) -> None:
        if marked := self.choose(out, draws):
            self.write(out, marked, marked, draws.turn)

    def slips(self, violation: str, out: Realization, draws: Draws) -> Iterator[Slip]:
        marked = self.choose(out, draws)
        for at, right in enumerate(marked):
            word, _, row, number, declension, _, whole, is_understood = right
            if is_understood:
                continue
            if violation == "verb-marking":
                wrong = [*marked[:at], right._replace(phrase_number=OTHER_NUMBER[whole]), *marked[at + 1 :]]
                change = (
                    self.marker(row, whole, declension),
                    self.marker(row, OTHER_NUMBER[whole], declension),
                )
                yield Slip(word, partial(self.write, on_nouns=marked, on_verbs=wrong), change)
                continue
            for other in (role for role in ROLES if role != row):
                wrong = [*marked[:at], right._replace(row=other), *marked[at + 1 :]]
                change = (self.marker(row, number, declension), self.marker(other, number, declension))
                yield Slip((word, other), partial(self.write, on_nouns=wrong, on_verbs=marked), change)

    def carry(self, out: Realization, draws: Draws, good: Realization) -> None:
        """Make the verbs agree as the good member's do. Made afresh, markers would mend *the baker sing*."""
        # A stale marker for an object would be a second fault, which the benchmark did not put there.
        numbers = {each.word: each.phrase_number for each in self.choose(good, draws) if each.role == "nsubj"}
        own = self.choose(out, draws)
        on_verbs = [each._replace(phrase_number=numbers.get(each.word, each.phrase_number)) for each in own]
        self.write(out, own, on_verbs)

    def choose(self, out: Realization, draws: Draws) -> list[Marked]:
        has_classes, marked = len(self._shares) > 1, []
        stated = out.all_arguments if self.complete else out.arguments
        understood = out.tree.understood if self.complete else []
        met = self._conditions.met_in(out) if self._conditions else out.tree.present
        for at, (word, role, number, verb, whole) in enumerate(stated + understood):
            if self.is_differential and not self._marks(word, role, met, draws):
                continue
            if out.selection and not _is_given(out, word, role, stated):
                continue
            row = role
            is_understood = at >= len(stated)
            if self.alignment != "accusative" and role == "nsubj":
                is_transitive = out.tree.has_object(word, verb if is_understood else None)
                row = role if is_transitive else ALIGNMENTS[self.alignment]
            declension = self._declension(out, word, draws) if has_classes else 0
            marked.append(Marked(word, role, row, number, declension, verb, whole, is_understood))
        return marked

    def _marks(self, word: int, role: str, met: Container[int], draws: Draws) -> bool:
        if self.only_roles is not None and role not in self.only_roles:
            return True
        if word not in met:
            return False
        chance = 1 if self.probability is None else self.probability
        return draws.choice(f"marking {word}", {True: chance, False: 1 - chance})

    def write(self, out: Realization, on_nouns: list[Marked], on_verbs: list[Marked], turn: int = 0) -> None:
        kind = PREFIX if self.form == "prefix" else SUFFIX
        tree, is_english = out.tree, out.core.lang == "en"
        has_own_case = NATIVE_CASE not in out.removed
        hosts = self._hosts(out)
        added: list[tuple[int | None, int, Morph]] = []
        for word, _, row, number, declension, _, _, is_understood in on_nouns:
            if is_understood:
                continue
            if self.form == "phrase" and tree.relations[word] == "conj":
                # The first conjunct's marker follows the whole phrase.
                out.marked[word] = word
                continue
            upos = tree.upos[word]
            if is_english and upos == "PRON":
                stem = pronoun_stem(tree.forms[word], tree.lemmas[word], bool(self.complete))
                if stem != out.forms[word]:
                    out.respell(word, stem)
            elif (upos in LEMMA_CLASSES and (number == "pl" if is_english else has_own_case)) or (
                is_english and upos == "DET"
            ):
                out.respell(word, lemma_of(tree, word))
            out.marked[word] = host = hosts.get(word, word)
            added.append(
                (
                    word,
                    host,
                    _morph(self._cells[row][number][declension], self._glosses[row][number], kind, turn),
                )
            )
        for wanted in VERB_MARKINGS[self.on_verb]:
            done = set()
            for _, role, row, _, declension, verb, number, _ in on_verbs:
                if role == wanted and verb is not None and verb not in done:
                    done.add(verb)
                    morph = _morph(
                        self._cells[row][number][declension], self._glosses[row][number], kind, turn
                    )
                    added.append((None, hosts.get(verb, verb), morph))
        # A verb's prefixes stand in the same order as its suffixes would.
        for noun, host, morph in reversed(added) if kind == PREFIX else added:
            if not morph.text:
                continue
            if self.form in (PREFIX, SUFFIX):
                add_affix(out, host, morph)
            elif noun is None:
                add_word(out, host, host, morph, AFTER, "dep", "PART")
            else:
                add_word(
                    out, noun, host, morph, AFTER if self.form == "word" else AFTER_PHRASE, "case", "ADP"
                )

    def _hosts(self, out: Realization) -> dict[int, int]:
        if self.complete:
            return unit_hosts(out, at_start=self.form == "prefix")
        return piece_hosts(out) if self.form != "prefix" and "goeswith" in out.tree.relations else {}

    def marker(self, row: str, number: str, declension: int) -> str:
        return self._cells[row][number][declension]

    def _declension(self, out: Realization, word: int, draws: Draws) -> int:
        lemma = composed(out.tree.real_lemma(word))
        if not self.classes:
            return drawn_class(lemma.lower(), draws.seed, draws.turn, self._shares)
        if found := self.classes.class_of(lemma):
            out.matched |= {self.classes.digest}
        return found - 1 if found else 0

    def word_classes(self, out: Realization, draws: Draws) -> dict[int, str]:
        if len(self._shares) == 1:
            return {}
        return {host: str(self._declension(out, word, draws) + 1) for word, host in out.marked.items()}

    def describe(self) -> str:
        place = {"word": "a word just after it", "phrase": "a word after its whole phrase"}
        text = [
            "X, if it is a subject, a direct object or an indirect object, takes a marker of its role and "
            f"number, which is {place.get(self.form, f'a {self.form}')}.",
            "A plural noun then loses its own ending.",
        ]
        if self.alignment != "accusative":
            other = "like a direct object" if self.alignment == "ergative" else "in a way of its own"
            text.append(f"The subject of a verb that has no object, or is passive, is marked {other}.")
        if len(self._shares) > 1:
            text.append("The marker depends on the word's class, which the dictionary gives.")
        if self.complete:
            text.append('Each of several words joined by "and" or "or" is marked.' * (self.form != "phrase"))
            text.append("A name of several words is marked once, at its edge.")
        if self.is_differential:
            conditions = {
                "it is a pronoun": self.only == "pronouns",
                "it is definite": self.only == "definite",
                f"it is one of {', '.join(self.lemmas or ())}": self.lemmas is not None,
                f"a random draw picks it, with the chance {self.probability}": self.probability
                not in (None, 1),
            }
            roles = " or ".join(f"`{role.replace('dobj', 'obj')}`" for role in self.only_roles or ROLES)
            text.append(f"A {roles} is marked only if {' and '.join(filter(conditions.get, conditions))}.")
        if self.on_verb != "none":
            whose = (
                "direct object, indirect object and subject, in that order"
                if self.on_verb == "all"
                else "subject"
            )
            text.append(f'The main verb, or else the linking verb "be", repeats the marker of its {whose}.')
            text.append('Words joined by "and" count as plural there.')
            if self.complete:
                text.append("It does so too for one that it shares with another verb, or that is understood.")
        return " ".join(filter(None, text))


@lru_cache(maxsize=1024)
def _morph(text: str, gloss: str, kind: str, turn: int) -> Morph:
    return Morph(text, gloss, kind, f"case {turn}", text, category="Case")


def _is_given(out: Realization, word: int, role: str, stated: list[Argument]) -> bool:
    """Say whether `where` and `rate` give a word the marker of this role, which a verb may then repeat.

    A word that was picked as an object has no marker to lend to a relative clause whose subject it is.
    """
    assert out.selection
    is_own_role = any(each.word == word and each.role == role for each in stated)
    return (is_own_role or not out.selection.is_by_relation) and out.is_chosen(word)
