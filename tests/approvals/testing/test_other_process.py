"""The second process gets a faithful copy of the graph, or the report says that it did not."""

import os
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial

import pytest

from helpers import chat_model
from helpers.approvals.testing import other_process
from helpers.approvals.testing.checklist import run_checks
from tests.approvals.testing.refund import INPUTS, Refund

REPEATS = ["retry-runs-once", "resubmit-runs-once"]
check_repeats = partial(run_checks, REPEATS, timeout=120, **INPUTS)

SCRIPT = """
from __future__ import annotations
import operator
from typing import Annotated, TypedDict
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt
from pydantic import BaseModel
from helpers import check_gate

class Order(BaseModel):
    name: str

class Named(TypedDict):
    name: str

class State(Named):
    order: Order
    log: Annotated[list, operator.add]

def build(checkpointer, effect):
    def draft(state):
        return {"order": Order(name=state["name"])}

    def pay(state):
        if interrupt(state["order"].name) == "yes":
            effect(state["order"].name, key=KEY)

    builder = StateGraph(State).add_sequence([draft, pay]).add_edge(START, "draft")
    return builder.compile(checkpointer)

report = check_gate(build, request={"name": "A-17"}, approve="yes", reject="no", timeout=120)
print(bool(report), report.failed)
"""


@pytest.mark.parametrize(
    ("key", "printed"),
    [("state['name']", "True []"), ("hash(state['name'])", f"False {REPEATS}")],
)
def test_a_script_with_its_own_classes_and_a_fixed_hash_seed(key, printed, tmp_path):
    (script := tmp_path / "shop.py").write_text(SCRIPT.replace("KEY", key), encoding="utf-8")
    settings = os.environ | {"PYTHONHASHSEED": "0"}
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, env=settings)
    assert result.stdout.strip() == printed, result.stderr


def test_the_clock_of_the_calling_process_never_moves():
    readings = []

    class ReadsTheClock(Refund):
        def pay(self, state):
            readings.append(time.time())
            super().pay(state)

    before = time.time()
    assert check_repeats(ReadsTheClock.build)
    assert min(readings) >= before


def test_a_lock_and_the_scripted_model_are_copied():
    lock, model = threading.Lock(), chat_model(faults=[])

    class Drafts(Refund):
        def draft(self, state):
            with lock:
                return {"rounds": 1, "note": model.invoke("Hello").text}

    report = check_repeats(Drafts.build)
    assert report, str(report)


def real_model():
    raise AssertionError("The stand-in was lost.")


def test_a_stand_in_that_a_test_patched_in_is_copied(monkeypatch):
    class Drafts(Refund):
        def draft(self, state):
            return {"rounds": 1, "note": real_model()}

    monkeypatch.setitem(globals(), "real_model", lambda: "Sorry.")
    report = check_repeats(Drafts.build)
    assert report, str(report)


def test_a_graph_that_cannot_be_copied_is_not_checked():
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:

        class Looks(Refund):
            def key(self, state):
                return database.execute("select ?", [state["order"]]).fetchone()

        report = check_repeats(Looks.build)
    assert report.not_checked == REPEATS and not report
    assert "sqlite3.Connection" in report.evidence["retry-runs-once"]


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: os._exit(1), "The process gave no result."),
        (lambda: run_checks(REPEATS, Refund.build, timeout=120, **INPUTS).evidence, "itself"),
    ],
)
def test_trouble_in_the_second_process_is_not_checked(trouble, words):
    here = os.getpid()

    def build(checkpointer, effect):
        if os.getpid() != here:
            raise RuntimeError(trouble())
        return Refund.build(checkpointer, effect)

    report = check_repeats(build)
    assert report.not_checked == REPEATS
    assert words in report.evidence["retry-runs-once"]


def test_the_second_process_may_connect_only_to_this_computer():
    hook = other_process._stay_on_this_computer  # called as a function, so nothing connects
    hook("socket.getaddrinfo", ("localhost", 80, socket.AF_INET, 0, 0))
    hook("socket.connect", (None, ("127.0.0.1", 80)))
    hook("socket.connect", (None, "/run/a.socket"))
    with pytest.raises(PermissionError, match=r"bank\.invalid"):
        hook("socket.getaddrinfo", (b"bank.invalid", 443, 0, 0, 0))
    with pytest.raises(PermissionError):
        hook("socket.connect", (None, ("bank.invalid", 443)))
