"""What a node's code refers to: subgraphs, tool nodes, middleware and tasks."""

from collections.abc import Callable, Iterator
from functools import partial
from inspect import getattr_static
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary, ref

from langchain_core.runnables import Runnable, RunnableWithFallbacks
from langchain_core.runnables.base import RunnableBindingBase
from langgraph.pregel import Pregel

_MOST_OBJECTS = 3_000
_MOST_ITEMS = 100  # of one list or dict; a longer one is data
_LIBRARIES = ("langgraph", "langchain", "langsmith", "pydantic", "asyncio", "concurrent", "typing")
# The parts are held weakly too, since one that leads back to its graph would keep it for ever.
_found: WeakKeyDictionary[Pregel, dict[str, list[ref[Any]]]] = WeakKeyDictionary()


def parts_of(graph: Pregel, name: str) -> list[Any]:
    """The node's runnable, and the code that its closures and globals lead to, nearest first."""
    known = _found.setdefault(graph, {})
    parts = [part() for part in known.get(name, ())]
    if not parts or any(part is None for part in parts):
        parts = [part for part in reached_from(graph.nodes[name].bound) if part is not graph]
        known[name] = [ref(part) for part in parts]
    return parts


def reached_from(start: Any, stop_at: Callable[[Any], bool] = lambda part: False) -> list[Any]:
    """The functions, classes and objects that `start` leads to. Plain data is left out."""
    seen, queue = {_identity(start)}, [start]
    for item in queue:
        for part in _refers_to(item) if len(queue) < _MOST_OBJECTS and not stop_at(item) else ():
            if (key := _identity(part)) not in seen:
                seen.add(key)
                queue.append(part)
    return [item for item in queue if type(item).__weakrefoffset__ and type(item) is not MethodType]


def is_own_function(part: Any) -> bool:
    """Whether `part` is a function of the application, and not of a library."""
    return isinstance(part, FunctionType) and not _is_library(part.__globals__.get("__name__"))


def subgraphs_of(graph: Pregel, name: str) -> list[Pregel]:
    found = [*graph.nodes[name].subgraphs, *parts_of(graph, name)]
    return list({id(part): part for part in found if isinstance(part, Pregel)}.values())


def code_of(graph: Pregel, name: str) -> CodeType | None:
    """The body of the function that was added as this node."""
    bound = unwrapped(graph.nodes[name].bound)
    function = getattr(bound, "func", None) or getattr(bound, "afunc", None)
    return getattr(getattr(function, "func", function), "__code__", None)


def unwrapped(part: Any) -> Any:
    """What `with_config` and the like stand for. Asking a wrapper for an attribute can raise."""
    while isinstance(part, RunnableBindingBase | RunnableWithFallbacks):
        part = part.runnable if isinstance(part, RunnableWithFallbacks) else part.bound
    return part


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def _identity(item: Any) -> object:
    return (id(item.__self__), id(item.__func__)) if type(item) is MethodType else id(item)


def _is_library(module: object) -> bool:
    return str(module).startswith(_LIBRARIES)


def _refers_to(item: Any) -> list[Any]:
    if isinstance(item, FunctionType):
        found = [*(item.__defaults__ or ())]
        for cell in item.__closure__ or ():
            try:
                found.append(cell.cell_contents)
            except ValueError:  # not yet assigned
                continue
        if not is_own_function(item):
            return found
        found += [item.__globals__.get(name) for name in names_in(item.__code__)]
        return found + [part for owner in found for part in _attributes(owner, item)]
    if isinstance(item, MethodType):
        return [item.__self__, item.__func__, *_attributes(item.__self__, item.__func__)]
    if isinstance(item, partial):
        return [item.func, *item.args, *item.keywords.values()]
    if isinstance(item, dict | list | tuple) and len(item) <= _MOST_ITEMS:
        return list(item.values() if isinstance(item, dict) else item)
    is_wrapper = isinstance(item, Runnable) or (callable(item) and not isinstance(item, type))
    if is_wrapper and not isinstance(item, Pregel):
        call = type(item).__call__
        own_call = [MethodType(call, item)] if is_own_function(call) else []
        return [*own_call, *getattr(item, "__dict__", {}).values()]
    return []


def _attributes(owner: Any, function: Any) -> Iterator[Any]:
    """What `function` can mean by `owner.name`. No property is run, and no module is entered."""
    kind = type(owner)
    if not (kind.__dictoffset__ and is_own_function(function)) or issubclass(
        kind, ModuleType | type
    ):
        return
    if _is_library(kind.__module__):
        return
    own = getattr(owner, "__dict__", {})
    # The methods of a logger or an HTTP client lead far, and never to a graph.
    package = str(function.__module__).partition(".")[0]
    is_ours = any(str(base.__module__).partition(".")[0] == package for base in kind.__mro__)
    for name in names_in(function.__code__):
        if name in own:
            yield own[name]
        elif is_ours and is_own_function(method := getattr_static(kind, name, None)):
            yield MethodType(method, owner)
