"""Manifests of earlier releases, which lack some keys."""

from collections.abc import Mapping

# What a build did before it had each setting, and nothing for the figures that it did not take.
_ADDED_IN_0_2 = {"whole": "lines", "synthetic_side": "source", "words": {}, "sources": {}}
_ADDED_LATER = {"duplicates": "keep", "dropped_sentences": {}, "treatments": {}, "training": {}}
_NO_FACTORS: dict[str, object] = {"factors": {}, "levels": {}}


def upgraded_manifest(stored: Mapping[str, object]) -> Mapping[str, object]:
    return {**_ADDED_IN_0_2, **_ADDED_LATER, **_NO_FACTORS, **stored}
