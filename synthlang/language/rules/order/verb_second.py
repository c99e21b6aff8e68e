"""The finite verb in second place."""

from synthlang.draws import Draws
from synthlang.language.rules import Rule, rule
from synthlang.language.rules.order.head_direction import OUTSIDE_CLAUSE
from synthlang.realization.insertions import AFTER, BEFORE
from synthlang.realization.tree import Realization
from synthlang.syntax.clause import Clause
from synthlang.syntax.morphology import finite_word, is_negation
from synthlang.syntax.punctuation import QUOTES
from synthlang.trees.labels import VERBAL
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT, Sentence

_UNCOUNTED = (OUTSIDE_CLAUSE - {"dislocated"}) | {"punct", "conj", "reparandum", "mark"}
_SUBJECTS = ("nsubj", "csubj", "expl")
_HELPERS = ("aux", "cop")


@rule("verb-second", stage="order")
class VerbSecond(Rule):
    """Put the finite verb, auxiliary or copula right after the first constituent of each main clause.

    A main clause is the root's, one that is conjoined or set beside a main clause, or a direct quotation.
    Questions are treated as statements are. Conjunctions, interjections and vocatives are not counted. A
    question phrase at the left edge is the first constituent, and so is the subject of a clause that starts
    with its verb. A clause with no subject, such as an imperative, starts with its verb unless the source has
    a phrase before that. After `SOV`, this gives the order of German.
    """

    orders = "phrases"
    picks_words = True

    def __call__(self, out: Realization, draws: Draws) -> None:
        tree = out.tree
        sentence, words = tree.snapshot()
        if out.selection is None:
            out.gather()
        clauses = {clause.head: clause for clause in out.clauses}
        for head, verb in _main_clauses(sentence).items():
            if out.is_chosen(words[head]):
                early = {words[at] for at in sentence.families[head] if at < verb}
                members = _with_verb_second(out, words[head], words[verb], early, clauses.get(words[head]))
                out.arrange(words[head], members, keep_fronted=False)

    def describe(self) -> str:
        return (
            "In a main clause, the finite verb (the first auxiliary or *be*, if there is one) leaves its "
            "place and stands right after the first phrase, which may be the subject, an adverb, a question "
            "phrase or a whole clause. The rest keeps its order. This holds in questions and direct "
            "quotations too, and in each of several joined main clauses, but not in subordinate ones. "
            "Conjunctions, interjections and names of the person addressed do not count as the first phrase."
            " A clause with no subject, such as a command, starts with the verb, unless English has a phrase"
            " before it."
        )


def _main_clauses(sentence: Sentence) -> dict[int, int]:
    """Give the head of each main clause that has a finite verb, with that verb."""
    relations, parents, families = sentence.relations, sentence.parents, sentence.families
    main, verbs = {ROOT}, {}
    for head in top_down(families):
        is_beside = parents[head] in main and relations[head] in ("root", "conj", "parataxis")
        if not (is_beside or (relations[head] == "ccomp" and _is_quoted(sentence, head))):
            continue
        verb = _finite_verb(sentence, head)
        # In *the aim is that we win*, the subordinator is the inner clause's.
        edge = head if verb is None else verb
        if not any(relations[word] == "mark" and word < edge for word in families[head]):
            main.add(head)
            if verb is not None:
                verbs[head] = verb
    return verbs


def _is_quoted(sentence: Sentence, head: int) -> bool:
    """Say whether a complement has quotes of its own, or precedes its verb's subject as in *Go, she said*."""
    relations, families = sentence.relations, sentence.families
    if any(sentence.forms[word] in QUOTES and relations[word] == "punct" for word in families[head]):
        return True
    above = families[sentence.parents[head]]
    return head < sentence.parents[head] and any(relations[at] == "nsubj" and at > head for at in above)


def _finite_verb(sentence: Sentence, head: int) -> int | None:
    """Where no tag says which verb is finite, that is the first one of a clause with a subject."""
    relations, family = sentence.relations, sentence.families[head]
    verb = finite_word(sentence, head)
    if verb is None and any(relations[word] in _SUBJECTS for word in family if word != head):
        verbs = (word for word in family if word == head or relations[word] in _HELPERS)
        return next((word for word in verbs if sentence.upos[word] in VERBAL), None)
    return verb


def _with_verb_second(
    out: Realization, head: int, verb: int, early: set[int], clause: Clause | None
) -> list[int]:
    """Give a head's family in its new order. `early` has the members that the source has before the verb."""
    tree, family = out.tree, out.family(head)
    # A unit stands where its highest word does.
    tops = {word: top for top, unit in tree.units.items() for word in unit}
    if tops.get(verb) in family:
        verb = tops[verb]
    moving = [
        word
        for word in family
        if word == verb or (tree.is_marker(word) and tree.ties[word] in ((BEFORE, verb), (AFTER, verb)))
    ]
    counted = [
        word
        for word in family
        if word in (head, verb)
        or not (tree.relations[word] in _UNCOUNTED or tree.is_marker(word) or tops.get(word, word) != word)
    ]
    first = _first_constituent(out, head, verb, counted, early, clause)
    start = family.index(counted[0])
    while start and family[start - 1] in moving:
        start -= 1
    rest = [word for word in family[start:] if word not in first and word not in moving]
    return [*family[:start], *(word for word in family[start:] if word in first), *moving, *rest]


def _first_constituent(
    out: Realization, head: int, verb: int, counted: list[int], early: set[int], clause: Clause | None
) -> set[int]:
    """Give the members that make it up. They are several if it is a predicate such as *a big city*."""
    tree = out.tree
    dependents = [word for word in counted if word not in (head, verb)]
    subjects = [word for word in dependents if tree.relations[word] in _SUBJECTS]
    fronted = [word for word in counted if word in tree.fronted(head) and word != verb]
    first = (fronted or counted)[0]
    if clause and clause.verb != head and not clause.layout.inner:
        places = clause.layout.fronted if head in fronted else clause.layout.objects
        predicate = {clause.members[at] for at in places} - {verb}
        if first in predicate and (subjects or first in early):
            return predicate
    is_of_verb = (
        first in (head, verb)
        or tree.relations[first] in _HELPERS
        or tree.deprels[first] == "compound:prt"
        or is_negation(tree, first, out.lang)
    )
    if is_of_verb:
        return set(subjects[:1])
    return {first} if subjects or first in early else set()
