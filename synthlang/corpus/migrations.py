"""The checkpoints of parses that earlier releases began, in today's form."""

from collections.abc import Mapping


def checkpoint_settings(
    version: int, saved: Mapping[str, object], current: Mapping[str, object]
) -> Mapping[str, object]:
    """Give a checkpoint's settings in today's form. Where it cannot tell, they have the `current` value."""
    # Releases before 0.3.0 recorded the device, and no digest of the models in Stanza's cache.
    settings = {key: value for key, value in saved.items() if key != "device"}
    if settings.get("models", "") is None:
        settings["models"] = current.get("models")
    # Version 1 digested the same markup in another way.
    if version == 1 and "markup" in settings:
        settings["markup"] = current.get("markup")
    return settings


def checkpoint_advice(version: int) -> str:
    """Give a line that explains why the same command may fail to resume a checkpoint, if one is needed."""
    if version == 1:
        return "\nThe release that began it had --no-split-sentences and --markup none as its defaults."
    return ""
