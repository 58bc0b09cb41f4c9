"""The form for one question: its inputs, and the answer that each button sends."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets as widgets

from helpers.views.review.fields import BLANK, Field, FormError, Schema, label, options, variants

Path = tuple[str, ...]
Reader = Callable[[], Any]
_ACTION_NAMES = ("action", "decision", "type", "choice", "verdict")
_MAX_NESTING = 3  # deeper objects are typed as JSON, which also ends a recursive schema


@dataclass
class Form:
    """Widgets to fill in, and for each button its label and a function that reads its answer."""

    inputs: list[widgets.Widget]
    actions: list[tuple[str, Reader]]


def choice_form(choices: Sequence[Any] | Mapping[str, Any]) -> Form:
    """One button for each choice. A dict gives each answer a label of its own."""
    pairs = choices.items() if isinstance(choices, Mapping) else ((label(c), c) for c in choices)
    return Form([], [(str(name), _constant(answer)) for name, answer in pairs])


def schema_form(schema: Schema, start: Mapping[Path, Any] | None = None) -> Form:
    """The form for a JSON Schema. `start` fills inputs beforehand, by their path in the answer."""
    builder = _Builder(schema, start or {})
    actions = [action for variant in variants(schema, schema) for action in builder.add(variant)]
    return Form([field.widget for field in builder.fields.values()], actions)


def _constant(value: Any) -> Reader:
    return lambda: value


class _Builder:
    """Walks a schema. Buttons share an input when they have the same field."""

    def __init__(self, root: Schema, start: Mapping[Path, Any]) -> None:
        self.root, self.start = root, start
        self.fields: dict[tuple[Path, str], Field] = {}

    def add(self, variant: Schema) -> list[tuple[str, Reader]]:
        """The buttons for one alternative of the schema."""
        used: list[Field] = []
        readers: list[tuple[str, Reader]]
        if variant.get("type") == "null":
            readers = [("no answer", _constant(None))]
        elif choices := options([variant]):
            readers = [(label(choice), _constant(choice)) for choice in choices]
        elif key := self._action_key(variant):
            rest = self._object(variant, (), used, skip=key)
            readers = [
                (label(choice), partial(_with_action, key, choice, rest))
                for choice in options(variants(variant["properties"][key], self.root))
            ]
        else:
            readers = [("send", partial(_not_blank, self._reader(variant, (), True, used)))]
        return [(name, partial(self._read, name, reader, used)) for name, reader in readers]

    def _read(self, name: str, reader: Reader, used: list[Field]) -> Any:
        for field in self.fields.values():
            if field.changed and field not in used:
                raise FormError(
                    f'"{name}" would not send what you put in {field.name}. '
                    "Use another button, or undo that change."
                )
        return reader()

    def _action_key(self, variant: Schema) -> str | None:
        """The field whose values become the buttons."""
        choices = {
            name: found
            for name, schema in variant.get("properties", {}).items()
            if (found := options(variants(schema, self.root)))
        }

        def rank(name: str) -> tuple[bool, ...]:
            optional = name not in variant.get("required", ())
            return name not in _ACTION_NAMES, optional, isinstance(choices[name][0], bool)

        return min(choices, key=rank, default=None)

    def _object(self, variant: Schema, path: Path, used: list[Field], skip: str = "") -> Reader:
        required = variant.get("required", ())
        readers = {
            name: self._reader(schema, (*path, name), name in required, used)
            for name, schema in variant["properties"].items()
            if name != skip
        }
        return lambda: {name: v for name, read in readers.items() if (v := read()) is not BLANK}

    def _reader(self, schema: Schema, path: Path, required: bool, used: list[Field]) -> Reader:
        schemas = variants(schema, self.root)
        real = [variant for variant in schemas if variant.get("type") != "null"]
        if required and len(fixed := options(schemas)) == len(schemas) == 1:
            return _constant(fixed[0])
        if len(real) == 1 and "properties" in real[0] and len(path) < _MAX_NESTING:
            inner: list[Field] = []
            read = self._object(real[0], path, inner)
            used += inner
            return read if required else lambda: read() if any(f.changed for f in inner) else BLANK
        key = (path, repr([(s.get("type"), options([s])) for s in real]))
        if key not in self.fields:
            shown = path[2:] if path[:2] == ("edited_action", "args") and path[2:] else path
            name = ".".join(shown) or "answer"
            self.fields[key] = Field(name, schemas, self.start.get(path, BLANK))
        used.append(self.fields[key])
        return partial(self.fields[key].read, required)


def _with_action(key: str, choice: Any, rest: Reader) -> dict[str, Any]:
    return {key: choice, **rest()}


def _not_blank(reader: Reader) -> Any:
    if (answer := reader()) == "":
        raise FormError("Type an answer first.")
    return answer
