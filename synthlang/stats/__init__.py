"""Measures of a treebank, and learning its order."""
