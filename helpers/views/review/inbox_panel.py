"""A live list of the threads that are waiting for a person."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any, Self

import ipywidgets as widgets
from markupsafe import Markup

from helpers.approvals.answering.guard import guard_of
from helpers.approvals.answering.inbox import Waiting, ainbox, inbox
from helpers.approvals.policy.policy import Policy
from helpers.language import tr
from helpers.views.html import RULE, View, note
from helpers.views.live import Buttons, LiveBox, Notice, showing, small
from helpers.views.review.disguises import Disguises
from helpers.views.review.forms.elicitation_forms import in_brief
from helpers.views.review.frame import Frame
from helpers.views.review.panel import ReviewPanel
from helpers.views.review.runner import Runner, Work
from helpers.views.tables import as_text, one_line, plain

_ROWS = 20
_PREVIEW_CHARACTERS = 110
# In a narrow inbox the state goes under the name, whatever its length, so a new one moves nothing.
_LINE = Markup(
    '<div style="display:flex;flex-wrap:wrap;gap:0 .4em"><b style="overflow-wrap:anywhere">{}</b> '
    '<span style="flex:1 1 26em;white-space:nowrap;overflow:hidden;text-overflow:ellipsis">'
    "{}</span></div>"
)
_STILL_ROW = Markup('<div style="border-top:{};padding:.2em 0">{}</div>')


class InboxPanel(Frame):
    """Lists waiting threads. Opening one shows its `ReviewPanel`, which gets `panel_options`."""

    def __init__(
        self, graph: Any, store: Any = None, *, prefix: str = "", **panel_options: Any
    ) -> None:
        self._graph, self._store, self._prefix = graph, store, prefix
        self._options = {"policy": guard_of(graph).policy, **panel_options}
        self._runner = Runner(graph)
        self._status = showing(note("info", tr("Reading the inbox."))).add_class("hitl-title")
        self._rows, self._opened = LiveBox().add_class("hitl-rows"), LiveBox()
        refresh = Buttons([(tr("refresh"), self._refresh)])
        super().__init__([self._status, self._rows, refresh, self._opened])
        self.add_class("hitl-inbox")
        self._refresh()

    def __await__(self) -> Generator[Any, None, Self]:
        yield from self._runner.idle().__await__()
        for panel in self._opened.children[1:]:
            yield from panel.__await__()
        return self

    def _refresh(self) -> None:
        self._runner.start(partial(self._read, keep_rows=False), only_reads=True)

    async def _read(self, keep_rows: bool = True) -> None:
        """Read the inbox. With `keep_rows`, update rows in place, so the open panel stays still."""
        read = partial(self._runner.call, inbox, ainbox, self._graph, self._store)
        try:
            waiting = await read(prefix=self._prefix, policy=self._options.get("policy"))
            stalled = await read(prefix=self._prefix, stalled=True)
        except Exception as error:
            self._status.show(note("bad", tr("The inbox could not be read."), str(error)))
            return
        threads = {thread.thread_id: thread for thread in [*waiting, *stalled]}
        threads |= {thread.thread_id: thread for thread in waiting}
        if not keep_rows:
            self._rows.children = [self._row(thread) for thread in list(threads.values())[:_ROWS]]
        for row in self._rows.children:
            row.update(threads.pop(row.thread_id, None), self._options.get("policy"))
        advice = [tr("{count} stopped after an answer.", count=len(stalled))] if stalled else []
        advice += [
            tr("{count} more will be listed as you answer and refresh.", count=len(threads))
        ] * bool(threads)
        tone: Any = "wait" if waiting or stalled else "good"
        self._status.show(note(tone, tr("{count} waiting.", count=len(waiting)), " ".join(advice)))

    def _row(self, thread: Waiting) -> "_Row":
        name = as_text(str(thread.thread_id).removeprefix(self._prefix))
        return _Row(thread.thread_id, name, partial(self._open, name, thread.config))

    def _open(self, name: str, config: Any) -> None:
        panel = _Opened(self._read, self._graph, config, store=self._store, **self._options)
        self._opened.children = [showing(note("info", tr("Opened:"), name)), panel]


class _Opened(ReviewPanel):
    """A panel that refreshes its inbox after each run."""

    def __init__(self, refresh_inbox: Work, *args: Any, **kwargs: Any) -> None:
        self._refresh_inbox = refresh_inbox
        super().__init__(*args, **kwargs)

    async def _after_run(self) -> None:
        await self._refresh_inbox()


class _Row(widgets.HBox):
    """Two lines about a thread: where it waits, and the start of its question."""

    def __init__(self, thread_id: str, name: str, open_panel: Callable[[], None]) -> None:
        self.thread_id, self._name, self._preview = thread_id, name, ""
        self._lines = Notice()
        button = widgets.Button(description=tr("open"), tooltip=tr("Open {name}", name=name))
        button.on_click(lambda _: open_panel())
        super().__init__([button, self._lines])
        self.add_class("hitl-row")

    def update(self, thread: Waiting | None, policy: Policy | None) -> None:
        state = tr("✓ no longer waiting") if thread is None else tr("stopped after an answer")
        if thread and thread.interrupts:
            state = tr("waits at {gate}", gate=thread.gate)
            if thread.deadline:
                deadline = f"{thread.deadline:%Y-%m-%d %H:%M:%S %Z}"
                where = {"gate": thread.gate, "deadline": deadline}
                if policy and policy.has_expired(thread.since):
                    state = tr("expired at {gate}, on {deadline}", **where)
                else:
                    state = tr("waits at {gate}, until {deadline}", **where)
            self._preview = _preview(thread.interrupts[0].value)
        lines = _LINE.format(self._name, as_text(state)) + small(self._preview).html
        text = f"{self._name} ({state}): {self._preview}"
        if thread and thread.problem:
            problem = small(tr("It cannot go on. {reason}", reason=thread.problem))
            text, lines = f"{text}\n{problem.text}", lines + problem.html
        self._lines.show(View(text, lines))

    @property
    def view(self) -> View:
        lines = self._lines.view
        return View(f"[{tr('open')}] {lines.text}", _STILL_ROW.format(RULE, lines.html))


def _preview(payload: Any) -> str:
    text = one_line(in_brief(payload))
    if len(text) > _PREVIEW_CHARACTERS:
        text = text[:_PREVIEW_CHARACTERS] + tr("… (open it to read the rest)")
    return tr("Look closely. {text}", text=text) if Disguises(plain(payload)).warnings else text
