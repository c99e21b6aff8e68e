"""How often translations obey each rule of a language, judged from glossed reference trees.

Each fault is charged once, but an affix in place of a word is two: one missing and one added. A rule with no
morph of its own shows in those that depend on it: `agree` in the category that it feeds, `absorb` there and
in `extra words`, and `verb-second` in the sides of a clause's words.
"""
