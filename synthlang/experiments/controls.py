"""Which language each language of an experiment is tested against."""

from synthlang.families.controls import controls_of as controls_of
