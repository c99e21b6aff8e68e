"""Sentences and statistics as people read them: in a terminal, a page or a plot."""
