"""Following a `$ref` in a JSON Schema."""

from typing import Any

from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

Schema = dict[str, Any]


def referenced(root: Schema, reference: str) -> Schema:
    """Return the part of `root` that `reference` names, or the schema that allows anything."""
    try:
        # An empty registry fetches nothing from the network.
        resolver = Registry().resolver_with_root(DRAFT202012.create_resource(root))
        target = resolver.lookup(reference).contents
    except (Unresolvable, AttributeError, TypeError, ValueError):  # the last three: a broken schema
        return {}
    return target if isinstance(target, dict) else {}
