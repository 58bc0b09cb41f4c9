"""The form for a question with no response schema and no choices."""

import json
from typing import Any

import ipywidgets as widgets

from helpers.language import tr, translatable
from helpers.views.html import View
from helpers.views.live import NOTHING, showing, small
from helpers.views.review.forms.decision_kinds import decision_kind
from helpers.views.review.forms.fields import Field, FormError, json_type, parse
from helpers.views.review.forms.form import Action, Answer, Form, fixed

_KINDS = [translatable("text"), translatable("number"), "JSON"]
_UNREADABLE = {
    "number": translatable("The answer must be a number, such as 12.5."),
    "JSON": translatable('The answer must be JSON, such as {"amount": 90}.'),
}


class _Kind(Field):
    """The drop-down that chooses the type of the answer."""

    def _caption(self, choice: Any) -> str:
        return tr(choice)


class OpenForm(Form):
    """Yes and no send real booleans. A box sends text, a number or any JSON value."""

    def __init__(self) -> None:
        self._box = Field((), tr("answer"), [{"type": "string"}], {})
        self._kind = _Kind(("send as",), tr("send as"), [{"enum": _KINDS}], {})
        fields = [self._box, self._kind]
        send = Action("send", "other", self._read, fields)
        super().__init__([fixed("yes", True), fixed("no", False), send], fields)

    def inputs(self) -> list[widgets.Widget]:
        advice = small(tr('"yes" sends True and "no" sends False. For another answer, use "send".'))
        return [showing(advice), self._box.widget, self._kind.widget]

    def preview(self) -> View:
        if self._box.is_blank:
            return NOTHING
        try:
            value = self._read()
        except FormError as error:
            return small(str(error))
        shown = json.dumps(value, ensure_ascii=False)
        return small(
            tr('"send" will send this {kind}: {shown}', kind=json_type(value), shown=shown)
        )

    def answer(self, action: Action) -> Answer:
        answer = super().answer(action)
        if action.name != "send":
            return answer
        name = json.dumps(answer.value, ensure_ascii=False)
        return Answer(answer.value, [(name, decision_kind(answer.value))])

    def _read(self) -> Any:
        text, kind = self._box.text, "" if self._kind.is_blank else self._kind.read(True)
        if not text.strip():
            raise FormError(tr("Type an answer first."))
        if kind == "text":
            return text
        if not kind and decision_kind(text) == "stop":
            raise FormError(
                tr(
                    'As text, "{text}" counts as true in an if statement. Click "no" to send '
                    'False. If the graph expects this word, choose text beside "send as".',
                    text=text.strip(),
                )
            )
        try:
            value = parse(text)
        except ValueError:
            if kind:
                raise FormError(tr(_UNREADABLE[kind])) from None
            return text
        if not kind:
            raise FormError(tr('This could be text or a value. Choose which, beside "send as".'))
        if kind == "number" and json_type(value) not in ("integer", "number"):
            raise FormError(tr(_UNREADABLE[kind]))
        return value
