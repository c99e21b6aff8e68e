"""Corpora and challenge sets that are made from a grammar."""
