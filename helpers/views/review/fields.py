"""One input of a review form: the widget for a JSON Schema, and the value read from it."""

import json
from typing import Any

import ipywidgets as widgets

from helpers.json_schema import referenced
from helpers.views.tables import as_text

Schema = dict[str, Any]
BLANK: Any = object()  # nothing was typed or chosen; None is a value


class FormError(Exception):
    """What the reviewer typed cannot be sent. The message says why."""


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


def label(value: Any) -> str:
    """How a choice reads on a button."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value)


class Field:
    """A drop-down for a choice, a text box for a string, and JSON text for the rest."""

    def __init__(self, name: str, schemas: list[Schema], start: Any = BLANK) -> None:
        self.name, self._start = name, start
        self._choices = options(schemas)
        self._kinds = [schema.get("type", "string") for schema in schemas]
        look = {
            "description": as_text(name),
            "style": {"description_width": "8em"},
            "layout": {"width": "auto", "max_width": "52em"},
            "tooltip": name,
        }
        if self._choices:
            entries = [(label(choice), n) for n, choice in enumerate(self._choices)]
            chosen = self._choices.index(start) if start in self._choices else -1
            self.widget = widgets.Dropdown(options=[("", -1), *entries], value=chosen, **look)
        else:
            self._is_text = "string" in self._kinds and (start is BLANK or isinstance(start, str))
            text = "" if start is BLANK else start
            if start is not BLANK and not self._is_text:
                text = json.dumps(start, ensure_ascii=False, default=str)
            # With continuous updates, a click in the middle of a Korean syllable sends stale text.
            self.widget = widgets.Textarea(
                text, placeholder=self._advice(schemas[0]), rows=2, continuous_update=False, **look
            )
        self._untouched = self.widget.value

    def _advice(self, schema: Schema) -> str:
        parts = [schema.get("description"), None if self._is_text else self._wanted()]
        if schema.get("default") not in (None, "", [], {}):
            parts.append(f"if left blank: {as_text(schema['default'])}")
        return "; ".join(filter(None, parts))

    def _wanted(self) -> str:
        if "integer" in self._kinds or "number" in self._kinds:
            return "a number, such as 1200"
        return 'JSON, such as ["a", "b"]' if "array" in self._kinds else 'JSON, such as {"a": 1}'

    @property
    def changed(self) -> bool:
        """Whether the reviewer put something here that a button could fail to send."""
        typed = self.widget.value
        if self._start is BLANK and isinstance(typed, str):
            typed = typed.strip()
        return bool(typed != self._untouched)

    def read(self, required: bool) -> Any:
        """The value to send, or BLANK to leave it out."""
        typed = self.widget.value
        if self._start is not BLANK and not self.changed:
            return self._start
        if typed == -1 if self._choices else not typed.strip():
            if not required:
                return BLANK
            if not self._choices and self._is_text:
                return ""
            if "null" in self._kinds:
                return None
            raise FormError(f"Fill in {self.name} first.")
        if self._choices:
            return self._choices[typed]
        if self._is_text:
            return typed.replace("\r\n", "\n")
        try:
            return json.loads(typed)
        except ValueError:
            raise FormError(f"{self.name} must be {self._wanted()}.") from None
