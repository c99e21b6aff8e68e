"""The training loop that every trainer shares."""
