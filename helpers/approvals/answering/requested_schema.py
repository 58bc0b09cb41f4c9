"""Reading the schema of an MCP elicitation, which comes from a server that is not trusted.

MCP allows a flat object of text, numbers, booleans and lists of choices. The schema is copied into
that shape, with no `$ref` left, so validating against the copy fetches nothing and always ends.
"""

import math
import re
from datetime import date, datetime
from typing import Any
from urllib.parse import urlsplit

from ..json_schema import Format, Schema, pattern_test, referenced
from ..values import brief

_MOST_PARTS, _MOST_LEVELS = 2_000, 10
_RULES = {
    *("type", "enum", "const", "format", "pattern", "minLength", "maxLength", "multipleOf"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("items", "minItems", "maxItems", "uniqueItems", "anyOf", "oneOf"),
}
_TOP_RULES = {"type", "properties", "required", "additionalProperties"}
_NOTES = {"title", "description", "default", "enumNames"}
_DAY = r"\d{4}-\d\d-\d\d"
_MOMENT = _DAY + r"T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)"

# The four formats that MCP names.
FORMATS: dict[str, Format] = {
    "email": (lambda text: re.fullmatch(r"[^@\s]+@[^@\s]+", text), "mina@example.com"),
    "uri": (lambda text: urlsplit(text).scheme and text.split() == [text], "https://example.com"),
    "date": (lambda text: re.fullmatch(_DAY, text) and date.fromisoformat(text), "2030-01-31"),
    "date-time": (
        lambda text: re.fullmatch(_MOMENT, text) and datetime.fromisoformat(text),
        "2030-01-31T09:00:00+09:00",
    ),
}


class UnusableSchema(Exception):
    """No answer can be checked against this schema. Its argument says what the schema does."""

    def __str__(self) -> str:
        return f"The server's requested_schema {self.args[0]}."


def flat_schema(requested: Any) -> Schema:
    """Return a safe copy that has `properties` and `required`, or raise `UnusableSchema`."""
    from jsonschema import Draft202012Validator, SchemaError  # slow to import

    copier = _Copier(requested, known_rules=set(Draft202012Validator.VALIDATORS))
    top = copier.opened(requested, _TOP_RULES)
    fields = top.get("properties", {})
    if top.get("type", "object") != "object" or not isinstance(fields, dict):
        raise UnusableSchema("does not describe an object with properties")
    schema = {
        "properties": {name: copier.field(field) for name, field in fields.items()},
        "required": top.get("required", []),
    }
    try:
        Draft202012Validator.check_schema(schema, format_checker=None)  # type: ignore[arg-type]
    except SchemaError as error:
        place = ".".join(map(str, error.path))
        raise UnusableSchema(f"is not valid JSON Schema at {brief(place)}") from None
    if unknown := [name for name in schema["required"] if name not in fields]:
        raise UnusableSchema(f"requires {brief(unknown)}, which it does not describe")
    return schema


class _Copier:
    """Copies the parts of one schema, up to a limit, since references can multiply them."""

    def __init__(self, root: Any, known_rules: set[str]) -> None:
        self._root, self._known_rules, self._parts = root, known_rules, 0

    def opened(self, part: Any, rules: set[str], level: int = 0) -> Schema:
        """Return `part` with its `$ref` followed. It may have only these `rules`."""
        self._parts += 1
        if self._parts > _MOST_PARTS or level > _MOST_LEVELS:
            raise UnusableSchema("is too large, or refers to itself")
        if not isinstance(part, dict):
            raise UnusableSchema(f"has {brief(part)} where a schema belongs")
        if other := sorted(part.keys() & self._known_rules - rules - {"$ref"}):
            raise UnusableSchema(f"uses {brief(other)}, which MCP's flat forms do not have there")
        own = {key: value for key, value in part.items() if key in rules | _NOTES}
        if "$ref" not in part:
            return own
        name = part["$ref"]
        target = isinstance(name, str) and name.startswith("#") and referenced(self._root, name)
        if not target:
            raise UnusableSchema(f"refers to {brief(name)}, which is not a part of it")
        return self.opened(target, rules, level + 1) | own

    def field(self, part: Any, level: int = 0) -> Schema:
        """Return a copy of the schema of one field, or of one of its alternatives or items."""
        field = self.opened(part, _RULES, level)
        if field.get("type") == "object":
            raise UnusableSchema("has a nested object, which MCP cannot send")
        if field.get("enum") == []:
            raise UnusableSchema("has a choice with nothing to choose")
        if isinstance(step := field.get("multipleOf"), float) and not math.isfinite(step):
            raise UnusableSchema(f"has {step} where a number belongs")
        if isinstance(pattern := field.get("pattern"), str) and not pattern_test(pattern):
            raise UnusableSchema(
                f"has the pattern {brief(pattern)}, which is broken or cannot be matched in "
                "linear time"
            )
        if "items" in field:
            field["items"] = self.field(field["items"], level + 1)
        for union in ("anyOf", "oneOf"):
            if isinstance(field.get(union), list):
                field[union] = [self.field(member, level + 1) for member in field[union]]
        return field
