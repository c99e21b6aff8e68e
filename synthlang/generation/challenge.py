"""Challenge sets, in which only the grammar tells subject from object."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from synthlang.errors import InputError
from synthlang.files.reading import PathLike, read_lines
from synthlang.files.writing import Outputs
from synthlang.language import Language
from synthlang.scfg.derivation import Derivation
from synthlang.scfg.grammar import Grammar
from synthlang.trees.morphology import is_negation, number_of
from synthlang.trees.realization import Realization, json_line, linearize
from synthlang.trees.sentence import ROOT, Sentence

FORMAT_VERSION = 1
_MAX_SENTENCES = 2_000_000
_WORD = re.compile(r"\w+['’]?|[^\w\s]")


def challenge(
    directory: PathLike,
    language: Language | None = None,
    *,
    grammar: Grammar | PathLike = "challenge",
    vocabulary: PathLike | None = None,
) -> list[Path]:
    """Write a text file for each side, `challenge.conllu` and `challenge.jsonl`, and give their paths.

    `language` applies to the first side. Without one, that is left as the grammar gives it.
    """
    if not isinstance(grammar, Grammar):
        grammar = Grammar.load(grammar, vocabulary=vocabulary)
    elif vocabulary is not None:
        raise TypeError("Give the vocabulary to Grammar.load")
    paths = [Path(directory, f"challenge.{ending}") for ending in (*grammar.sides, "conllu", "jsonl")]
    records, reverses = [], []
    line_of_meaning: dict[object, int] = {}
    with Outputs(grammar.definition.files) as outputs:
        source, *targets, trees, table = map(outputs.open, paths)
        for index, derivation in enumerate(grammar.enumerate(limit=_MAX_SENTENCES)):
            sentence = derivation.sentence()
            out = language.apply(sentence, index) if language else Realization(sentence, index)
            texts = [derivation.text(side) for side in range(1, len(grammar.sides))]
            for file, text in zip([source, *targets], [out.text, *texts]):
                file.write(f"{text}\n".encode())
            trees.write(out.to_conllu().encode())

            roles = _roles(sentence, grammar)
            subject, verb, direct_object = _meaning(sentence, roles)
            line_of_meaning.setdefault((subject, verb, direct_object), index + 1)
            reverses.append((direct_object, verb, subject))
            records.append({"version": FORMAT_VERSION, "line": index + 1, "source": out.text})
            records[-1] |= _description(sentence, roles)
            if texts:
                records[-1] |= _translations(derivation, texts[0], roles)
        for record, reverse in zip(records, reverses):
            table.write_lines([json_line({**record, "reverse_line": line_of_meaning.get(reverse)})])
    return paths


def _roles(sentence: Sentence, grammar: Grammar) -> dict[str, int]:
    verb = sentence.parents.index(ROOT) if sentence.parents else ROOT
    below = {sentence.relations[word]: word for word in sentence.families[verb]}
    if "nsubj" not in below or "obj" not in below:
        cause = f"{' '.join(sentence.forms)!r} lacks an nsubj or an obj, so it is no challenge sentence"
        raise InputError(grammar.definition.name, None, cause, "synthlang generate takes any grammar.")
    return {"subject": below["nsubj"], "verb": verb, "object": below["obj"]}


def _meaning(sentence: Sentence, roles: dict[str, int]) -> tuple[object, object, object]:
    """Subject, the rest, and object, each without the case and agreement that a swap would change."""
    subject, direct_object = (linearize(sentence.families, roles[role]) for role in ("subject", "object"))
    rest = [word for word in range(len(sentence)) if word not in subject and word not in direct_object]

    def lemmas(words: list[int]) -> tuple[str, ...]:
        return tuple([sentence.lemmas[word] for word in words])

    tenses = tuple(sentence[word].feats.get("Tense") for word in rest)
    return (
        (lemmas(subject), number_of(sentence, roles["subject"], set())),
        (lemmas(rest), tenses),
        (lemmas(direct_object), number_of(sentence, roles["object"], set())),
    )


def _description(sentence: Sentence, roles: dict[str, int]) -> dict[str, Any]:
    is_negative = any(is_negation(sentence, word) for word in sentence.families[roles["verb"]])
    return {
        **{role: sentence.lemmas[word] for role, word in roles.items()},
        "subject_number": number_of(sentence, roles["subject"], set()),
        "object_number": number_of(sentence, roles["object"], set()),
        "polarity": "negative" if is_negative else "affirmative",
    }


def _translations(derivation: Derivation, text: str, roles: dict[str, int]) -> dict[str, Any]:
    words, alignment = text.split(" "), derivation.alignment()
    aligned = {role: [words[j] for i, j in alignment if i == word] for role, word in roles.items()}
    return {"target": text, **{f"target_{role}": " ".join(found) for role, found in aligned.items()}}


def coverage(challenge_file: PathLike, corpus: PathLike) -> dict[str, int]:
    """How often each word of a challenge file occurs in a corpus, rarest first, in any letter case."""
    wanted = {word for line in read_lines(challenge_file) for word in line.lower().split()}
    counts = Counter(dict.fromkeys(wanted, 0))
    for line in read_lines(corpus):
        counts.update(_occurrences(line.lower().replace("’", "'").split(), wanted))
    return dict(sorted(counts.items(), key=lambda entry: entry[::-1]))


def _occurrences(tokens: list[str], wanted: set[str]) -> Iterable[str]:
    for token in tokens:
        if token in wanted:
            yield token
        elif not token.isalpha() and not re.search(r"\w[.#]\w", token):
            # Raw text has punctuation attached; a case suffix, though, makes another word.
            yield from wanted.intersection(_WORD.findall(token))
