"""Languages, their rules and their files."""
