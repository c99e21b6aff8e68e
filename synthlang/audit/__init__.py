"""Statistics of a corpus, and the confounds of a comparison."""
