"""Forms for the requests of LangChain's `HumanInTheLoopMiddleware`."""

from typing import Any

import ipywidgets as widgets
from langgraph.types import Interrupt

from helpers.views.fields import FormError, Schema
from helpers.views.forms import Form, Path, Reader, schema_form
from helpers.views.html import heading

_JSON_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array"}


def tool_form(question: Interrupt) -> Form | None:
    """The form for a middleware request, or None if `question` is something else."""
    schema = question.response_schema
    match question.value:
        case {"type": "tool_approval", "args": dict(args)} if isinstance(schema, dict):
            return schema_form(schema, _filled_with(args))
        case {"action_requests": [_, *_] as calls, "review_configs": list(configs)} if not schema:
            # The middleware lists one config for each call, in the same order.
            forms = [
                schema_form(_schema(call, config["allowed_decisions"]), _filled_with(call["args"]))
                for call, config in zip(calls, configs, strict=True)
            ]
            return _single(forms[0]) if len(forms) == 1 else _batch(calls, forms)
    return None


def _filled_with(args: dict[str, Any]) -> dict[Path, Any]:
    """An edit starts from the arguments that the model proposed."""
    path = ("edited_action", "args")
    return {path: args} | {(*path, name): value for name, value in args.items()}


def _object(required: Schema, optional: Schema | None = None) -> Schema:
    return {"type": "object", "properties": required | (optional or {}), "required": [*required]}


def _schema(call: dict[str, Any], allowed: list[str]) -> Schema:
    """What a batched request accepts for one call. The middleware publishes no schema for it."""
    args = {name: {"type": _JSON_TYPES.get(type(v), "object")} for name, v in call["args"].items()}
    edit = {"edited_action": _object({"name": {"const": call["name"]}, "args": _object(args)})}
    message = {"message": {"type": "string"}}
    required = {"edit": edit, "respond": message}
    optional = {"reject": message}
    return {
        "oneOf": [
            _object({"type": {"const": kind}} | required.get(kind, {}), optional.get(kind))
            for kind in allowed
        ]
    }


def _single(form: Form) -> Form:
    def wrapped(read: Reader) -> Reader:
        return lambda: {"decisions": [read()]}

    return Form(form.inputs, [(name, wrapped(read)) for name, read in form.actions])


def _batch(calls: list[dict[str, Any]], forms: list[Form]) -> Form:
    """One choice for each call, with none made beforehand, and one button that sends them all."""
    titles = [f"Call {n}: {call['name']}" for n, call in enumerate(calls, 1)]
    pickers = [
        widgets.ToggleButtons(options=form.actions, index=None, style={"button_width": "auto"})
        for form in forms
    ]

    def read() -> dict[str, Any]:
        decisions = []
        for title, picker in zip(titles, pickers, strict=True):
            if picker.value is None:
                raise FormError(f"{title} has no decision yet.")
            try:
                decisions.append(picker.value())
            except FormError as error:
                raise FormError(f"{title}. {error}") from None
        return {"decisions": decisions}

    inputs = []
    for title, form, picker in zip(titles, forms, pickers, strict=True):
        inputs += [widgets.HTML(heading(title)), *form.inputs, picker]
    return Form(inputs, [("send decisions", read)])
