"""Sentences as CoNLL-U."""

import re
from collections.abc import Sequence
from functools import lru_cache

from synthlang.realization.morphs import MISC_KEYS, STEM, gloss_items
from synthlang.realization.working_tree import Tree
from synthlang.syntax.clause import CORE
from synthlang.syntax.spans import retagged
from synthlang.trees.sentence import ROOT, Sentence, parse_features

# These hold word numbers, spans or spacing, which no longer apply once words move.
_STALE_MISC = frozenset(
    """Entity Bridge SplitAnte Split CxnElt CopyOf Discourse PDTB XML SourceId SpaceAfter SpacesAfter
    SpacesBefore CorrectSpaceAfter NewPar start_char end_char TokenRange""".split()
)
_STALE_COMMENT = re.compile(r"#\s*(text|unparsed|global\.synthlang|global\.columns|global\.Entity)\s*=")
_SPELLINGS = re.compile(r"(?:^|\|)(?:CorrectForm|Gloss|L?Translit|Lemma|OrigForm|UnidicInfo|Vform)=[^|]*")
_FEATURE_VALUE = re.compile("[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*")
_LEAVES = frozenset("aux cop case mark cc det clf fixed goeswith punct".split())
_BREAKS = re.compile("[\t\n]")
_SENT_ID = re.compile(r"#[ \t]*sent_id[ \t]*=")


def to_conllu(tree: Tree, index: int, order: Sequence[int]) -> str:
    """Write the tree with its words in `order`. DEPS and empty nodes are left out."""
    source = tree.source
    if source.verbatim is not None:
        # Without an id, a broken block could be read back as the rest of the sentence before it.
        has_id = any(map(_SENT_ID.match, source.verbatim.split("\n")))
        lines = ("" if has_id else f"# sent_id = {index + 1}", source.verbatim)
        return "\n".join(filter(None, lines)) + "\n\n"
    if not order:
        # CoNLL-U has no empty sentence, so a blank line holds its place with one.
        return _comments(source, index, "_") + "1\t_\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
    new_id = {word: at for at, word in enumerate(order, 1)}
    new_id[ROOT] = 0
    words = list(map(tree.spelt_out().__getitem__, order))
    if _BREAKS.search("".join(words)) or not all(words):
        # Only a rule can bring these in.
        words = [_BREAKS.sub("_", word) or "_" for word in words]
    feats, misc, size = tree.feats, _true_misc(tree), len(source)
    if feats is not source.feats:
        feats = feats.copy()
        for word in order:
            if word >= size or feats[word] != source.feats[word]:
                feats[word], others = _valid_features(feats[word], source.feats[word] if word < size else "_")
                misc[word] = with_items(misc[word], others) if others else misc[word]
    items, parents = retagged(misc, order), _valid_parents(tree)
    rows = [
        f"{at}\t{form}\t{tree.lemmas[word]}\t{tree.upos[word]}\t{tree.xpos[word]}\t"
        f"{feats[word]}\t{new_id[parents[word]]}\t{tree.deprels[word]}\t_\t"
        + (f"{_lasting_misc(items[word])}SourceId={word + 1}\n" if word < size else f"{items[word]}\n")
        for at, (word, form) in enumerate(zip(order, words), 1)
    ]
    tokens = list(words)
    for first, last, form, _ in source.ranges:
        start = new_id.get(first, 1) - 1
        end = start + last - first + 1
        adjacent = list(order[start:end]) == list(range(first, last + 1))
        if adjacent and tokens[start:end] == source.forms[first : last + 1]:
            rows[start] = f"{start + 1}-{end}\t{form}" + "\t_" * 8 + f"\n{rows[start]}"
            tokens[start:end] = [form] + [""] * (last - first)
    return _comments(source, index, " ".join(filter(None, tokens))) + "".join(rows) + "\n"


@lru_cache(maxsize=4096)
def _valid_features(column: str, given: str) -> tuple[str, dict[str, str]]:
    """Give FEATS, and apart from it the new items that UD allows only in MISC, such as an absorbed lemma."""
    items = parse_features(column).items()
    others = {
        name: value
        for name, value in items
        if not _FEATURE_VALUE.fullmatch(value) and parse_features(given).get(name) != value
    }
    return "|".join(
        f"{name}={value}" for name, value in items if name not in others
    ) or "_" if others else column, others


def _valid_parents(tree: Tree) -> list[int]:
    """UD lets no word depend on a function word, so such a word's marker hangs from the word above."""
    if not (tree.markers and tree.is_glossed):
        return tree.parents
    parents = tree.parents.copy()
    for word in tree.markers:
        while parents[word] != ROOT and tree.relations[parents[word]] in _LEAVES:
            parents[word] = parents[parents[word]]
    return parents


def unparsed_conllu(words: list[str], reason: str, index: int) -> str:
    return to_conllu(Tree(Sentence.without_tree(words, reason), CORE), index, range(len(words)))


def _true_misc(tree: Tree) -> list[str]:
    """Give MISC with the words' morphs, and without what would bring back something that rules took away."""
    source, misc = tree.source, tree.misc.copy()
    if tree.lemmas[: len(source)] != source.lemmas:
        misc = [_SPELLINGS.sub("", items).strip("|") for items in misc]
    for word, column in enumerate(source.misc):
        is_segmented = "MSeg=" in column or "MGloss=" in column
        if is_segmented and (
            tree.is_glossed
            or (tree.forms[word], tree.feats[word]) != (source.forms[word], source.feats[word])
        ):
            misc[word] = with_items(misc[word], {}, without=MISC_KEYS)
    for word in tree.present if tree.is_glossed else {*tree.prefixes, *tree.suffixes, *tree.glosses}:
        morphs = tree.morphs(word)
        if not tree.is_glossed and not tree.glosses.get(word):
            if len(morphs) == 1:
                continue
            # The other columns say what the stem means, and this tells it from its affixes.
            morphs = [morph._replace(gloss=morph.text) if morph.kind == STEM else morph for morph in morphs]
        misc[word] = with_items(misc[word], gloss_items(tuple(morphs), in_full=tree.is_glossed))
    return misc


def with_items(misc: str, items: dict[str, str], without: Sequence[str] = ()) -> str:
    others = [other for other in misc.split("|") if other.partition("=")[0] not in (*items, *without)]
    return "|".join([*others, *(f"{key}={value}" for key, value in items.items())])


def source_rows(sentence: Sentence) -> str:
    """A sentence as it was given, without its comments."""
    columns = (sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, sentence.feats)
    heads = [str(parent + 1) for parent in sentence.parents]
    cells = zip(*columns, heads, sentence.deprels, "_" * len(sentence), sentence.misc)
    rows = ["\t".join([str(at), *row]) + "\n" for at, row in enumerate(cells, 1)]
    for first, last, form, misc in sentence.ranges:
        rows[first] = f"{first + 1}-{last + 1}\t{form}" + "\t_" * 7 + f"\t{misc}\n{rows[first]}"
    return "".join(rows)


def sent_id_of(source: Sentence, index: int) -> str:
    found = next(filter(None, map(_SENT_ID.match, source.comments.split("\n"))), None)
    return found.string[found.end() :].strip() if found else str(index + 1)


def _comments(source: Sentence, index: int, text: str) -> str:
    lines = [line for line in source.comments.split("\n") if line and not _STALE_COMMENT.match(line)]
    if not any(map(_SENT_ID.match, lines)):
        lines.append(f"# sent_id = {index + 1}")
    lines.append(f"# text = {text}")
    if source.unparsed:
        lines.append(f"# unparsed = {source.unparsed}")
    return "\n".join(lines) + "\n"


@lru_cache(maxsize=4096)
def _lasting_misc(misc: str) -> str:
    kept = (item for item in misc.split("|") if item.partition("=")[0] not in _STALE_MISC)
    return "".join(f"{item}|" for item in kept if item not in ("_", ""))
