"""The word vectors that a model is given."""
