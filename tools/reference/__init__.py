"""Writes the reference pages from the code. Each page has a module, whose `page()` gives its blocks."""
