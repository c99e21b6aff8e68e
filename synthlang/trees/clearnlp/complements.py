"""What follows a verb: UD tells apart more kinds of clause and object than ClearNLP does."""

from synthlang.trees.clearnlp import words
from synthlang.trees.clearnlp.tree import SUBJECTS, Tree
from synthlang.trees.sentence import ROOT

_CONTROLLING = words.CONTROL_VERBS | words.BARE_INFINITIVE
_WH_TAGS = ("WP", "WRB", "WDT")


def sort_clauses(tree: Tree) -> None:
    """ClearNLP's `ccomp` also covers small clauses, run-on clauses and free relatives."""
    labels, parents, lemmas = tree.labels, tree.parents, tree.lemmas
    for word in tree.having("csubj"):
        if (pronoun := free_relative(tree, word)) != word:
            labels[pronoun] = "nsubj"
    for word in reversed(tree.having("ccomp")):
        head = parents[word]
        if head == ROOT or labels[word] != "ccomp":
            continue
        if word < head:
            if not _reports(tree, head) and not _is_quoted(tree, word, head):
                _start_run_on(tree, word)
        elif tree.is_nounlike(head):
            labels[word] = "acl"
        elif lemmas[head] not in words.REPORTING and (pronoun := free_relative(tree, word)) != word:
            labels[pronoun] = "attr" if lemmas[head] == "be" else "obj"
        elif lemmas[head] != "be" and _is_small_clause(tree, word):
            if (subject := tree.child(word, "nsubj", "nsubj:pass")) is not None:
                tree.attach(subject, head, "obj")
            labels[word] = "xcomp"
        elif _is_run_on(tree, word, head):
            labels[word] = "parataxis"
        elif lemmas[head] in words.SEEMING and (subject := tree.it_subject(head)) is not None:
            labels[subject], labels[word] = "expl", "csubj"


def free_relative(tree: Tree, verb: int) -> int:
    """In *what she mended*, the pronoun is the head. Gives the clause's head, changed or not."""
    first = tree.start(verb)
    is_argument = tree.labels[first] in ("obj", "nsubj", "nsubj:pass", "attr") and tree.parents[first] == verb
    if tree.lower[first] not in words.FREE_RELATIVES or not is_argument or not tree.is_finite(verb):
        return verb
    tree.attach(first, tree.parents[verb], tree.labels[verb])
    tree.attach(verb, first, "relcl")
    return first


def _reports(tree: Tree, verb: int) -> bool:
    """Is the clause before this verb what was said? Not if the verb has another complement."""
    later = (word for word in tree.below[verb] if word > verb)
    if any(tree.labels[word] in ("obj", "ccomp", "xcomp") for word in later):
        return tree.lemmas[verb] in ("tell", "ask") and tree.child(verb, "xcomp") is None
    return tree.lemmas[verb] in words.SPEAKING


def _is_quoted(tree: Tree, word: int, head: int) -> bool:
    """Any verb can report what stands in quotation marks, as in *"No," she snapped*."""
    return any(word < at < head and tree.tags[at] == "''" for at in tree.below[head])


def _is_run_on(tree: Tree, word: int, head: int) -> bool:
    """Does a clause without *that* follow one that is complete?"""
    if tree.child(word, "mark") is not None or tree.lemmas[head] in words.REPORTING:
        return False
    start = tree.start(word)
    if tree.upos[start - 1] == "PUNCT" and tree.lemmas[head] != "be":
        return True
    if tree.lemmas[head] in words.ADDRESSING or tree.tags[start] in _WH_TAGS:
        return False
    return tree.child(head, "obj", "attr", "acomp") is not None


def _is_small_clause(tree: Tree, word: int) -> bool:
    if tree.child(word, "mark", "expl") is not None or tree.is_finite(word):
        return False
    if tree.tags[tree.start(word)] in _WH_TAGS:
        return False
    # A bare verb after *think* is a finite one that was tagged wrongly.
    is_bare = tree.tags[word] == "VB" and not tree.is_infinitive(word)
    return not is_bare or tree.lemmas[tree.parents[word]] in words.BARE_INFINITIVE


def _start_run_on(tree: Tree, word: int) -> None:
    """The first of two clauses that stand side by side is the head."""
    head = tree.parents[word]
    tree.attach(word, tree.parents[head], tree.labels[head])
    last = tree.below[head][-1] if tree.below[head] else head
    for other in tree.below[head].copy():
        is_final_mark = other == last > head and tree.labels[other] == "punct"
        if other < word or is_final_mark or tree.labels[other] == "parataxis":
            tree.attach(other, word, tree.labels[other])
    tree.attach(head, word, "parataxis" if tree.child(head, "cc") is None else "conj")


def sort_infinitives(tree: Tree) -> None:
    """An infinitive is a complement only of a word that takes one. Otherwise it mostly gives a purpose."""
    labels, lemmas = tree.labels, tree.lemmas
    for word in tree.having("xcomp", "advcl"):
        head = tree.parents[word]
        if head == ROOT or word < head or tree.child(word, "mark", *SUBJECTS) is not None:
            continue
        if not tree.is_infinitive(word):
            continue
        if labels[word] == "advcl":
            is_passive = tree.child(head, "aux:pass") is not None
            if is_passive and lemmas[head] in _CONTROLLING:
                labels[word] = "xcomp"
        elif tree.child(head, "obj") is not None and lemmas[head] not in words.CONTROL_VERBS:
            labels[word] = "advcl"
        else:
            _sort_after_predicate(tree, word, head)


def _sort_after_predicate(tree: Tree, word: int, head: int) -> None:
    if tree.lemmas[head] == "be" and tree.it_subject(head) is None:
        predicate = tree.child(head, "acomp", "attr")
        if predicate is not None and predicate < word:
            tree.attach(word, predicate, "xcomp")
            head = predicate
    is_subject = tree.labels[head] == "acomp" and tree.it_subject(tree.parents[head]) is not None
    if tree.upos[head] == "ADJ" and not is_subject and tree.lower[head] not in words.CONTROL_ADJECTIVES:
        tree.labels[word] = "ccomp" if tree.lemmas[head] in words.TOUGH_ADJECTIVES else "advcl"


def find_indirect_objects(tree: Tree) -> None:
    """ClearNLP has one only beside a direct object, and UD also in *tell her to go*."""
    for word in tree.having("obj"):
        head = tree.parents[word]
        if head == ROOT or tree.child(head, "dative", "iobj") is not None:
            continue
        is_person = tree.lower[word] in words.PERSONS
        if tree.lemmas[head] in words.ADDRESSING:
            if is_person or tree.upos[word] == "PROPN" or tree.child(head, "ccomp", "xcomp") is not None:
                tree.labels[word] = "iobj"
        elif is_person and tree.lemmas[head] in words.GIVING:
            tree.labels[word] = "iobj"
