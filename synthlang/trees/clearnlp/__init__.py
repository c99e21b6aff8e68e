"""ClearNLP's trees, which spaCy's English models give, as Universal Dependencies.

The labels are in the spelling that `Sentence` gives them: `obj` for `dobj`, `advmod` for `neg`, and so on.

Some cases are told by the short lists in `words.py`. There are no entity labels, so a name such as *Exxon
Mobil* is taken for a person's and becomes `flat`.
"""

from synthlang.trees.clearnlp.complements import find_indirect_objects, sort_clauses, sort_infinitives
from synthlang.trees.clearnlp.copulas import lower_copulas
from synthlang.trees.clearnlp.names import turn_noun_phrases
from synthlang.trees.clearnlp.phrases import flatten_coordination, join_fixed, lower_prepositions
from synthlang.trees.clearnlp.renaming import mend_lemmas, rename, type_relatives
from synthlang.trees.clearnlp.tree import Tree
from synthlang.trees.sentence import Sentence


def to_universal(sentence: Sentence) -> None:
    """In place, before anything else has seen the sentence."""
    tree = Tree(sentence)
    mend_lemmas(tree)
    join_fixed(tree)
    flatten_coordination(tree)
    lower_prepositions(tree)
    sort_clauses(tree)
    sort_infinitives(tree)
    find_indirect_objects(tree)
    lower_copulas(tree)
    turn_noun_phrases(tree)
    type_relatives(tree, sentence.feats)
    rename(tree)
    sentence.relations = [label.partition(":")[0] for label in tree.labels]
