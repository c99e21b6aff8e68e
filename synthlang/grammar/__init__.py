"""Synchronous grammars: their notation and engine, and the corpora and challenge sets made with them."""
