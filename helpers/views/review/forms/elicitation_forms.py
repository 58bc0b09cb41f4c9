"""The form for one request of an MCP elicitation. All that the server wrote is shown as text."""

from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from helpers.approvals.answering.elicitation import Request, requests_in
from helpers.approvals.answering.requested_schema import FORMATS, UnusableSchema
from helpers.language import tr
from helpers.views.html import View, note
from helpers.views.live import NOTHING, showing, small
from helpers.views.review.forms.fields import BLANK, Field, FormError
from helpers.views.review.forms.form import Action, Form, fixed
from helpers.views.review.forms.schemas import Schema, options, variants
from helpers.views.tables import as_text, one_line


@dataclass
class _RequestForm(Form):
    advice: View = NOTHING

    def inputs(self) -> list[widgets.Widget]:
        return [showing(self.advice), *(box.widget for box in self.fields)]


class _Input(Field):
    """A field whose choices may have titles, and which may not stay blank if it is required."""

    def _caption(self, choice: Any) -> str:
        return _titled(choice, self._schemas) or super()._caption(choice)

    def _advice(self) -> str:
        if known := FORMATS.get(self._schemas[0].get("format", "")):
            return tr("such as {example}", example=known[1])
        return "" if self._is_text else self._wanted()

    def read(self, required: bool) -> Any:
        if required and self.is_blank and "null" not in self._kinds:
            raise FormError(tr("Fill in {name} first.", name=self.name))
        return super().read(required)


def request_form(tool: Any, request: Request) -> Form:
    """Return the form that accepts, declines or cancels `request`."""
    subject = {"tool": tool, "message": request.message}
    refusals = [fixed(action, {"action": action}) for action in ("decline", "cancel")]
    if request.url is not None:
        advice = tr("An MCP server asks you to visit this address. Open it only if you trust it.")
        actions = [fixed("accept", {"action": "accept"}), *refusals]
        return _RequestForm(actions, [], subject | {"url": request.url}, small(advice))
    try:
        schema = request.schema()
    except UnusableSchema as problem:
        title = tr("The server's form cannot be used. You can decline or cancel.")
        reason = note("bad", title, str(problem))
        return _RequestForm(refusals, [], subject, reason)
    required = set(schema["required"])
    fields = {name: variants(field, {}) for name, field in schema["properties"].items()}
    boxes = {
        name: _Input((request.key, "content", name), name, schemas, {})
        for name, schemas in fields.items()
    }

    def accept() -> dict[str, Any]:
        values = {name: box.read(name in required) for name, box in boxes.items()}
        return {"action": "accept", "content": {k: v for k, v in values.items() if v is not BLANK}}

    notes = {
        name: text
        for name, field in schema["properties"].items()
        if (text := _about(name, field, name in required))
    }
    inputs: list[Field] = list(boxes.values())
    advice = tr('An MCP server asks this. "accept" sends it what you fill in.')
    return _RequestForm(
        [Action("accept", "go", accept, inputs), *refusals],
        inputs,
        subject | ({"fields": notes} if notes else {}),
        small(advice if inputs else tr("An MCP server asks this.")),
    )


def in_brief(payload: Any) -> Any:
    """Return an elicitation as its tool and messages, for a row. Other payloads are unchanged."""
    if messages := [one_line(request.message) for request in requests_in(payload)]:
        return {"tool": payload.get("tool_name"), "message": " / ".join(messages)}
    return payload


def _about(name: str, field: Schema, is_required: bool) -> str:
    """Return what the server says about a field, which a drop-down or a filled box cannot show."""
    title = field.get("title", "")
    repeats_name = title.casefold() == name.replace("_", " ").casefold()
    parts = ["" if repeats_name else title, field.get("description")]
    lists = [schema["items"] for schema in variants(field, {}) if "items" in schema]
    items = [schema for item in lists for schema in variants(item, {})]
    if choices := [_titled(choice, items) or as_text(choice) for choice in options(items)]:
        parts.append(tr("any of: {choices}", choices=", ".join(choices)))
    if not is_required:
        default = field.get("default")
        blank = tr("if left blank: {default}", default=as_text(default))
        parts.append(tr("optional") if default in (None, "") else blank)
    return "; ".join(filter(None, parts))


def _titled(choice: Any, schemas: list[Schema]) -> str:
    """Return the server's title for a choice, with the value that it stands for, or ""."""
    for schema in schemas:
        title = schema.get("title") if schema.get("const", BLANK) == choice else None
        if isinstance(names := schema.get("enumNames"), list):
            pairs = zip(schema.get("enum", ()), names, strict=False)
            title = next((name for value, name in pairs if value == choice), title)
        if title and title != choice:
            return f"{as_text(title)} ({as_text(choice)})"
    return ""
