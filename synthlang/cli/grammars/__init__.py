"""The commands that make corpora from grammars."""
