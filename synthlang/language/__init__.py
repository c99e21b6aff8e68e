"""Languages: their rules, their files, and minimal pairs in them."""
