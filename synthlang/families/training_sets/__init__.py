"""Training sets that lack a construction or have some put in, as in controlled rearing."""
