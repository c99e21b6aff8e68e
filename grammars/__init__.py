"""Bundled grammars and their tables, installed as `synthlang.grammars`."""
