"""Copying a notebook's functions and classes to another process."""

import io
from contextlib import suppress
from inspect import get_annotations
from typing import Any, is_typeddict

import cloudpickle


class _Pickler(cloudpickle.Pickler):
    """From Python 3.14 a class works out its annotations on demand, and cloudpickle drops them.

    A graph's state would arrive with no fields, so this sends the annotations along.
    """

    def reducer_override(self, value: Any) -> Any:
        recipe = super().reducer_override(value)
        if isinstance(value, type):
            match recipe:
                case (_, _, (dict() as attributes, _), *_) if "__annotate_func__" in vars(value):
                    with suppress(NameError):  # it names a type that only a type checker sees
                        attributes["__annotations__"] = get_annotations(value)
        if is_typeddict(value):
            match recipe:
                # Python 3.11 gives `dict` as the base of a derived one, and then refuses that base.
                case (make, (kind, name, bases, *options), *state) if bases == (dict,):
                    return make, (kind, name, (), *options), *state
        return recipe


def dumps(value: Any) -> bytes:
    """Like `pickle.dumps`, but what was defined in a cell is copied whole."""
    with io.BytesIO() as copy:
        _Pickler(copy).dump(value)
        return copy.getvalue()
