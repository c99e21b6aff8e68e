"""JSON files that synthlang writes and reads back."""

import json
from typing import Any

from synthlang.errors import InputError
from synthlang.files.reading import PathLike, read_text
from synthlang.files.writing import write_text


def write_json(path: PathLike, content: object) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def read_json(path: PathLike, kind: str, version: int) -> dict[str, Any]:
    """Read a file whose `format` key is `kind`, and whose `version` key is at most `version`."""
    text = read_text(path)
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(str(path), error.lineno, f"invalid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(str(path), None, "invalid JSON: a number or a nesting is too big") from None
    if not isinstance(content, dict) or content.get("format") != kind:
        raise InputError(str(path), None, f"this is not a {kind} file")
    if content.get("version") not in range(1, version + 1):
        cause = f"it has format version {content.get('version')}, and this release reads {version}"
        raise InputError(str(path), None, cause, "Upgrade synthlang.")
    return content
