"""Matched families of corpora: their description, building, checking and export."""
