"""Clauses, units and fronting, as a tree shows them."""
