"""Rules that change the morphs of words."""
