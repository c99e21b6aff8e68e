"""Pictures, glosses and tables."""
