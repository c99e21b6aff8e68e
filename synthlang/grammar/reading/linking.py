"""From a rule as written to productions: optional parts spelt out, sides linked, words tagged."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from synthlang.errors import suggestion
from synthlang.grammar.production import HEAD, Item, Place, Production, Side, Terminal
from synthlang.grammar.reading.notation import Alternative
from synthlang.grammar.value_sets import Value, ValueSet, is_variable
from synthlang.trees.labels import RELATIONS, UPOS

_MAX_OPTIONAL = 10
_MAX_PARTS = 100_000


def productions_of(left: Item, rule: Alternative, place: Place, row: Place | None) -> Iterator[Production]:
    _check_links(rule.sides, place)
    _check_variables(left, rule, place)
    optional = [item for item in _declared(rule.sides) if item.chance is not None]
    if len(optional) > _MAX_OPTIONAL:
        raise place.error(f"a rule may have {_MAX_OPTIONAL} optional parts, and this has {len(optional)}")
    if 2 ** len(optional) * sum(map(len, rule.sides)) > _MAX_PARTS:
        cause = f"with its optional parts spelt out, this rule passes the limit of {_MAX_PARTS:,} parts"
        raise place.error(cause, "Divide it into smaller rules.")
    for presence in product((False, True), repeat=len(optional)):
        weight = 1.0 if rule.weight is None else rule.weight
        absent = {}
        for part, is_present in zip(optional, presence):
            chance = part.chance or 0.0
            weight *= chance if is_present else 1 - chance
            if not is_present:
                absent[id(part)] = _partner_key(part)
        dropped = set(absent.values()) - {None}
        sides = [[item for item in rule.sides[0] if id(item) not in absent]]
        sides += [[item for item in side if _partner_key(item) not in dropped] for side in rule.sides[1:]]
        yield _production(left, rule, sides, weight, place, row)


def _declared(sides: list[list[Item]]) -> list[Item]:
    """Give the first side, and then each symbol that it lacks, as written where that first occurs."""
    first = {item.label for item in sides[0] if not item.is_word}
    later: dict[str, Item] = {}
    for side in sides[1:]:
        for item in side:
            if not item.is_word and item.label not in first:
                later.setdefault(item.label, item)
    return [*sides[0], *later.values()]


def _partner_key(item: Item) -> str | None:
    """Give what an item shares with its counterparts on the other sides."""
    if item.is_word:
        return f".{item.link}" if item.link else None
    return item.label


def _check_links(sides: list[list[Item]], place: Place) -> None:
    first = Counter(item.label for item in sides[0] if not item.is_word)
    declared = {id(item): item for item in _declared(sides)}
    optional = {_partner_key(item) for item in declared.values() if item.chance is not None} - {None}
    for side in sides[1:]:
        labels = Counter(item.label for item in side if not item.is_word)
        for label in first + labels:
            if first[label] > 1 or labels[label] > 1:
                name = label.partition(".")[0]
                advice = f"Number them, as {name}.1 and {name}.2, on every side."
                raise place.error(f"broken link: {label} occurs twice on one side", advice)
            if label not in labels:
                advice = "A symbol of the first side is on all. Where it has no word, its own rule gives ''."
                raise place.error(f"broken link: {label} is not on every side", advice)
        for item in side:
            if item.chance is not None and _partner_key(item) not in optional:
                raise place.error(f"broken link: {item.label} is optional, but not on the first side")
            if item.features and not item.is_word and id(item) not in declared:
                raise place.error(f"the features of {item.label} belong on the first side that has it")


def _check_variables(left: Item, rule: Alternative, place: Place) -> None:
    on_left = Counter(value for _, value in left.features if is_variable(value))
    below = {value for item in _declared(rule.sides) if not item.is_word for _, value in item.features}
    for variable in [*on_left, *(name for pair in rule.unequal for names in pair for name in names)]:
        if variable not in below:
            raise place.error(f"{variable} is on no symbol of the right side, so it never gets a value")
        if on_left[variable] > 1:
            raise place.error(f"{variable} occurs twice on the left side")
    for item in (item for side in rule.sides for item in side if item.is_word):
        if any(is_variable(value) and value != "?" for _, value in item.features):
            raise place.error(f"the word {item.text!r} has a variable, but a word's features must be fixed")
        for name, value in item.features:
            if isinstance(value, ValueSet) and (value.is_negated or not name[0].isupper()):
                cause = f"the word {item.text!r} cannot have {value} as its {name}"
                raise place.error(cause, "Give one value, in quotes if it holds a |.")


def _production(
    left: Item, rule: Alternative, sides: list[list[Item]], weight: float, place: Place, row: Place | None
) -> Production:
    symbols = [item for item in _declared(sides) if not item.is_word]
    if all(item.link for item in symbols):
        symbols.sort(key=lambda item: int(item.link))
    variables = {value for item in symbols for _, value in item.features}
    first = _side(left, sides[0], symbols, True, place)
    # A symbol that is the whole first side is the head without a mark, and other sides inherit that too.
    heading = [
        replace(item, relation=item.relation or HEAD) if first.parts == (at,) else item
        for at, item in enumerate(symbols)
    ]
    return Production(
        symbol=left.text,
        features=left.features,
        children=tuple((item.text, item.features) for item in symbols),
        sides=(first, *(_side(left, side, heading, False, place) for side in sides[1:])),
        # A constraint on a part that is left out holds trivially.
        unequal=tuple(pair for pair in rule.unequal if variables.issuperset(pair[0] + pair[1])),
        switches=frozenset(rule.switches),
        weight=weight,
        place=place,
        row=row,
        constructions=tuple(dict.fromkeys(rule.constructions)),
    )


def _side(left: Item, items: list[Item], symbols: list[Item], is_first: bool, place: Place) -> Side:
    parts: list[int | Terminal] = []
    relations: list[str] = []
    # Only the first side may repeat a label.
    numbers = {id(item) if is_first else item.label: at for at, item in enumerate(symbols)}
    items = [item for item in items if item.text]
    has_own_head = any(item.relation == HEAD for item in items)
    for item in items:
        relation = item.relation or (HEAD if len(items) == 1 else "")
        if item.is_word:
            *modifiers, form = item.text.split("\t")
            parts += [_terminal(left, Item(word, True, item.link), False, place) for word in modifiers]
            relations += ["compound"] * len(modifiers)
            terminal = _terminal(left, replace(item, text=form), len(items) == 1, place)
            parts.append(terminal._replace(lemma=terminal.lemma.split()[-1]) if modifiers else terminal)
        else:
            child = numbers[id(item) if is_first else item.label]
            inherited = symbols[child].relation
            relation = relation or ("" if inherited == HEAD and has_own_head else inherited)
            parts.append(child)
        if relation and relation.partition(":")[0] not in (RELATIONS | {HEAD}) - {"root"}:
            raise place.error(
                f"{relation!r} is not a UD relation", suggestion(relation, [HEAD, *sorted(RELATIONS)])
            )
        relations.append(relation)
    if relations.count(HEAD) > 1:
        raise place.error("a side of this rule has two heads")
    head = relations.index(HEAD) if HEAD in relations else None
    return Side(tuple(parts), tuple(relation or "dep" for relation in relations), head)


def _terminal(left: Item, word: Item, stands_alone: bool, place: Place) -> Terminal:
    """Annotate a word. One that is the whole of its side takes on its symbol's UD features."""
    shared = {name: value for name, value in left.features if name[0].isupper() and stands_alone}
    written = shared | dict(word.features)
    features = {name: text for name, value in written.items() if (text := _annotation(value)) is not None}
    lemma = features.pop("lemma", "") or word.text
    upos = features.pop("upos", left.text if left.text in UPOS else "X")
    xpos = features.pop("xpos", "_")
    if upos not in UPOS:
        raise place.error(f"{upos!r} is not a UPOS tag", suggestion(upos, sorted(UPOS)))
    if unknown := [name for name in features if not name[0].isupper()]:
        raise place.error(
            f"a word has no {unknown[0]!r}", "It takes lemma, upos, xpos and UD features such as Number."
        )
    feats = "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower))
    return Terminal(word.text, word.link, lemma, upos, xpos, feats or "_")


def _annotation(value: Value) -> str | None:
    """Write a value as UD does, with commas between several. UD cannot negate one, so that gives None."""
    if isinstance(value, str):
        return value
    return None if value.is_negated else ",".join(sorted(value.members, key=str.lower))
