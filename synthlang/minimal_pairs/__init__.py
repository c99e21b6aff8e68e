"""Minimal pairs: made in a language, or carried into it from a benchmark."""
