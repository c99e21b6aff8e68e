"""Grids of parsers and taggers, scored on other languages."""
