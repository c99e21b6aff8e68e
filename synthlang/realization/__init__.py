"""A sentence as one language has it, and how that is written out."""
