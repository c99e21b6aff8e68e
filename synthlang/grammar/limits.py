"""What a grammar may cost.

A step is roughly one combination of feature values that a rule has to keep apart. Combinations multiply when
a rule passes features up to its own symbol, and each `where` constraint doubles them. Features that agree
within a rule and go no higher cost little. A grammar gets `MAX_STEPS`, and `STEPS_PER_PART` more for each
rule and each symbol after an arrow, but one pass over one rule never gets more than `MAX_STEPS`.
"""

from dataclasses import dataclass

from synthlang.grammar.production import Production

MAX_HEIGHT = 1_000
MAX_SIZE = 2_000_000
MAX_STEPS = 1_000_000
STEPS_PER_PART = 200


@dataclass
class Budget:
    """The steps left for working out what a grammar derives. Unlike a clock, it is the same everywhere."""

    left: int

    def spend(self, steps: int, production: Production) -> None:
        self.left -= steps
        if self.left < 0:
            raise too_costly(production)


def too_costly(production: Production) -> Exception:
    return production.place.error(
        f"the combinations of features, constraints and depths pass the limit of {MAX_STEPS:,} steps "
        f"at this rule for {production.symbol}",
        "Pass up only the features that must agree, use fewer constraints in one rule, or lower the depth.",
    )


def too_deep(production: Production) -> Exception:
    return production.place.error(
        f"derivations from this rule pass the limit of {MAX_HEIGHT:,} rules between the root and a word",
        "Shorten the chain of rules.",
    )
