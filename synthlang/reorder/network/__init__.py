"""The parts of the parsers and taggers."""
