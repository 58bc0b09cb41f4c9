"""The objects that a node holds: its subgraphs and its middleware.

They let the guard name a wrong form of call before it records anything, follow a failed edge in a
subgraph, and tell the application's middleware from LangChain's. No code is read.
"""

from contextlib import suppress
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from langchain_core.runnables import Runnable, RunnableWithFallbacks
from langchain_core.runnables.base import RunnableBindingBase
from langgraph.pregel import Pregel

_LIBRARIES = ("langchain", "langgraph", "langsmith", "deepagents")
_MOST_OBJECTS = 3_000
_MOST_ITEMS = 100  # of one list or dict; a longer one is data


def parts_of(start: Any) -> list[Any]:
    """Return a node's runnable or a function, and whatever its closures and wrappers lead to."""
    parts, seen = [start], {id(start)}
    for item in parts:
        for part in _held_by(item) if len(parts) < _MOST_OBJECTS else ():
            if id(part) not in seen:
                seen.add(id(part))
                parts.append(part)
    return parts


def subgraphs_of(node: Any) -> list[Pregel]:
    found = [*node.subgraphs, *parts_of(node.bound)]
    return list({id(part): part for part in found if isinstance(part, Pregel)}.values())


def has_own_code(hooks: list[Any]) -> bool:
    """Whether these lead to a function of the application, beside those of LangChain's packages."""
    functions = (part for part in parts_of(hooks) if isinstance(part, FunctionType | MethodType))
    return any(not str(part.__module__).startswith(_LIBRARIES) for part in functions)


def unwrapped(part: Any) -> Any:
    """Return the runnable inside `with_config` and similar wrappers, whose attributes can raise."""
    while isinstance(part, RunnableBindingBase | RunnableWithFallbacks):
        part = part.runnable if isinstance(part, RunnableWithFallbacks) else part.bound
    return part


def _held_by(item: Any) -> list[Any]:
    if isinstance(item, FunctionType):
        found = [*(item.__defaults__ or ())]
        for cell in item.__closure__ or ():
            with suppress(ValueError):  # not yet assigned
                found.append(cell.cell_contents)
        return found
    if isinstance(item, MethodType):
        return [item.__self__, item.__func__, *getattr(item.__self__, "__dict__", {}).values()]
    if isinstance(item, partial):
        return [item.func, *item.args, *item.keywords.values()]
    if isinstance(item, dict | list | tuple) and len(item) <= _MOST_ITEMS:
        return list(item.values() if isinstance(item, dict) else item)
    if isinstance(item, Runnable) and not isinstance(item, Pregel):
        return list(vars(item).values())
    return []
