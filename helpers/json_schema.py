"""Following a `$ref` in a JSON Schema."""

from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]


def referenced(root: Schema, reference: str) -> Schema:
    """Return the part of `root` that `reference` names, or the schema that allows anything."""
    target: Any = root
    for step in unquote(reference).split("/")[1:]:
        name = step.replace("~1", "/").replace("~0", "~")
        target = target.get(name, {}) if isinstance(target, dict) else {}
    return target if isinstance(target, dict) else {}
