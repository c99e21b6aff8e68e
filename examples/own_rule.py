"""A rule of your own: adjectives follow their noun, as in French.

Run it with: python examples/own_rule.py examples/sample.conllu
"""

import sys

import synthlang


def adjectives_last(out: synthlang.Realization, draws: synthlang.Draws) -> None:
    for noun in out.source:
        adjectives = [word.index for word in noun.children if word.deprel == "amod"]
        if adjectives:
            others = [member for member in out.family(noun.index) if member not in adjectives]
            after_noun = others.index(noun.index) + 1
            out.arrange(noun.index, others[:after_noun] + adjectives + others[after_noun:])


if __name__ == "__main__":
    language = synthlang.Language(order="SOV", rules=[adjectives_last])
    for out in synthlang.transform(synthlang.read(sys.argv[1]), language):
        print(out.text)
