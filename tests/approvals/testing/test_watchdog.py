"""A graph that never returns still gets a report, and leaves nothing running."""

import _thread
import asyncio
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
from langgraph.func import entrypoint, task

from helpers import check_gate
from helpers.approvals.testing.checklist import CHECKS
from tests.approvals.testing.refund import INPUTS, Refund


def spin(*ignored):
    while True:
        pass


def spin_and_swallow(*ignored):
    while True:
        with suppress(Exception):
            sum(range(100))


def spin_in_a_task(checkpointer, effect):
    return entrypoint(checkpointer=checkpointer)(lambda request: task(spin)().result())


async def wait_for_ever(self, state):
    await asyncio.Event().wait()


def with_part(name, part):
    return type("Graph", (Refund,), {name: part}).build


def assert_no_thread_is_left(before):
    give_up = time.monotonic() + 60
    while set(threading.enumerate()) - before and time.monotonic() < give_up:
        time.sleep(0.01)
    assert not set(threading.enumerate()) - before


@pytest.mark.parametrize(
    "build",
    [
        spin,
        with_part("draft", spin_and_swallow),
        spin_in_a_task,
        pytest.param(with_part("draft", wait_for_ever), marks=pytest.mark.slow),
    ],
)
def test_endless_code_is_reported_and_ended(build):
    before = set(threading.enumerate())
    report = check_gate(build, **INPUTS, timeout=0.3)
    assert report.failed == ["pauses"]
    assert "had not finished after 0.3 s" in report.evidence["pauses"]
    assert report.not_checked == list(CHECKS)[1:]
    assert_no_thread_is_left(before)


@pytest.mark.slow
def test_a_hang_is_put_down_to_the_check_that_met_it_and_the_next_call_works():
    release = threading.Event()
    report = check_gate(with_part("pay", lambda *_: release.wait()), **INPUTS, timeout=5)
    assert (report.passed, report.failed) == (["pauses"], ["approve-runs-once"])
    assert "after an answer" in report.evidence["approve-runs-once"]
    assert check_gate(Refund.build, **INPUTS, timeout=120)
    release.set()


@pytest.mark.slow
def test_a_loop_of_edges_is_named_as_one():
    report = check_gate(with_part("by_risk", lambda *_: "draft"), **INPUTS, timeout=120)
    assert "went round a loop" in report.evidence["pauses"]


def test_a_loop_around_the_effect_is_cut_off():
    def pay(self, state):
        while True:
            self.effect("again")

    report = check_gate(with_part("pay", pay), **INPUTS, timeout=120)
    assert "called 1,000 times" in report.evidence["approve-runs-once"]


def test_interrupting_the_cell_ends_the_graph_too():
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        check_gate(lambda *_: (time.sleep(0.2), _thread.interrupt_main(), spin()), **INPUTS)
    assert_no_thread_is_left(before)


@pytest.mark.slow
def test_python_exits_although_a_task_still_sleeps():
    program = """
import time
from langgraph.func import entrypoint, task
from helpers import check_gate

def build(checkpointer, effect):
    sleep = task(lambda: time.sleep(9999))
    return entrypoint(checkpointer=checkpointer)(lambda _: sleep().result())

print(check_gate(build, request=1, approve="y", reject="n", timeout=2).failed)
"""
    root = Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=root, capture_output=True, timeout=120, check=True
    )
    assert (done.stdout.strip(), done.stderr) == (b"['pauses']", b"")


@pytest.mark.slow
def test_a_graph_that_hangs_only_in_the_second_process_is_not_checked():
    now = time.time()

    def key(self, state):
        return threading.Event().wait() if time.time() < now else state["order"]

    report = check_gate(with_part("key", key), **INPUTS, timeout=5)
    assert report.not_checked == ["retry-runs-once", "resubmit-runs-once"]
    assert "had not finished after 5 s" in report.evidence["retry-runs-once"]
