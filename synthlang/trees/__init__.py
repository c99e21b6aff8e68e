"""Sentences, their clauses and realizations, and CoNLL-U in and out."""
