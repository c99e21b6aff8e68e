"""Corpora and challenge sets written from grammars."""
