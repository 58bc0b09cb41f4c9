"""The schemas of tools' arguments, to validate an edit before it is sent."""

from collections.abc import Mapping
from typing import Any

from langchain_core.tools import BaseTool
from pydantic import BaseModel, ValidationError

from helpers.language import ENGLISH, current, tr
from helpers.views.review.forms.fields import FormError, json_type
from helpers.views.review.forms.schemas import Schema, broken_rule, variants

# Pydantic's types of fault, with JSON Schema's keyword and Pydantic's name for the limit.
_LIMITS = {
    "greater_than_equal": ("minimum", "ge"),
    "less_than_equal": ("maximum", "le"),
    "greater_than": ("exclusiveMinimum", "gt"),
    "less_than": ("exclusiveMaximum", "lt"),
    "multiple_of": ("multipleOf", "multiple_of"),
    "string_too_short": ("minLength", "min_length"),
    "string_too_long": ("maxLength", "max_length"),
    "string_pattern_mismatch": ("pattern", "pattern"),
    "too_short": ("minItems", "min_length"),
    "too_long": ("maxItems", "max_length"),
    "literal_error": ("enum", "expected"),
    "enum": ("enum", "expected"),
}
_KINDS = {  # from a type such as "int_type" or "int_parsing"
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "string": "string",
    "list": "array",
    "dict": "object",
}


def tools_at(graph: Any, gate: str) -> dict[str, BaseTool]:
    """Return the tools of the agent that asks at `gate`. A remote graph gives none."""
    *outer, _ = gate.split("/")
    for name in outer:
        inner: Any = getattr(getattr(graph, "nodes", {}).get(name), "subgraphs", ())
        graph = inner[0] if len(inner) == 1 else None
    nodes = getattr(graph, "nodes", {}).values()
    found = (getattr(getattr(node, "bound", None), "tools_by_name", {}) for node in nodes)
    return {name: tool for tools in found for name, tool in tools.items()}


def schema_of(tool: BaseTool) -> Schema:
    """Return the schema of the arguments that the model sees."""
    schema: Any = tool.tool_call_schema
    if isinstance(schema, dict):
        return schema
    return schema.model_json_schema() if issubclass(schema, BaseModel) else schema.schema()


def with_arguments(schema: Schema, root: Schema, args: Mapping[str, Any]) -> Schema:
    """Return `schema`, extended with each proposed argument that it does not name."""
    schema = variants(schema, root)[0]
    named = schema.get("properties", {})
    others = {name: _like(value) for name, value in args.items() if name not in named}
    required = [*schema.get("required", ()), *others]
    return {"type": "object", "properties": named | others, "required": required}


def _like(value: Any) -> Schema:
    kind = json_type(value)
    return {} if kind == "null" else {"type": "number" if kind == "integer" else kind}


def check_arguments(tool: BaseTool | None, args: Mapping[str, Any]) -> None:
    """Run the tool's Pydantic validators, which JSON Schema omits. Raise `FormError` on failure."""
    model = tool.args_schema if tool else None
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        return
    try:
        model.model_validate(args)
    except ValidationError as error:
        # What is still missing here is injected when the tool runs, such as its state.
        if lines := [_describe(fault) for fault in error.errors() if fault["type"] != "missing"]:
            raise FormError("\n".join(lines)) from None


def _describe(fault: Mapping[str, Any]) -> str:
    """Describe a Pydantic error. Its text is English, so a translation uses the error's type."""
    name = ".".join(map(str, fault["loc"])) or tr("arguments")
    if current() != ENGLISH:
        if fault["type"] in _LIMITS:
            keyword, limit = _LIMITS[fault["type"]]
            return str(broken_rule(keyword, name, fault["ctx"][limit]))
        if kind := _KINDS.get(fault["type"].removesuffix("_type").removesuffix("_parsing")):
            return str(broken_rule("type", name, kind))
    return f"{name}: " + str(fault["msg"]).removeprefix("Value error, ")
