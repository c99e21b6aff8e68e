"""Which lines of a family go to which split."""
