"""Other tools: Stanza for parsing raw text."""
