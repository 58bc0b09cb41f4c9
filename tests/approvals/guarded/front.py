"""A front end: it knows only LangGraph's own calls."""

import asyncio

import pytest
from langgraph.types import Command

from helpers import AnswerRefused, guarded
from tests.approvals.graphs import person

FORMS = ["invoke", "stream", "ainvoke", "astream", "astream_events"]
JUN, ANN = person("jun", "manager"), person("ann", "manager")


def signed_in(config):
    return config["configurable"].get("user")


def call(graph, form, input, config, **options):
    async def gather():
        return [part async for part in getattr(graph, form)(input, config, **options)]

    if form.startswith("astream"):
        return asyncio.run(gather())
    result = getattr(graph, form)(input, config, **options)
    return {"ainvoke": asyncio.run, "stream": list}.get(form, lambda same: same)(result)


class Front:
    """Puts `guarded` around a `Job`'s graph."""

    def __init__(self, job, form="invoke", **settings):
        self.job, self.form, self.events = job, form, []
        settings = {"reviewer": signed_in, "on_event": self.events.append, **settings}
        self.graph = guarded(job.graph, **settings)

    @property
    def kinds(self):
        return [event.kind for event in self.events]

    def config(self, **settings):
        return {"configurable": {"thread_id": self.job.thread_id, **settings}}

    def send(self, input, context=None, **settings):
        return call(self.graph, self.form, input, self.config(**settings), context=context)

    def answer(self, answer, to=None, **settings):
        return self.send(Command(resume={to or self.job.id_of(): answer}), **settings)


def refusal(function, *args, **options):
    with pytest.raises(AnswerRefused) as caught:
        function(*args, **options)
    return caught.value.outcome
