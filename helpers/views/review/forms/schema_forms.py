"""The form for a JSON Schema: a button for each decision, and an input for each other field."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from helpers.language import tr
from helpers.views.review.forms.decision_kinds import DECISION_FIELDS, decision_kind
from helpers.views.review.forms.fields import BLANK, Field, FormError, Path, label
from helpers.views.review.forms.form import Action, Form, fixed
from helpers.views.review.forms.proposal import REPLACES, proposed
from helpers.views.review.forms.schemas import Schema, options, variants

Reader = Callable[[], Any]
_MAX_NESTING = 3  # deeper objects are typed as JSON, which also ends a recursive schema


def schema_form(
    schema: Schema, payload: Any = None, start: Mapping[Path, Any] | None = None
) -> Form:
    """Build the form. Inputs are prefilled from `payload`, or from `start` by their path."""
    builder = _Builder(schema, payload, start or {})
    actions = [action for variant in variants(schema, schema) for action in builder.add(variant)]
    return Form(actions, list(builder.fields.values()))


@dataclass
class _Button:
    """The button whose inputs are being gathered."""

    edits: bool = False
    beside_edit: bool = False  # its fields are shared with a button that edits
    used: list[Field] = field(default_factory=list)


class _Builder:
    """Walks a schema. Buttons share an input when they have the same field."""

    def __init__(self, root: Schema, payload: Any, start: Mapping[Path, Any]) -> None:
        self.root, self.payload, self.start = root, payload, start
        self.fields: dict[tuple[Path, str], Field] = {}

    def add(self, variant: Schema) -> list[Action]:
        """Return the buttons for one alternative of the schema."""
        if variant.get("type") == "null":
            return [fixed("no answer", None)]
        if choices := options([variant]):
            return [fixed(label(choice), choice) for choice in choices]
        if key := self._decision_key(variant):
            choices = options(variants(variant["properties"][key], self.root))
            has_edit = "edit" in map(decision_kind, choices)
            return [self._decision(variant, key, choice, has_edit) for choice in choices]
        button = _Button()
        read = self._reader(variant, (), True, button)
        return [Action("send", "other", read, button.used).then(_not_blank)]

    def _decision(self, variant: Schema, key: str, choice: Any, has_edit: bool) -> Action:
        kind = decision_kind(choice)
        button = _Button(edits=kind == "edit", beside_edit=has_edit and kind != "edit")
        rest = self._object(variant, (), button, skip=key)
        return Action(label(choice), kind, lambda: {key: choice, **rest()}, button.used)

    def _decision_key(self, variant: Schema) -> str | None:
        """Return the field whose values become the buttons."""
        choices = {
            name: found
            for name, schema in variant.get("properties", {}).items()
            if (found := options(variants(schema, self.root)))
        }

        def rank(name: str) -> tuple[int, ...]:
            optional = name not in variant.get("required", ())
            place = (*DECISION_FIELDS, name).index(name)
            return place, optional, isinstance(choices[name][0], bool)

        return min(choices, key=rank, default=None)

    def _object(self, variant: Schema, path: Path, button: _Button, skip: str = "") -> Reader:
        required = variant.get("required", ())
        readers = {
            name: self._reader(schema, (*path, name), name in required, button)
            for name, schema in variant["properties"].items()
            if name != skip
        }
        return lambda: {name: v for name, read in readers.items() if (v := read()) is not BLANK}

    def _reader(self, schema: Schema, path: Path, required: bool, button: _Button) -> Reader:
        schemas = variants(schema, self.root)
        real = [variant for variant in schemas if variant.get("type") != "null"]
        if required and len(only := options(schemas)) == len(schemas) == 1:
            return lambda: only[0]
        if len(real) == 1 and "properties" in real[0] and len(path) < _MAX_NESTING:
            if not required and button.beside_edit and self._is_an_edit(real[0], path):
                return lambda: BLANK
            before = len(button.used)
            read = self._object(real[0], path, button)
            inner = button.used[before:]
            if required or (button.edits and any(box.start is not BLANK for box in inner)):
                return read
            return lambda: read() if any(box.changed for box in inner) else BLANK
        return self._input(schemas, path, required, button)

    def _is_an_edit(self, variant: Schema, path: Path) -> bool:
        inside = variant["properties"].items()
        starts = [self._start(variants(part, self.root), (*path, name)) for name, part in inside]
        return any(start is not BLANK for start in starts)

    def _start(self, schemas: list[Schema], path: Path) -> Any:
        if self.start or not path:
            return self.start.get(path, BLANK)
        return proposed(self.payload, path[-1], schemas)

    def _input(self, schemas: list[Schema], path: Path, required: bool, button: _Button) -> Reader:
        start = self._start(schemas, path)
        is_guess = start is not BLANK and not self.start
        if is_guess and not required and button.beside_edit:
            return lambda: BLANK
        replaces = is_guess and bool(REPLACES.match(path[-1]))
        if is_guess and not (required or button.edits or replaces):
            start = BLANK
        kinds = [(s.get("type"), options([s])) for s in schemas if s.get("type") != "null"]
        key = (path, repr((kinds, start is BLANK)))
        if key not in self.fields:
            name = ".".join(path[2:] if self.start and path[2:] else path) or tr("answer")
            self.fields[key] = Field(path, name, schemas, self.root, start)
        box = self.fields[key]
        button.used.append(box)

        def read() -> Any:
            if replaces and box.changed and box.is_blank:
                raise FormError(
                    tr('{name} is empty. Fill it in, or use "undo changes".', name=box.name)
                )
            is_idle = replaces and not (required or button.edits or box.changed)
            return BLANK if is_idle else box.read(required)

        return read


def _not_blank(answer: Any) -> Any:
    if isinstance(answer, str) and not answer.strip():
        raise FormError(tr("Type an answer first."))
    return answer
