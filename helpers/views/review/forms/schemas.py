"""Reading a JSON Schema: what it allows, and why a value does not fit it."""

import re
from typing import Any

from helpers.approvals.json_schema import referenced, validator
from helpers.language import ENGLISH, current, tr, translatable
from helpers.views.tables import as_text

Schema = dict[str, Any]
_RULES = {
    "minimum": translatable("{name} must be {limit} or more."),
    "maximum": translatable("{name} must be {limit} or less."),
    "exclusiveMinimum": translatable("{name} must be more than {limit}."),
    "exclusiveMaximum": translatable("{name} must be less than {limit}."),
    "minLength": translatable("{name} must have at least {limit} characters."),
    "maxLength": translatable("{name} may have at most {limit} characters."),
    "pattern": translatable("{name} must match the pattern {limit}."),
}
# For these, English shows the validator's own message. That has no translation.
_MORE_RULES = {
    "type": translatable("{name} must be of the type {limit}."),
    "enum": translatable("{name} must be one of {limit}."),
    "const": translatable("{name} must be {limit}."),
    "multipleOf": translatable("{name} must be a multiple of {limit}."),
    "minItems": translatable("{name} must have at least {limit} items."),
    "minProperties": translatable("{name} must have at least {limit} items."),
    "maxItems": translatable("{name} may have at most {limit} items."),
    "maxProperties": translatable("{name} may have at most {limit} items."),
    "required": translatable("{name} must have all of these fields: {limit}"),
    "additionalProperties": translatable("{name} has a field that the schema does not allow."),
}


def variants(schema: Any, root: Schema, seen: tuple[str, ...] = ()) -> list[Schema]:
    """The alternatives that `schema` allows, with references and unions opened."""
    if not isinstance(schema, dict):
        return [{}]
    rest = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf", "oneOf")}
    if (reference := schema.get("$ref")) and reference not in seen:
        target = referenced(root, reference)
        return [found | rest for found in variants(target, root, (*seen, reference))]
    if members := schema.get("anyOf") or schema.get("oneOf"):
        return [rest | found for member in members for found in variants(member, root, seen)]
    if isinstance(schema.get("type"), list):
        return [rest | {"type": kind} for kind in schema["type"]]
    return [rest]


def options(schemas: list[Schema]) -> list[Any]:
    """The values to choose from, or an empty list if the answer is not a choice."""
    found: list[Any] = []
    for schema in schemas:
        if "const" in schema or "enum" in schema:
            found += [schema["const"]] if "const" in schema else schema["enum"]
        elif schema.get("type") == "boolean":
            found += [True, False]
        elif schema.get("type") != "null":
            return []
    return found


def object_schema(required: Schema, optional: Schema | None = None) -> Schema:
    """The schema of an object with these properties."""
    return {"type": "object", "properties": required | (optional or {}), "required": [*required]}


def broken_rule(keyword: str, name: str, limit: Any) -> str | None:
    """Say that `name` breaks a keyword of JSON Schema, if there is a sentence for that one."""
    rule = (_RULES if current() == ENGLISH else _RULES | _MORE_RULES).get(keyword)
    return rule and tr(rule, name=name, limit=as_text(limit))


def misfit(name: str, value: Any, schemas: list[Schema], root: Schema) -> str | None:
    """Say why `value` fits none of `schemas`, or return None if it fits one."""
    # These are slow to import, and a panel that nobody edits has no use for them.
    from jsonschema.exceptions import UnknownType, best_match
    from referencing.exceptions import Unresolvable

    whole = validator(root)
    try:
        errors = [best_match(whole.evolve(schema=s).iter_errors(value)) for s in schemas]
    except (Unresolvable, UnknownType, re.error):
        return None  # the node will judge it
    if any(error is None for error in errors):
        return None
    error = min(errors, key=lambda error: error.validator == "type" and not error.path)
    name = ".".join(map(str, [name, *error.absolute_path]))
    if sentence := broken_rule(error.validator, name, error.validator_value):
        return sentence
    return tr("{name} is not valid: {message}.", name=name, message=error.message)
