import _thread
import os
import sqlite3
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Annotated, NamedTuple, TypedDict, get_type_hints

import nbformat
import psutil
import pytest
from filelock import FileLock

from helpers import Workers, student_prefix
from helpers.experiments import worker_process
from tools import lessons

# The jobs here are lambdas and inner functions. Like a notebook's, they travel by value.


@pytest.fixture(autouse=True)
def started(monkeypatch, tmp_path):
    """Lists the processes that the test has started and that still exist."""
    monkeypatch.setattr(worker_process, "PRELOAD", ())
    folder = tmp_path / "내 수업"
    folder.mkdir()
    monkeypatch.chdir(folder)
    before = set(psutil.Process().children(recursive=True))
    return lambda: set(psutil.Process().children(recursive=True)) - before


@pytest.fixture
def workers():
    with Workers(timeout=120) as workers:
        yield workers


def diarist(name):
    def job():
        for line in "before", "after":
            with open("diary", "a", encoding="utf-8") as diary:
                diary.write(f"{name} {line}\n")
            Workers.point("middle")
        return name

    return job


def diary():
    return Path("diary").read_text(encoding="utf-8").splitlines()


def test_a_function_runs_in_another_process_which_is_reused(workers):
    greeting = "안녕"
    pid, text = workers.run(lambda name: (os.getpid(), f"{greeting} {name}"), "민지")
    assert text == "안녕 민지"
    assert workers.run(os.getpid) == pid != os.getpid()


def test_a_class_travels_with_its_annotations(workers):
    """Python 3.14 works them out on demand. Without them, a graph's state has no fields."""

    class Order(TypedDict):
        log: Annotated[list[str], "reducer"]

    class Urgent(Order, total=False):
        hours: int

    class Line(NamedTuple):
        order: Order

    class Plain:
        name: str

    def hints():
        return [get_type_hints(kind, include_extras=True) for kind in (Order, Urgent, Line, Plain)]

    assert workers.run(hints) == hints()
    assert all(hints())


def test_a_worker_follows_the_present_folder_and_settings(workers, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HITL_PACE", "7")
    monkeypatch.delenv("HITL_MODEL")
    seen = workers.run(lambda: (Path.cwd(), os.getenv("HITL_PACE"), os.getenv("HITL_MODEL")))
    assert seen == (Path.cwd(), "7", None)


def test_prints_come_back_and_raw_output_does_no_harm(workers, capsys):
    def noisy():
        print("승인")
        os.write(1, b"raw")
        return sys.stdin.read()

    assert workers.run(noisy) == ""
    assert capsys.readouterr().out == "승인\nRan a function in another process.\n"


def test_a_kill_is_hard_and_the_process_is_replaced(workers):
    def tidy():
        try:
            Path("pid").write_text(str(os.getpid()), encoding="utf-8")
            Workers.point("middle")
        finally:
            Path("tidied").touch()

    workers.kill(tidy, at="middle")
    assert not Path("tidied").exists()
    assert not psutil.pid_exists(int(Path("pid").read_text(encoding="utf-8")))
    assert workers.run(diarist("next")) == "next"


def test_a_point_does_nothing_in_the_notebooks_own_process():
    assert diarist("here")() == "here"


def test_a_function_may_name_a_point_through_the_instance(workers, capsys):
    workers.kill(lambda: workers.point("끝"), at="끝")
    assert capsys.readouterr().out == 'Killed a process at "끝".\n'


def test_a_misspelt_point_is_an_error(workers):
    with pytest.raises(RuntimeError, match=r'never reached Workers.point\("midle"\)'):
        workers.kill(diarist("a"), at="midle")
    with pytest.raises(RuntimeError, match="never reached"):
        workers.race(diarist("a"), diarist("b"), meet_at="midle")


def test_a_meeting_forces_the_overlap_with_a_slow_racer(workers):
    quick, other = diarist("quick"), diarist("slow")
    results = workers.race(quick, lambda: time.sleep(0.3) or other(), meet_at="middle")
    assert results == ["quick", "slow"]
    assert sorted(diary()[:2]) == ["quick before", "slow before"]


def test_in_turn_fixes_the_whole_order(workers):
    workers.race(*map(diarist, "abc"), meet_at="middle", in_turn=True)
    assert diary() == ["a before", "b before", "c before", "a after", "b after", "c after"]


@pytest.mark.parametrize("in_turn", [False, True])
def test_a_lock_breaks_the_meeting_but_not_the_race(workers, capsys, in_turn):
    job = diarist("a")

    def locked():
        with FileLock("lock"):
            return job()

    workers.race(locked, locked, locked, meet_at="middle", patience=0.1, in_turn=in_turn)
    assert diary() == ["a before", "a after"] * 3
    assert '1 of 3 stood at "middle"' in capsys.readouterr().out


def test_nobody_waits_for_a_racer_that_has_finished(workers):
    assert workers.race(diarist("a"), lambda: "b", meet_at="middle", patience=999) == ["a", "b"]


def test_a_release_that_was_not_used_does_not_spoil_the_next_race(workers):
    job = diarist("a")
    workers.race(job, lambda: time.sleep(0.3), meet_at="middle", patience=0)
    workers.race(job, diarist("b"), meet_at="middle", in_turn=True)
    assert diary()[2:] == ["a before", "b before", "a after", "b after"]


def test_kernels_that_start_at_once_share_one_prefix(workers):
    first, second = workers.race(student_prefix, student_prefix)
    assert first == second == student_prefix()


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: {}["금액"], r"KeyError: '금액'\n  in <lambda>, line \d+$"),
        (lambda: sys.exit("enough"), "SystemExit: enough"),
        (lambda: os._exit(3), "ended by itself, with exit code 3"),
        (lambda: threading.Lock(), "result cannot be copied back"),
    ],
)
def test_a_failure_is_readable_and_ends_the_other_racer(workers, started, job, message):
    with pytest.raises(RuntimeError, match=message):
        workers.race(lambda: time.sleep(999), job)
    assert not started()
    assert workers.run(lambda: 1) == 1


def test_bad_input_is_refused_before_anything_starts(started):
    workers, connection = Workers(0), sqlite3.connect(":memory:")
    with pytest.raises(TypeError, match="inside the function"):
        workers.run(lambda: connection.close())
    connection.close()
    with pytest.raises(TypeError, match="without calling it"):
        workers.run({"status": "sent"})
    for racers in [print], [print] * 9:
        with pytest.raises(ValueError, match="2 to 8 functions"):
            workers.race(*racers)
    with pytest.raises(ValueError, match="needs meet_at"):
        workers.race(print, print, in_turn=True)
    for count in -1, 9, "2":
        with pytest.raises(ValueError, match="count must be from 0 to 8"):
            Workers(count)
    with pytest.raises(ValueError, match="timeout must be"):
        Workers(timeout=0)
    assert not started()


def test_a_hang_is_ended(started):
    with pytest.raises(TimeoutError, match=r"after 0\.5 seconds"):
        Workers(1, timeout=0.5).run(time.sleep, 999)
    assert not started()


def test_an_interrupt_leaves_no_process(workers, started):
    def interrupt():
        while not Path("running").exists():
            time.sleep(0.01)
        _thread.interrupt_main()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        workers.run(lambda: (Path("running").touch(), time.sleep(999)))
    assert not started()


def test_closing_or_dropping_leaves_no_process_or_thread(started):
    threads = set(threading.enumerate())
    with Workers() as workers:
        assert started()
    assert not started()
    assert workers.run(lambda: 1) == 1
    assert not started()
    workers = Workers()
    del workers
    assert not started()
    assert set(threading.enumerate()) <= threads


def test_a_spare_that_died_is_replaced(workers):
    spare = psutil.Process(workers.run(os.getpid))
    spare.kill()
    spare.wait(60)
    assert workers.run(os.getpid) != spare.pid


LIGHT = """
import os, time
from helpers.experiments import worker_process
from helpers.experiments.workers import Workers
worker_process.PRELOAD = ()
workers = Workers()
"""


def test_workers_end_when_their_parent_is_killed():
    script = LIGHT + "workers.run(lambda: (print('busy'), time.sleep(999)))"
    with subprocess.Popen([sys.executable, "-u", "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"busy"
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(children) >= 2

    def running(child):
        try:
            return child.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 60
    while any(map(running, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(running, children))


def test_in_a_kernel_an_interrupt_between_experiments_ends_the_spares():
    count = "import psutil\nprint(bool(psutil.Process().children()))"
    cells = [LIGHT, "1 / 0", count, "raise KeyboardInterrupt", count, "workers.run(int)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    client = lessons.client(notebook, Path.cwd())
    client.allow_errors = True
    client.execute()
    assert [notebook.cells[n].outputs[0].text for n in (2, 4)] == ["True\n", "False\n"]
    assert notebook.cells[-1].outputs[-1].data["text/plain"] == "0"


def test_in_a_kernel_each_cell_has_one_area_and_an_error_names_the_line():
    cells = [
        LIGHT + "def stop():\n    Workers.point('here')\n    return 1 / 0",
        "for _ in range(2):\n    workers.kill(stop, at='here')\nworkers.run(int);",
        "try:\n    workers.run(stop)\nexcept RuntimeError as error:\n    print(error)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    lessons.client(notebook, Path.cwd()).execute()
    [area], [stopped, error] = (cell.outputs for cell in notebook.cells[1:])
    assert area.data["text/plain"] == (
        'Workers: Killed a process at "here". (2 times)\nRan a function in another process.'
    )
    assert stopped.data["text/plain"] == "Workers: Stopped early, and ended every process."
    assert "ZeroDivisionError" in error.text and "in stop, line 8" in error.text
