"""Real Ctrl-Cs, in another process, while an action with no ledger runs in a thread."""

import asyncio
import signal
import sys
import threading
import time

import pytest
from langgraph.func import task

from helpers import Workers, aresume_once, open_store
from helpers.approvals import stopping
from tests.approvals.graphs import Job, asks, chain, side_by_side

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It has no pthread_kill.")


@pytest.fixture(scope="module")
def workers():
    with Workers(1) as pool:
        yield pool


def press_ctrl_c():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    time.sleep(0.05)


def interrupted(location, shape, presses, late_callbacks):
    """Return what happened, in order, when the answer was interrupted and then recovered."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    events = []

    def act(state=None):
        events.append("begun")
        for _ in range(presses if events == ["begun"] else 0):
            press_ctrl_c()
        if late_callbacks:  # as when this thread loses the processor at the worst moment
            sys.setprofile(lambda frame, *_: dawdle(frame))
        events.append("ended")

    def dawdle(frame):
        if frame.f_code.co_name == "_invoke_callbacks":
            sys.setprofile(None)
            time.sleep(0.1)

    node = {
        "parallel": side_by_side(act=act, other=lambda state: None),
        "task": lambda state: task(act)().result(),
    }.get(shape, act)
    with open_store(location) as store:
        graph = chain(store.checkpointer, review=asks("Pay?"), act=node, file=lambda state: None)
        job = Job(graph, store).start()
        try:
            if shape == "async":
                asyncio.run(aresume_once(graph, job.config, job.id_of(), "approve"))
            else:
                job.answer("approve", on_part=(lambda part: None) if shape == "shown" else None)
        except KeyboardInterrupt:
            events.append("interrupted")
        events.append(job.recover().rerun)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    return events


@pytest.mark.parametrize(("presses", "late_callbacks"), [(1, True), (3, False)])
@pytest.mark.parametrize("shape", ["plain", "parallel", "task", "shown", "async"])
def test_recover_does_not_run_the_action_again(workers, tmp_path, shape, presses, late_callbacks):
    events = workers.run(interrupted, tmp_path / "store.sqlite", shape, presses, late_callbacks)
    assert events == ["begun", "ended", "interrupted", ("file",)]


def hanging(location):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    events = []

    def hang(state):
        press_ctrl_c()
        events.append("held back")
        time.sleep(600)

    with open_store(location) as store, pytest.MonkeyPatch.context() as patch:
        patch.setattr(stopping, "CTRL_C_SECONDS", 2)
        job = Job(chain(store.checkpointer, review=asks("Pay?"), hang=hang)).start()
        try:
            job.answer("approve")
        except KeyboardInterrupt:
            events.append(job.state.next)
    return events


def test_ctrl_c_stops_a_node_that_hangs_a_little_later(workers, tmp_path):
    assert workers.run(hanging, tmp_path / "store.sqlite") == ["held back", ("hang",)]
