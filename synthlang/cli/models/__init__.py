"""The commands that train and score models."""
