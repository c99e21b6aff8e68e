"""Whole corpora: reading them in chunks, and writing their variants."""
