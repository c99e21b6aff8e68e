"""A rule's `where` in plain words."""

import re
from collections.abc import Iterator

from synthlang.display.escaping import code, markdown_text
from synthlang.exams.terms import (
    PARTS_OF_SPEECH,
    feature_name,
    listed,
    relation_name,
    value_name,
    with_article,
)
from synthlang.files.bundled import CONSTRUCTIONS
from synthlang.files.reading import read_text
from synthlang.syntax.patterns import Pattern
from synthlang.syntax.patterns.request import (
    EDGE_FEATURES,
    SUBTYPE,
    Block,
    Comparison,
    Head,
    Link,
    Node,
    Request,
    Term,
    Test,
)

_LINKS = {
    "->": "{1} belongs to {0}",
    "->>": "{1} is in the phrase of {0}",
    "<": "{0} stands just before {1}",
    "<<": "{0} stands somewhere before {1}",
}
_OPERATORS = {
    "=": "is",
    "<>": "is not",
    "<": "is under",
    ">": "is over",
    "<=": "is at most",
    ">=": "is at least",
}
_TERMS = {
    "length": "the distance in words between {0} and {1}",
    "delta": "the number of places by which {1} follows {0}",
    "proj_size": "the number of words in the phrase of {0}",
}
_COLUMNS = {
    "form": "spelling",
    "lemma": "dictionary form",
    "upos": "part of speech",
    "xpos": "treebank tag",
    "sent_id": "id",
}


def conditions(pattern: Pattern) -> list[str]:
    """Give the cases in which a pattern matches, each as Markdown that can follow "where"."""
    if pattern.constructions and not re.search(r"[][{}<>=;]|\.grew", pattern.given):
        return list(map(_construction, pattern.constructions))
    return list(map(_request, pattern.requests))


def _construction(name: str) -> str:
    """Give the comments of its file, but for those on parsing. The later ones say what else it takes."""
    lines = read_text(CONSTRUCTIONS.find(name)).splitlines()
    text = " ".join(line[2:] for line in lines if re.match("% (?!Parsers|Taggers)", line))
    return f"the sentence has {markdown_text(text[0].lower() + text[1:]).rstrip('.')}"


def _request(request: Request) -> str:
    facts = [fact for block in (request.main, *request.withs) for fact in _facts(block)]
    facts += (f"the sentence {_property(test, of_word=False)}" for test in request.globals)
    exceptions = (", and ".join(_facts(block)) or "there is another word" for block in request.withouts)
    return "; but not where ".join([", and ".join(facts) or "X is any word", *exceptions])


def _facts(block: Block) -> Iterator[str]:
    """Give a word's relation together with its head, as in "X is a subject of V"."""
    heads = {
        each.second: each.first for each in block.clauses if isinstance(each, Link) and each.kind == "->"
    }
    labelled = {each.name for each in block.clauses if isinstance(each, Node) and _is_edge(each)}
    for clause in block.clauses:
        if isinstance(clause, Node) and _is_edge(clause):
            head = f" of {heads[clause.name]}" if clause.name in heads else ""
            yield f"{clause.name} is {_relation(clause.choices[0])}{head}"
        elif isinstance(clause, Node) and all(clause.choices):
            choices = (" and ".join(map(_property, tests)) for tests in clause.choices)
            yield f"{clause.name} {', or else '.join(choices)}"
        elif isinstance(clause, Head):
            yield f"{clause.name} has {_relation(clause.tests)}"
        elif isinstance(clause, Link) and not (clause.kind == "->" and clause.second in labelled):
            yield _LINKS[clause.kind].format(clause.first, clause.second)
        elif isinstance(clause, Comparison):
            yield f"{_term(clause.left)} {_OPERATORS[clause.operator]} {_term(clause.right)}"


def _is_edge(node: Node) -> bool:
    return any(test.feature in EDGE_FEATURES for test in node.choices[0])


def _relation(tests: tuple[Test, ...]) -> str:
    parts = []
    for test in tests:
        if test.feature == SUBTYPE:
            kind = f"the kind {_values(test)}" if test.has_values else "a special kind"
            parts.append(f"{'not ' * test.negated}of {kind}")
        elif test.has_values:
            names = [with_article(relation_name(label)) for label in test.strings]
            names += (f"a part whose label fits {code(regex.source)}" for regex in test.regexes)
            parts.append("anything but " * test.negated + listed(names))
    return " ".join(parts) or "a dependent"


def _property(test: Test, *, of_word: bool = True) -> str:
    name = _COLUMNS.get(test.feature) or markdown_text(feature_name(test.feature))
    if not test.has_values:
        return f"{'lacks' if test.negated else 'has'} the feature {name}"
    verb = "is not" if test.negated else "is"
    if of_word and not test.regexes and not test.listed:
        if test.feature == "upos":
            return f"{verb} {listed(with_article(PARTS_OF_SPEECH[tag]) for tag in test.strings)}"
        if test.feature not in _COLUMNS:
            values = listed(markdown_text(value_name(test.feature, value)) for value in test.strings)
            return f"has the feature {name} but is not {values}" if test.negated else f"is {values}"
    if of_word and test.feature in ("form", "lemma"):
        return f"{verb} {'a form of ' * (test.feature == 'lemma')}{_values(test)}"
    return f"has {with_article(name)} that {verb} {_values(test)}"


def _values(test: Test) -> str:
    words = [*test.strings, *test.listed]
    shapes = []
    for regex in test.regexes:
        if re.fullmatch(r"[\w'’|-]+", regex.source):
            words += regex.source.split("|")
        elif found := re.fullmatch(r"(\.\*)?((?:\w|\\\W)+)(\.\*)?", regex.source):
            verb = "contains" if found[1] and found[3] else "ends in" if found[1] else "starts with"
            shapes.append(f'anything that {verb} "{markdown_text(found[2].replace(chr(92), ""))}"')
        else:
            shapes.append(f"anything that fits the regular expression {code(regex.source)}")
    return listed([*(f'"{markdown_text(word)}"' for word in words), *shapes])


def _term(term: Term) -> str:
    if term.kind == "feature":
        return f"the {_COLUMNS.get(term.feature) or feature_name(term.feature)} of {term.names[0]}"
    return _TERMS[term.kind].format(*term.names) if term.kind in _TERMS else str(term.number)
