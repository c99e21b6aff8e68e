"""*Be* heads its clause in ClearNLP. In UD it does so only with *there*."""

from synthlang.trees.clearnlp import words
from synthlang.trees.clearnlp.tree import SUBJECTS, Tree


def lower_copulas(tree: Tree) -> None:
    labels = tree.labels
    for verb in reversed([at for at, lemma in enumerate(tree.lemmas) if lemma == "be"]):
        if labels[verb] in ("aux", "aux:pass", "cop", "fixed", "case", "mark"):
            continue
        if tree.child(verb, "expl") is not None:
            tree.upos[verb] = "VERB"
            if (subject := tree.child(verb, "attr")) is not None:
                labels[subject] = "nsubj"
                _raise_places(tree, subject, verb)
            continue
        predicate = _predicate(tree, verb)
        if predicate is None:
            continue
        subject = tree.child(verb, *SUBJECTS)
        if subject is None and len(nouns := [at for at in tree.below[verb] if labels[at] == "attr"]) > 1:
            subject = nouns[-1] if predicate == nouns[0] else nouns[0]
            labels[subject] = "nsubj"
        is_clause = labels[predicate] in ("ccomp", "xcomp", "advcl")
        if is_clause and subject is not None:
            labels[subject] = labels[subject].partition(":")[0] + ":outer"
        elif subject is not None and tree.lower[subject] == words.EXPLETIVE:
            _mark_extraposition(tree, subject, verb, predicate)
        if labels[predicate] == "attr" and tree.upos[predicate] == "NOUN":
            for word in tree.below[verb]:
                if word > predicate > verb and labels[word] == "obl":
                    labels[word] = "nmod"
        tree.promote(predicate, "cop")


def _raise_places(tree: Tree, subject: int, verb: int) -> None:
    """In *there is a net in the shed*, the place belongs to the verb."""
    for word in tree.below[subject].copy():
        preposition = tree.child(word, "case") if tree.labels[word] == "nmod" else None
        if preposition is not None and tree.lower[preposition] in words.LOCATING:
            tree.attach(word, verb, "obl")


def _predicate(tree: Tree, verb: int) -> int | None:
    labels, below = tree.labels, tree.below[verb]
    for wanted in (("acomp",), ("attr", "oprd", "obj")):
        found = [word for word in below if labels[word] in wanted]
        if found:
            is_question = tree.tags[found[0]] in ("WP", "WDT")
            return found[0] if is_question else next((word for word in found if word > verb), found[0])
    after = [word for word in below if word > verb]
    adverbs = [
        word for word in below if labels[word] in ("advmod", "prt") and tree.lower[word] in words.PLACES
    ]
    for word in after:
        if labels[word] in ("ccomp", "xcomp", "obl") or word in adverbs:
            return word
    if adverbs:
        return adverbs[-1]
    others = ("advmod", "npadvmod", "prep", "advcl")
    return next(
        (at for at in after if labels[at] in others and tree.lower[at] not in words.NO_PREDICATES), None
    )


def _mark_extraposition(tree: Tree, subject: int, verb: int, predicate: int) -> None:
    """In *it is hard to say*, the clause is the subject."""
    for head in (verb, predicate):
        for word in tree.below[head]:
            if word > predicate and tree.labels[word] in ("ccomp", "xcomp"):
                if tree.is_pause(tree.start(word) - 1):
                    tree.labels[word] = "parataxis"
                    continue
                tree.labels[subject], tree.labels[word] = "expl", "csubj"
                return
