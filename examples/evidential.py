"""A rule of your own: a particle follows each verb that is in a given tense."""

import synthlang


@synthlang.rule("evidential")
class Evidential:
    particle: str = "mi"
    tense: str = "Past"

    def __call__(self, out: synthlang.Realization, draws: synthlang.Draws) -> None:
        for clause in out.clauses:
            if clause.verb is not None and out.tree[clause.verb].feats.get("Tense") == self.tense:
                out.insert(self.particle, "after", clause.verb)
