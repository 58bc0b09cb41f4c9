"""Copy a student's code, as it is now, for a new Python process."""

import io
import pickle
import sys
import threading
from contextlib import ExitStack, suppress
from inspect import get_annotations
from types import ModuleType
from typing import Any, get_type_hints, is_typeddict

import cloudpickle

from .user_code import is_students_module

_LOCKS = {type(threading.Lock()): threading.Lock, type(threading.RLock()): threading.RLock}
_registry_lock = threading.Lock()  # cloudpickle has one list of modules for the whole process


class ClassPickler(cloudpickle.Pickler):
    """Copies a class with its annotations. `classes` lists those that were copied, not named."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.classes: list[type] = []

    def reducer_override(self, value: Any) -> Any:
        recipe = super().reducer_override(value)
        match recipe:
            case (make, arguments, (dict() as attributes, _), *_) if isinstance(value, type):
                self.classes.append(value)
                # Annotations that are text, or lazy as in Python 3.14, need this process's names.
                with suppress(NameError):
                    if is_typeddict(value):
                        attributes["__annotations__"] = get_type_hints(value, include_extras=True)
                    elif "__annotate_func__" in vars(value):
                        attributes["__annotations__"] = get_annotations(value)
                if is_typeddict(value) and arguments[2] == (dict,):
                    # Python 3.11 gives `dict` as the base of a derived one, and then refuses it.
                    return make, (*arguments[:2], (), *arguments[3:]), *recipe[2:]
        return recipe


class _Pickler(ClassPickler):
    """Also copies locks, as new ones that are not held."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) in _LOCKS:
            return _LOCKS[type(value)], ()
        return super().reducer_override(value)


def dumps(value: Any) -> bytes:
    """Pickle `value` together with the student's code that it uses.

    Importing that code again would repeat its top-level statements, and would bring back whatever
    a test has replaced with a stand-in.
    """
    with _registry_lock, ExitStack() as undo, io.BytesIO() as copy:
        registered = cloudpickle.list_registry_pickle_by_value()
        for name, module in list(sys.modules.items()):
            if name not in registered and is_students_module(module) and name == module.__name__:
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        pickler = _Pickler(copy)
        pickler.dump(value)
        pickler.dump(list(pickler.classes))
        return copy.getvalue()


def loads(data: bytes) -> Any:
    """Unpickle in the new process. A checkpointer finds each copied class by module and name."""
    unpickler = pickle.Unpickler(io.BytesIO(data))
    value = unpickler.load()
    for copied in unpickler.load():
        if copied.__qualname__ == copied.__name__:
            module = sys.modules.setdefault(copied.__module__, ModuleType(copied.__module__))
            vars(module).setdefault(copied.__name__, copied)
    return value
