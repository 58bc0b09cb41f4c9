"""What a node's code refers to: subgraphs, tool nodes, middleware and tasks."""

from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.runnables import Runnable
from langgraph.pregel import Pregel

_MOST_OBJECTS = 3_000
_MOST_ITEMS = 100  # of one list or dict; a longer one is data
_LIBRARIES = ("langgraph", "langchain", "langsmith", "pydantic", "asyncio", "concurrent", "typing")
_found: WeakKeyDictionary[Pregel, dict[str, list[Any]]] = WeakKeyDictionary()


def parts_of(graph: Pregel, name: str) -> list[Any]:
    """The node's runnable, and the code that its closures and globals lead to, nearest first."""
    known = _found.setdefault(graph, {})
    if name not in known:
        seen, queue = {id(graph)}, [graph.nodes[name].bound]
        for item in queue:
            for part in _refers_to(item) if len(queue) < _MOST_OBJECTS else ():
                if id(part) not in seen:
                    seen.add(id(part))
                    queue.append(part)
        known[name] = [item for item in queue if not isinstance(item, dict | list | tuple)]
    return known[name]


def subgraphs_of(graph: Pregel, name: str) -> list[Pregel]:
    found = [*graph.nodes[name].subgraphs, *parts_of(graph, name)]
    return list({id(part): part for part in found if isinstance(part, Pregel)}.values())


def code_of(graph: Pregel, name: str) -> CodeType | None:
    """The body of the function that was added as this node."""
    bound = graph.nodes[name].bound
    function = getattr(bound, "func", None) or getattr(bound, "afunc", None)
    return getattr(getattr(function, "func", function), "__code__", None)


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def _refers_to(item: Any) -> list[Any]:
    if isinstance(item, FunctionType):
        found = [*(item.__defaults__ or ())]
        for cell in item.__closure__ or ():
            try:
                found.append(cell.cell_contents)
            except ValueError:  # not yet assigned
                continue
        if not str(item.__globals__.get("__name__")).startswith(_LIBRARIES):
            found += [item.__globals__.get(name) for name in names_in(item.__code__)]
        return found
    if isinstance(item, MethodType):
        return [item.__self__, item.__func__]
    if isinstance(item, partial):
        return [item.func, *item.args, *item.keywords.values()]
    if isinstance(item, dict | list | tuple) and len(item) <= _MOST_ITEMS:
        return list(item.values() if isinstance(item, dict) else item)
    is_wrapper = isinstance(item, Runnable) or (callable(item) and not isinstance(item, type))
    if is_wrapper and not isinstance(item, Pregel):
        return list(getattr(item, "__dict__", {}).values())
    return []
