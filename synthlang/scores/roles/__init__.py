"""Whether a translation keeps who does what to whom."""
