"""Reading inputs as the browser shows them, which is not always as the kernel knows them.

The browser sends one change of an input at a time, and holds back the next until the kernel has
dealt with it. A click is never held back. So a click can overtake the text that it should send.
"""

from collections.abc import Callable, Iterable

import ipywidgets as widgets
import traitlets
from IPython import get_ipython


class _Copy(widgets.Widget):
    """A value with no view. It is new, so nothing of its own can be held back."""

    value = traitlets.Any({"unread": True}).tag(sync=True)


class Inputs:
    """Some input widgets, of which those that were ever changed may be out of date here."""

    def __init__(self, inputs: Iterable[widgets.Widget] = ()) -> None:
        self._changed: dict[widgets.Widget, str] = {}
        for widget in inputs:
            self.add(widget)

    def add(self, widget: widgets.Widget) -> None:
        trait = "index" if widget.has_trait("index") else "value"
        widget.observe(lambda _: self._changed.setdefault(widget, trait), trait)

    def when_current(self, act: Callable[[], None]) -> None:
        """Call `act` once the inputs hold here what they hold on the screen."""
        if not self._changed or not _is_browsers_message():
            act()
            return
        copies = {source: _Copy() for source in self._changed.items()}
        unread = set(copies.values())
        links: list[widgets.Widget] = []

        def arrived(change: traitlets.Bunch) -> None:
            change.owner.unobserve(arrived, "value")
            unread.remove(change.owner)
            if unread:
                return
            for (widget, trait), copy in copies.items():
                setattr(widget, trait, copy.value)
            for spent in (*links, *copies.values()):
                spent.close()
            act()

        for source, copy in copies.items():
            copy.observe(arrived, "value")
            links.append(widgets.jsdlink(source, (copy, "value")))  # the browser does the copying


def _is_browsers_message() -> bool:
    """False for a click that code made, as in a test, where no browser would answer."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel is not None and kernel.get_parent().get("msg_type") == "comm_msg"
