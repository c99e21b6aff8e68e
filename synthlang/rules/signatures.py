"""Short names for rules, from which a language's signature is made."""

import re
from hashlib import sha256


def signature_of(rule: object) -> str:
    if own := getattr(rule, "signature", None):
        return str(own)
    if type(rule).__module__.startswith("synthlang."):
        return digest_signature(rule)
    return f"rule:{getattr(rule, '__qualname__', type(rule).__name__)}"


def digest_signature(rule: object) -> str:
    """A built-in rule's name, and a hash of all its settings."""
    name = re.sub(r"(?<=.)(?=[A-Z])", "-", type(rule).__name__).lower()
    return f"{name}:{sha256(repr(rule).encode()).hexdigest()[:10]}"
