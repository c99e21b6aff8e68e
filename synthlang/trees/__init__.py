"""Sentences, and reading them from CoNLL-U and from other libraries."""
