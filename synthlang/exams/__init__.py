"""A language as an exam: a sketch of its grammar, a dictionary, and items to translate."""
