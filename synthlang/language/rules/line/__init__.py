"""Rules that act on the very tokens that would be written."""
