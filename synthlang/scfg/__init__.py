"""Synchronous context-free grammars: their notation, and counting, listing and sampling derivations."""
