"""Statistics, scores and pictures."""
