"""From a grammar file to checked rules."""
