"""Forms for tool calls: for `HumanInTheLoopMiddleware`, the Agent Inbox and MCP elicitation."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets
from langchain_core.tools import BaseTool
from langgraph.types import Interrupt

from helpers.approvals.answering.elicitation import requests_in
from helpers.language import tr, translatable
from helpers.views.html import View, heading
from helpers.views.live import showing
from helpers.views.review.forms.captions import caption
from helpers.views.review.forms.elicitation_forms import request_form
from helpers.views.review.forms.fields import Field, FormError, Path
from helpers.views.review.forms.form import Action, Answer, Form, Show
from helpers.views.review.forms.schema_forms import schema_form
from helpers.views.review.forms.schemas import Schema, object_schema, variants
from helpers.views.review.forms.tool_schemas import check_arguments, schema_of, with_arguments
from helpers.views.review.tool_calls import Call, Reviewed
from helpers.views.tables import as_text, plain

Tools = Callable[[], Mapping[str, BaseTool]]
# The middleware calls this field "message", which is also a common name for a tool argument.
_MESSAGE = translatable("your message")
_MESSAGE_USES = {
    "reject": translatable("for reject, your reason"),
    "respond": translatable("for respond, what the model gets in place of the tool's result"),
}
_INBOX_DECISIONS = ("accept", "edit", "respond", "ignore")
# The label of a picker, and the title above its part of the card.
_CALLS = translatable("call {number}"), translatable("Call {number}: {tool}")
_REQUESTS = translatable("request {number}"), translatable("Request {number}: {tool}")


def tool_form(question: Interrupt, tools: Tools) -> Form | None:
    """Return the form for a request to call tools, or None if `question` is something else."""
    match plain(question.value), question.response_schema:
        case {"type": "tool_approval", "name": str(), "args": dict()} as call, dict(schema):
            return _per_call(call, schema, tools)
        case {"action_requests": list(calls), "review_configs": list(configs), **rest}, None:
            return _batched(calls, configs, rest, tools) if len(calls) == len(configs) else None
        case payload, None if asked := requests_in(payload):
            keys = [request.key for request in asked]
            return _together(
                [request_form(payload.get("tool_name"), request) for request in asked],
                lambda answers: {"responses": dict(zip(keys, answers, strict=True))},
                _REQUESTS,
            )
        case [_, *_] as requests, None | {"type": "array"}:
            forms = [_agent_inbox(request, tools) for request in requests]
            return _together(forms, lambda answers: answers)
        case request, None:
            return _agent_inbox(request, tools)
    return None


def _per_call(call: dict[str, Any], schema: Schema, tools: Tools) -> Form | None:
    allowed: list[str] = []
    args: Schema = {}
    for variant in variants(schema, schema):
        match variant:
            case {"properties": {"type": {"const": str(kind)}} as fields}:
                allowed.append(kind)
                edit = variants(fields.get("edited_action"), schema)[0]
                args = edit.get("properties", {}).get("args", args)
            case _:
                return None
    shown = {key: value for key, value in call.items() if key not in ("type", "tool_call_id")}
    args = args | {"$defs": schema.get("$defs", {})}
    return _call_form(shown, allowed, args, tools, call_id=call.get("tool_call_id"))


def _batched(calls: list[Any], configs: list[Any], rest: Any, tools: Tools) -> Form | None:
    forms: list[Form | None] = []
    for call, config in zip(calls, configs, strict=True):
        match call, config:
            case {"name": str(), "args": dict()}, {"allowed_decisions": list(allowed)}:
                forms.append(_call_form(call, allowed, config.get("args_schema"), tools))
            case _:
                return None
    form = _together(forms, lambda decisions: {"decisions": decisions})
    if isinstance(form, _SeveralCalls):
        form.extra = rest
    if form and rest:
        form.subject = {"calls": form.subject, **rest}
    return form


def _agent_inbox(request: Any, tools: Tools) -> Form | None:
    match request:
        case {
            "action_request": {"action": str(name), "args": dict(args), **more},
            "config": dict(config),
            **rest,
        }:
            allowed = [kind for kind in _INBOX_DECISIONS if config.get(f"allow_{kind}")]
        case _:
            return None
    if not allowed:
        return None

    def as_response(decision: dict[str, Any]) -> dict[str, Any]:
        if decision["type"] == "respond":
            return {"type": "response", "args": decision["message"]}
        if decision["type"] == "edit":
            edited = {"action": name, "args": decision["edited_action"]["args"]}
            return {"type": "edit", "args": edited}
        return {"type": decision["type"], "args": None}

    call: Any = {**more, **rest, "name": name, "args": args}
    form = _call_form(call, allowed, None, tools, is_middleware=False)
    return replace(form, actions=[action.then(as_response) for action in form.actions])


def _call_form(
    call: Schema,
    allowed: list[str],
    schema: Schema | None,
    tools: Tools,
    *,
    call_id: str | None = None,
    is_middleware: bool = True,
) -> Form:
    """Return the form for one call. An edit starts from the arguments that the model proposed."""
    name, args, tool = call["name"], call["args"], tools().get(call["name"])
    schema = schema or (schema_of(tool) if tool else {})
    edit = object_schema({"name": {"const": name}, "args": with_arguments(schema, schema, args)})
    uses = "; ".join(tr(use) for kind, use in _MESSAGE_USES.items() if kind in allowed)
    message = {_MESSAGE: {"type": "string", "description": uses}}
    decisions = [
        object_schema(
            {"type": {"const": kind}} | ({"edited_action": edit} if kind == "edit" else {}),
            message if kind in _MESSAGE_USES else None,
        )
        for kind in dict.fromkeys(allowed)
    ]
    path = ("edited_action", "args")
    start: dict[Path, Any] = {path: args} | {(*path, key): value for key, value in args.items()}
    definitions: Schema = {key: schema[key] for key in ("$defs", "definitions") if key in schema}
    form = schema_form({"oneOf": decisions, **definitions}, start=start)
    for box in form.fields:
        if box.path == (_MESSAGE,):
            box.name = tr(_MESSAGE)

    def reviewed(action: Action) -> list[Reviewed]:
        edited = action.read().get("edited_action", {}).get("args")
        will_run = is_middleware and action.kind in ("go", "edit")
        return [Reviewed(Call(name, args, call_id), edited, will_run)]

    actions = [
        replace(action.then(partial(_as_decision, tool)), reviewed=partial(reviewed, action))
        for action in form.actions
    ]
    return Form(actions, form.fields, _readable(call))


def _readable(call: dict[str, Any]) -> dict[str, Any]:
    """Order a call for display: the tool and its arguments first, then any description."""
    name, args = call["name"], call["args"]
    rest = {key: value for key, value in call.items() if key not in ("name", "args")}
    repeated = f"Tool execution requires approval\n\nTool: {name}\nArgs: {args}"
    if rest.get("description") in (repeated, "", None):
        rest.pop("description", None)
    if "tool" in rest:
        rest = {"request": rest}
    clashes = args.keys() & {"tool", *rest}
    return {"tool": name, **({"args": args} if clashes else args), **rest}


def _as_decision(tool: BaseTool | None, answer: dict[str, Any]) -> dict[str, Any]:
    if _MESSAGE in answer:
        answer["message"] = answer.pop(_MESSAGE)
    elif answer["type"] == "respond":
        raise FormError(tr("Fill in your message first. The model takes it as the tool's result."))
    elif answer["type"] == "edit":
        check_arguments(tool, answer["edited_action"]["args"])
    return answer


def _together(
    forms: list[Form | None], wrap: Callable[[list[Any]], Any], wording: tuple[str, str] = _CALLS
) -> Form | None:
    """Combine the forms of calls that are answered with one list."""
    known = [form for form in forms if form]
    if not known or len(known) < len(forms):
        return None
    if len(known) > 1:
        return _SeveralCalls(known, wrap, wording)
    actions = [action.then(lambda decision: wrap([decision])) for action in known[0].actions]
    return replace(known[0], actions=actions)


class _Picker(Field):
    """The decision for one of several calls."""

    def _make_widget(self) -> widgets.ValueWidget:
        entries = [(self._caption(name), number) for number, name in enumerate(self._choices)]
        return widgets.ToggleButtons(options=entries, index=None, description=self.name)

    def _caption(self, choice: Any) -> str:
        return caption(choice)

    def undo(self) -> None:
        """Keep the decision: "undo changes" resets only typed input."""

    @property
    def changed(self) -> bool:
        return False

    @property
    def still(self) -> str:
        return " / ".join(map(caption, self._choices)) if self.is_blank else self.text

    @property
    def is_blank(self) -> bool:
        return self.typed in (None, -1)


class _SeveralCalls(Form):
    """A picker for each call, with no default, and one button that sends all the decisions."""

    def __init__(
        self, forms: list[Form], wrap: Callable[[list[Any]], Any], wording: tuple[str, str]
    ) -> None:
        label, self._heading = wording
        self._calls = [
            (form, _Picker((f"call {n}",), tr(label, number=n), [{"enum": _names(form)}], {}))
            for n, form in enumerate(forms, 1)
        ]
        self._wrap = wrap
        self.extra: Schema = {}  # what the payload holds beside its calls
        fields = [box for form, picker in self._calls for box in (*form.fields, picker)]
        send = Action("send decisions", "other", lambda: self.answer(send).value, fields)
        super().__init__([send], fields, [form.subject for form in forms])

    def parts(self, subject: Any, show: Show) -> list[widgets.Widget]:
        parts = [show(self.extra)] if self.extra else []
        for number, (form, picker) in enumerate(self._calls, 1):
            text = self._title(number, form)
            title = showing(View(text, heading(text))).add_class("hitl-call")
            parts += [title, *form.parts(form.subject, show), picker.widget]
        return parts

    def answer(self, action: Action) -> Answer:
        answers = []
        for number, (form, picker) in enumerate(self._calls, 1):
            if picker.is_blank:
                raise FormError(tr("{call} has no decision yet.", call=self._title(number, form)))
            try:
                answers.append(form.answer(form.actions[int(picker.typed)]))
            except FormError as error:
                raise FormError(f"{self._title(number, form)}. {error}") from None
        return Answer(
            self._wrap([answer.value for answer in answers]),
            [decision for answer in answers for decision in answer.decisions],
            [change for answer in answers for change in answer.changes],
            [name for answer in answers for name in answer.left_out],
            [call for answer in answers for call in answer.reviewed],
        )

    def _title(self, number: int, form: Form) -> str:
        return tr(self._heading, number=number, tool=as_text(form.subject["tool"]))


def _names(form: Form) -> list[str]:
    return [action.name for action in form.actions]
