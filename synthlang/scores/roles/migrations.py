"""Challenge sets of version 1, whose lines name only the words for the subject, the verb and the object."""

from collections.abc import Callable, Mapping
from typing import Any

from synthlang.grammar.sets.challenge_records import TargetNoun, TargetVerb

_RELATIONS = {"subject": "nsubj", "object": "obj"}


def upgraded(record: Mapping[str, Any], words_of: Callable[[str], tuple[str, ...]]) -> Mapping[str, Any]:
    """Give a line of `challenge.jsonl` with the keys that version 2 added."""
    if record["version"] > 1:
        return record
    reference, verb = words_of(record["target"]), str(record.get("target_verb") or "")
    words = {role: words_of(record[f"target_{role}"]) for role in _RELATIONS}
    starts = {
        role: next((at for at in range(len(reference)) if reference[at : at + len(word)] == word), 0)
        for role, word in words.items()
    }
    before = {role: reference[:start][-1:] for role, start in starts.items()}
    # Where each noun follows some other word, that is taken for its article.
    content = {*words_of(verb), *words["subject"], *words["object"]}
    has_articles = all(word and content.isdisjoint(word) for word in before.values())
    order = sorted(_RELATIONS, key=starts.__getitem__)
    nouns = [
        TargetNoun(
            lemma=record[role],
            number=record[f"{role}_number"],
            role=_RELATIONS[role],
            relative=False,
            verb=0,
            host=None,
            word=record[f"target_{role}"],
            phrase=" ".join(before[role] + words[role] if has_articles else words[role]),
        )
        for role in order
    ]
    verbs = [TargetVerb(lemma=str(record.get("verb")), subject=order.index("subject"), words=verb)]
    return {**record, "target_nouns": nouns, "target_verbs": verbs}
