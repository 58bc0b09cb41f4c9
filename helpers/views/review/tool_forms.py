"""Forms for the requests of LangChain's `HumanInTheLoopMiddleware`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
from langgraph.types import Interrupt

from helpers.views.html import heading
from helpers.views.review.fields import FormError, Schema, variants
from helpers.views.review.forms import Form, Path, Reader, schema_form
from helpers.views.review.payload import PayloadBox
from helpers.views.tables import as_text

_JSON_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array"}
# The middleware calls it "message", but so do many tools call one of their arguments.
_MESSAGE = "your message"
_MESSAGE_USES = {"reject": "for reject, your reason", "respond": "for respond, the tool's result"}


def tool_form(question: Interrupt) -> Form | None:
    """The form for a middleware request, or None if `question` is something else."""
    match question.value, question.response_schema:
        case {"type": "tool_approval", "args": dict(args)}, dict(schema):
            return _per_call(args, schema)
        case {"action_requests": list(calls), "review_configs": list(configs)}, None:
            return _batched(calls, configs) if calls and len(calls) == len(configs) else None
    return None


def _per_call(args: dict[str, Any], schema: Schema) -> Form | None:
    allowed: list[str] = []
    edit: Schema = {}
    for variant in variants(schema, schema):
        match variant:
            case {"properties": {"type": {"const": str(kind)}} as fields}:
                allowed.append(kind)
                edit = fields.get("edited_action", edit)
            case _:
                return None
    return _call_form(args, allowed, edit, schema.get("$defs", {}))


def _batched(calls: list[Any], configs: list[Any]) -> Form | None:
    forms = []
    for call, config in zip(calls, configs, strict=True):
        match call, config:
            case {"name": str(name), "args": dict(args)}, {"allowed_decisions": list(allowed)}:
                # A batched request has no schema, so each argument keeps the type it came with.
                types = {k: {"type": _JSON_TYPES.get(type(v), "object")} for k, v in args.items()}
                edit = _object({"name": {"const": name}, "args": _object(types)})
                forms.append(_call_form(args, allowed, edit, {}))
            case _:
                return None
    if len(forms) == 1:
        return _then(forms[0], lambda decision: {"decisions": [decision]})
    return _one_choice_each(calls, forms)


def _call_form(args: dict[str, Any], allowed: list[str], edit: Schema, definitions: Schema) -> Form:
    """The form for one call. An edit starts from the arguments that the model proposed."""
    uses = "; ".join(use for kind, use in _MESSAGE_USES.items() if kind in allowed)
    message = {_MESSAGE: {"type": "string", "description": uses}}
    decisions = [
        _object(
            {"type": {"const": kind}} | ({"edited_action": edit} if kind == "edit" else {}),
            message if kind in _MESSAGE_USES else None,
        )
        for kind in dict.fromkeys(allowed)
    ]
    path = ("edited_action", "args")
    start: dict[Path, Any] = {path: args}
    start.update({(*path, name): value for name, value in args.items()})
    return _then(schema_form({"oneOf": decisions, "$defs": definitions}, start), _as_decision)


def _object(required: Schema, optional: Schema | None = None) -> Schema:
    return {"type": "object", "properties": required | (optional or {}), "required": [*required]}


def _as_decision(answer: dict[str, Any]) -> dict[str, Any]:
    if _MESSAGE in answer:
        answer["message"] = answer.pop(_MESSAGE)
    elif answer["type"] == "respond":
        raise FormError(f"Fill in {_MESSAGE} first. The model takes it as the tool's result.")
    return answer


def _then(form: Form, change: Callable[[Any], Any]) -> Form:
    """The same form, with each answer passed through `change`."""

    def changed(read: Reader) -> Any:
        return change(read())

    return Form(form.inputs, [(name, partial(changed, read)) for name, read in form.actions])


def _one_choice_each(calls: list[Any], forms: list[Form]) -> Form:
    """A choice for each call, with none made beforehand, and one button that sends them all."""
    inputs, pickers = [], {}
    for number, (call, form) in enumerate(zip(calls, forms, strict=True), 1):
        title = f"Call {number}: {as_text(call['name'])}"
        pickers[title] = picker = widgets.ToggleButtons(
            options=form.actions,
            index=None,
            description=f"call {number}",
            style={"button_width": "auto", "description_width": "8em"},
        )
        inputs += [widgets.HTML(heading(title)), PayloadBox(call["args"]), *form.inputs, picker]

    def read() -> dict[str, Any]:
        decisions = []
        for title, picker in pickers.items():
            if picker.value is None:
                raise FormError(f"{title} has no decision yet.")
            try:
                decisions.append(picker.value())
            except FormError as error:
                raise FormError(f"{title}. {error}") from None
        return {"decisions": decisions}

    return Form(inputs, [("send decisions", read)])
