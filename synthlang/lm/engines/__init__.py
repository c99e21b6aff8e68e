"""The ways of running a model over many lines."""
