"""One input of a review form: the widget for a JSON Schema, and the value read from it."""

import json
import re
from functools import cached_property
from typing import Any

import ipywidgets as widgets

from helpers.language import tr, translatable
from helpers.views.html import View
from helpers.views.review.forms.captions import caption
from helpers.views.review.forms.diff import diff
from helpers.views.review.forms.schemas import Schema, misfit, options
from helpers.views.tables import as_text

Path = tuple[str, ...]
BLANK: Any = object()  # nothing was typed or chosen; None is a value

_PROSE = re.compile(r"text|body|draft|content|message|feedback|comment|reason|note|reply", re.I)
_LINE_CHARACTERS, _MOST_ROWS = 80, 14
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_WANTED = {
    "number": translatable("a number, such as 12.5"),
    "integer": translatable("a whole number"),
    "array": translatable('a JSON list, such as ["a", "b"]'),
    "object": translatable('names and values in JSON, such as {"amount": 90}'),
}
# JupyterLab typesets a widget's label, so "$5 or $9" in a field's name would become a formula.
_NOT_LATEX = str.maketrans({"$": "\uff04", "\\": "\uff3c"})
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array"}


class FormError(Exception):
    """What the reviewer typed cannot be sent. The message says why."""


def label(value: Any) -> str:
    """Return the name of a choice."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_text(value)


def json_type(value: Any) -> str:
    """Return the JSON Schema type of a plain value."""
    return "null" if value is None else _TYPES.get(type(value), "object")


def parse(typed: str) -> Any:
    """Parse JSON, or a number with thousands separators. Raise ValueError otherwise."""
    typed = typed.strip()
    try:
        value = json.loads(typed.replace(",", "") if _THOUSANDS.fullmatch(typed) else typed)
        json.dumps(value, allow_nan=False)
    except RecursionError:
        raise ValueError("It is nested too deeply.") from None
    return value


class Field:
    """A drop-down for a choice, a text box for a string, and JSON text for the rest.

    `start` is what the proposal has here. The widget is made only when a card shows it.
    """

    def __init__(
        self, path: Path, name: str, schemas: list[Schema], root: Schema, start: Any = BLANK
    ) -> None:
        self.path, self.name, self.start = path, as_text(name), start
        self._is_prose = bool(_PROSE.search(self.name))
        self._schemas, self._root = schemas, root
        self._choices = options(schemas)
        self._kinds = [schema["type"] for schema in schemas if "type" in schema]
        takes_text = "string" in self._kinds or not self._kinds
        self._is_text = takes_text and (start in (BLANK, None) or isinstance(start, str))
        self._untouched: int | str
        if self._choices:
            self._untouched = self._choices.index(start) if start in self._choices else -1
        elif start in (BLANK, None):
            self._untouched = ""
        elif self._is_text:
            self._untouched = start.replace("\r\n", "\n")
        else:
            self._untouched = json.dumps(start, ensure_ascii=False, default=str)
        self.typed = self._untouched

    @cached_property
    def widget(self) -> widgets.ValueWidget:
        widget = self._make_widget()
        widget.observe(lambda change: setattr(self, "typed", change.new), "value")
        return widget

    def _make_widget(self) -> widgets.ValueWidget:
        name = self.name.translate(_NOT_LATEX)
        if self._choices:
            entries = [("", -1), *((self._caption(c), n) for n, c in enumerate(self._choices))]
            return widgets.Dropdown(options=entries, value=self.typed, description=name)
        text = str(self.typed)
        # The browser sends the text as one change on leaving the box, which comes before a click.
        # Sent key by key, most of it would be held back (see input_sync.py).
        look = {"description": name, "placeholder": self._advice(), "continuous_update": False}
        rows = sum(len(line) // _LINE_CHARACTERS + 1 for line in text.split("\n"))
        is_json = not self._is_text and not {"number", "integer"} & set(self._kinds)
        if rows > 1 or is_json or (self._is_text and self._is_prose):
            return widgets.Textarea(text, rows=min(rows, _MOST_ROWS), **look)
        return widgets.Text(text, **look)

    def _caption(self, choice: Any) -> str:
        return caption(label(choice)) if isinstance(choice, bool) else label(choice)

    def _advice(self) -> str:
        schema = self._schemas[0]
        parts = [schema.get("description"), None if self._is_text else self._wanted()]
        if schema.get("default") not in (None, "", [], {}):
            parts.append(tr("if left blank: {default}", default=as_text(schema["default"])))
        return "; ".join(filter(None, parts))

    def _wanted(self) -> str:
        return next((tr(text) for kind, text in _WANTED.items() if kind in self._kinds), "JSON")

    @property
    def is_blank(self) -> bool:
        return self.typed == -1 if isinstance(self.typed, int) else not self.typed.strip()

    @property
    def changed(self) -> bool:
        """True if the reviewer typed or changed something here."""
        return not self.is_blank if self.start is BLANK else self.typed != self._untouched

    @property
    def text(self) -> str:
        """What the box holds."""
        return self._as_shown(self.typed)

    @property
    def still(self) -> str:
        """The shortened text for a stored output, whose payload already has the whole proposal."""
        text = " ".join(as_text(self.text).split())
        return text if 0 < len(text) <= _LINE_CHARACTERS else f"{text[:_LINE_CHARACTERS]}…"

    def _as_shown(self, typed: int | str) -> str:
        if isinstance(typed, str):
            return typed
        return "" if typed == -1 else self._caption(self._choices[typed])

    def change(self) -> View:
        """Return the diff between the proposal and what the box holds."""
        return diff(self.name, self._as_shown(self._untouched), self.text)

    def undo(self) -> None:
        self.widget.value = self._untouched

    def read(self, required: bool) -> Any:
        """Return the value to send, or BLANK to leave it out."""
        if self.start is not BLANK and not self.changed:
            return self.start
        if self.is_blank:
            if not required:
                return BLANK
            if "null" in self._kinds:
                return None
            if self._choices or not self._is_text:
                raise FormError(tr("Fill in {name} first.", name=self.name))
        if isinstance(self.typed, int):
            return self._choices[self.typed]
        value = self.typed.replace("\r\n", "\n") if self._is_text else self._parsed(self.typed)
        if problem := misfit(self.name, value, self._schemas, self._root):
            raise FormError(problem)
        return value

    def _parsed(self, typed: str) -> Any:
        try:
            value = parse(typed)
        except ValueError:
            value = BLANK
        if isinstance(value, float) and value.is_integer() and "number" not in self._kinds:
            value = int(value)
        kinds = {*self._kinds, "integer"} if "number" in self._kinds else set(self._kinds)
        if value is not BLANK and (not kinds or json_type(value) in kinds):
            return value
        if "string" in kinds:
            return typed
        raise FormError(
            tr(
                "{name} must be {wanted}. You typed: {typed}",
                name=self.name,
                wanted=self._wanted(),
                typed=typed.strip()[:80],
            )
        )
