"""A phrase taken out of the line, or moved along it, while all else stays where it is."""

from collections.abc import Collection, Iterable

from synthlang.realization.insertions import AFTER, BEFORE
from synthlang.realization.placing import framed
from synthlang.realization.tree import Realization
from synthlang.realization.working_tree import Tree
from synthlang.syntax.punctuation import SEPARATORS, find_punctuation
from synthlang.trees.projective import top_down
from synthlang.trees.sentence import ROOT

# UD hangs these from the first of equals, so the next takes over when that one goes.
_EQUALS = ("fixed", "flat", "conj", "appos")
_FUNCTIONS = frozenset("aux cop mark case cc det clf".split())


def drop_words(out: Realization, words: Collection[int], *, with_phrases: bool) -> None:
    """Drop words, together with the marks that only they gave a reason for."""
    tree, line = out.tree, out.order
    if _are_loose(tree, line, words):
        _set_line(out, line)
        out.drop(words)
        _set_line(out, [word for word in line if word not in words])
        return
    downwards, gone = top_down(tree.families), set(words)
    for word in downwards:
        if tree.parents[word] in gone and (
            with_phrases or tree.is_added(word) or tree.relations[word] == "goeswith"
        ):
            gone.add(word)
    if len(gone) < len(line) and not all(_is_mark(tree, word) for word in gone):
        gone = _with_their_marks(tree, line, gone) | set(words)
    _set_line(out, line)
    for word in reversed(downwards):
        if word in gone:
            _hand_over(tree, word, gone)
    out.drop(gone)
    _set_line(out, [word for word in line if word not in gone])


def _are_loose(tree: Tree, line: list[int], words: Collection[int]) -> bool:
    """Say whether these words have no dependents and touch no mark, so that nothing else goes with them."""
    forms = tree.real.forms + tree.forms[len(tree.source) :]
    marks = {
        word
        for word in line
        if tree.relations[word] == "punct" or tree.upos[word] == "PUNCT" or not forms[word][:1].isalnum()
    }
    if any(tree.parents[mark] in marks for mark in marks):
        return False
    for at, word in enumerate(line):
        if word in words:
            near = (*line[max(at - 1, 0) : at + 2], word - 1, word + 1)
            if len(tree.families[word]) > 1 or not marks.isdisjoint(near):
                return False
    return True


def _with_their_marks(tree: Tree, line: list[int], gone: set[int]) -> set[int]:
    """Decide afresh which marks go. A parser hangs them from any word, so the tree alone cannot say."""
    pairs, final = find_punctuation(tree.sentence_of(line))
    staying = {ROOT, *tree.families[ROOT]}
    for word in reversed(top_down(tree.families)):
        if word in staying or not (word in gone or _is_mark(tree, word)):
            staying.update((word, tree.parents[word]))
    gone = gone | {word for word in line if tree.parents[word] not in staying}
    gone -= {line[at] for at in (*final, *pairs, *pairs.values())}
    for first, last in pairs.items():
        inside = [word for word in line[first:last] if not _is_mark(tree, word)]
        if inside and gone.issuperset(inside):
            gone.update(line[first : last + 1])
    for unit in tree.units.values():
        for at, word in enumerate(unit):
            if _is_mark(tree, word) and not gone.isdisjoint(unit[max(0, at - 1) : at + 2]):
                gone.add(word)
    # A comma is left with nothing to part if it now touches an edge or another comma.
    kept = [at for at, word in enumerate(line) if word not in gone]
    starts, ends = {-1, *pairs}, {len(line), *final, *pairs.values()}
    for left, right in zip([-1, *kept], [*kept, len(line)]):
        if right > left + 1:
            was_comma = left >= 0 and tree.forms[line[left]] in SEPARATORS
            if right < len(line) and tree.forms[line[right]] in SEPARATORS and (was_comma or left in starts):
                gone.add(line[right])
            elif was_comma and right in ends:
                gone.add(line[left])
    return gone


def _hand_over(tree: Tree, word: int, gone: set[int]) -> None:
    """Hang a leaving word's dependents from its heir if it has one, and else from its head."""
    below = [other for other in tree.families[word] if other not in gone]
    heir = next((other for name in _EQUALS for other in below if tree.relations[other] == name), None)
    head = tree.parents[word]
    if heir is None and head == ROOT and below:
        heir = min(below, key=lambda other: (_is_mark(tree, other), tree.relations[other] in _FUNCTIONS))
    for other in below:
        if other == heir:
            tree.attach(other, head, tree.deprels[word])
        else:
            tree.attach(other, head if heir is None else heir, tree.deprels[other])


def move_phrase(out: Realization, word: int, side: str, anchor: int) -> None:
    """Put a word's phrase before or after the anchor's. If one is under the other, the higher is alone."""
    tree, line = out.tree, out.order
    own, other = (set(top_down(tree.families, top)) for top in (word, anchor))
    if anchor in own:
        own = {word}
    elif word in other:
        other = {anchor}
    for top, unit in tree.units.items():
        if top in own and anchor not in unit:
            own.update(unit)
        elif word not in unit and not other.isdisjoint(unit):
            other.update(unit)
    for added, tie in tree.ties.items():
        if tie.place in (BEFORE, AFTER) and added not in (word, anchor):
            for phrase in (own, other):
                if tie.anchor in phrase:
                    phrase.add(added)
    rest = [each for each in line if each not in own]
    places = [
        at for at, each in enumerate(rest) if each == anchor or (each in other and not _is_mark(tree, each))
    ]
    gap = places[0] if side == BEFORE else places[-1] + 1
    moved = rest[:gap] + [each for each in line if each in own] + rest[gap:]
    if not _is_mark(tree, word):
        if _words(tree, moved) == _words(tree, line):
            return
        sentence, position = tree.sentence_of(line), {each: at for at, each in enumerate(line)}
        order = framed([position[each] for each in moved], out.core.frames[True](sentence), sentence)
        moved = [line[at] for at in order]
    if line == tree.base_order():
        tree.rebase(moved)
    _set_line(out, moved)


def _set_line(out: Realization, line: list[int]) -> None:
    """Leave added words tied to their neighbours, if that gives this line."""
    out.order = [word for word in line if word not in out.tree.ties]
    if out.tree.ties and out.order != line:
        out.order = line


def _is_mark(tree: Tree, word: int) -> bool:
    return tree.relations[word] == "punct" or tree.upos[word] == "PUNCT"


def _words(tree: Tree, line: Iterable[int]) -> list[int]:
    return [word for word in line if not _is_mark(tree, word)]
