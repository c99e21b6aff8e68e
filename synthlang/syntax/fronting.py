"""Question and relative phrases that stand at the left edge of their clause."""

from collections.abc import Collection, Sequence

from synthlang.trees.sentence import ROOT, Sentence

_CARRIERS = frozenset({"det", "nmod", "advmod", "amod", "nummod", "compound"})
_FRONTABLE = frozenset({"nsubj", "obj", "iobj", "obl", "advmod", "xcomp"})
_SIGNS_OF_CLAUSE = frozenset({"nsubj", "csubj", "cop", "expl"})
_MAX_DEPTH = 4


def fronted_phrases(sentence: Sentence, wh: Collection[int]) -> dict[int, set[int]]:
    """Give phrases such as *which book* by their clause's head. In *how big it is*, that head is one."""
    relations, parents, families = sentence.relations, sentence.parents, sentence.families
    fronted: dict[int, set[int]] = {}
    for word in wh:
        # A free relative, such as *what he said*, is a phrase like any other.
        later = families[word][families[word].index(word) + 1 :]
        if later and any(sentence.deprels[member].endswith(("acl", "relcl")) for member in later):
            continue
        for _ in range(_MAX_DEPTH):
            if _heads_clause(sentence, word):
                if "cop" in (relations[member] for member in families[word] if member > word):
                    fronted.setdefault(word, set()).add(word)
                break
            head = parents[word]
            if head == ROOT:
                break
            if word < head and relations[word] in _FRONTABLE and _heads_clause(sentence, head):
                # After the subject, it is where any other phrase would be, as in Hindi or Japanese.
                family, is_verb = families[head], relations[word] == "xcomp" and sentence.upos[word] == "VERB"
                is_first = "nsubj" not in [relations[member] for member in family[: family.index(word)]]
                if not is_verb and (
                    is_first or any(sentence.deprels[at].endswith(":outer") for at in family)
                ):
                    fronted.setdefault(head, set()).add(word)
                if relations[word] != "advmod":
                    break
            if relations[word] not in _CARRIERS:
                break
            word = head
    return fronted


def _heads_clause(sentence: Sentence, word: int) -> bool:
    if sentence.upos[word] == "VERB":
        return True
    family = sentence.families[word]
    return len(family) > 1 and any(sentence.relations[at] in _SIGNS_OF_CLAUSE for at in family if at != word)


def is_question_phrase(sentence: Sentence, phrase: int, head: int) -> bool:
    """Say whether a fronted phrase asks. In *the day when I left* and *when I left*, it only joins."""
    relations, parents = sentence.relations, sentence.parents
    while relations[head] == "conj" or (relations[head] in ("xcomp", "ccomp") and phrase < parents[head]):
        head = parents[head]
    if "PronType=Rel" in sentence.feats[phrase] or sentence.deprels[head].endswith("relcl"):
        return False
    # *About* in *a doubt about who left* does the joining.
    is_joined = any(relations[word] == "mark" and word < phrase for word in sentence.families[head])
    return is_joined or relations[head] not in ("acl", "advcl")


def with_fronted_first(members: list[int], fronted: set[int], moved: Sequence[int] | None) -> list[int]:
    """Put fronted phrases first, after only what stood before them, such as a conjunction.

    That is judged by the source's order, or by `moved` if an edit has changed it.
    """
    ranks = {word: at for at, word in enumerate(moved or ())}
    others = [word for word in members if word not in fronted]
    first = min(ranks.get(word, word) for word in fronted)
    edge = next((at for at, word in enumerate(others) if ranks.get(word, word) > first), len(others))
    return others[:edge] + [word for word in members if word in fronted] + others[edge:]
