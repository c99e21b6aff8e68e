"""Rules that order words by the tree."""
