"""Each lesson in a kernel that is used as students use one."""

import json

import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from helpers.checking.catalogue import lesson_of
from tests.cli.processes import NOT_UTF8
from tools import lessons

each_lesson = pytest.mark.parametrize("path", lessons.LESSONS, ids=lambda path: path.stem)

# Python reports every connection and look-up to an audit hook. As `sitecustomize`, this is loaded
# by the kernel and by each worker process.
WATCHER = """
import os, sys

def watch(event, args):
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    elif event in ("os.fork", "os.forkpty"):
        host = event
    else:
        return
    with open(os.environ["WATCH_LOG"], "a", encoding="utf-8") as log:
        print(host, file=log)
    if host not in ("127.0.0.1", "::1"):
        raise OSError(f"{host} is not loopback")

sys.addaudithook(watch)
"""
CENSUS = """
import gc as _gc, json as _json, re as _re, threading as _threading, time as _time
import psutil as _psutil
_gc.collect()
_time.sleep(0.3)  # a finished pool's threads are on their way out
_me = _psutil.Process()
# A pool adds a thread, up to its limit, whenever two calls happen to overlap. Count its first only.
_names = [t.name for t in _threading.enumerate() if not _re.fullmatch(".+_[1-9][0-9]*", t.name)]
print(_json.dumps({
    "threads": sorted(_re.sub("[0-9]+", "N", name) for name in _names),
    "processes": len(_me.children(recursive=True)),
    "servers": sum(c.status == "LISTEN" for c in _me.net_connections()),
}))
"""


def code_of(path):
    return [cell.source for cell in lessons.read(path).cells if cell.cell_type == "code"]


def run(sources, folder, **settings):
    """Run cells in one kernel. Any error fails the test. Return what each printed."""
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    lessons.client(notebook, folder).execute(env=lessons.environment(**settings))
    return ["".join(out.get("text", "") for out in cell.outputs) for cell in notebook.cells]


def test_the_first_cells_advice_is_in_the_error_when_helpers_is_not_the_courses(tmp_path):
    (tmp_path / "helpers.py").write_text("def table(rows): ...", encoding="utf-8")
    with pytest.raises(CellExecutionError) as raised:
        run(code_of(lessons.numbered(0))[:1], tmp_path, PYTHONPATH=str(tmp_path))
    traceback = raised.value.traceback.rpartition("Traceback")[2]
    assert "choose the course's kernel" in traceback and "helpers.py" in traceback


@pytest.fixture
def watched(tmp_path):
    """Settings that tempt a kernel to go online, and that log each host to `hosts.log`."""
    (tmp_path / "sitecustomize.py").write_text(WATCHER, encoding="utf-8")
    (tmp_path / "hosts.log").touch()
    return {
        "PYTHONPATH": str(tmp_path),
        "WATCH_LOG": str(tmp_path / "hosts.log"),
        "OPENAI_API_KEY": "sk-not-a-real-key",
        "LANGSMITH_TRACING": "true",
        "LANGSMITH_API_KEY": "not-a-real-key",
    }


def hosts(folder):
    return set((folder / "hosts.log").read_text(encoding="utf-8").split())


def test_the_watcher_notices_another_host(watched, tmp_path):
    # Only the report is raised; nothing is looked up.
    report = "sys.audit('socket.getaddrinfo', 'elsewhere.invalid', 443, 0, 0, 0)"
    run(
        [f"import contextlib, sys\nwith contextlib.suppress(OSError): {report}"],
        tmp_path,
        **watched,
    )
    assert "elsewhere.invalid" in hosts(tmp_path)


@pytest.mark.slow
@each_lesson
def test_it_stays_on_loopback_and_can_be_run_again_with_no_leak(path, watched, tmp_path):
    """Run All twice, then each cell alone from the last to the first, then Run All again."""
    folder = tmp_path / "내 수업 폴더"
    folder.mkdir()
    code = code_of(path)
    sources = [*code, CENSUS, *code, CENSUS, *reversed(code), *code, CENSUS]
    printed = run(sources, folder, **watched, **NOT_UTF8)

    first, *later = (
        json.loads(out) for s, out in zip(sources, printed, strict=True) if s == CENSUS
    )
    assert later == [first, first]
    # These keep their servers up for their panels and pages.
    assert first["processes"] == {"19": 2, "20": 4, "21": 2}.get(lesson_of(path.name), 0)
    assert hosts(tmp_path) <= {"127.0.0.1", "::1"}


@pytest.mark.postgres
@pytest.mark.parametrize(
    "path", [lessons.numbered(n) for n in (7, 8, 9)], ids=lambda path: path.stem
)
def test_its_asserts_hold_on_postgres(path, postgres_url, tmp_path):
    last = "print(type(store.checkpointer).__name__)"
    assert run([*code_of(path), last], tmp_path, HITL_DATABASE_URL=postgres_url)[-1].split() == [
        "PostgresCheckpointer"
    ]


@pytest.mark.postgres
def test_two_students_on_one_database_do_not_touch_each_others_threads(postgres_url, tmp_path):
    code = code_of(lessons.numbered(7))
    answer_all = """
from helpers import resume_once
for row in inbox(graph, store, prefix=mine):
    assert resume_once(graph, row.config, row.interrupts[0].id, "reject", store=store)
print(len(inbox(graph, store, prefix=mine)), len(inbox(graph, store)))
"""
    ara, ben = tmp_path / "ara", tmp_path / "ben"
    ara.mkdir()
    ben.mkdir()
    count = "print(len(inbox(graph, store, prefix=mine)))"
    aras = int(run([*code, count], ara, HITL_DATABASE_URL=postgres_url)[-1])
    after_ben = run([*code, answer_all], ben, HITL_DATABASE_URL=postgres_url)[-1]
    assert aras > 0 and after_ben.split() == ["0", "0"]
    opens_store = next(n for n, source in enumerate(code) if "store = open_store()" in source)
    again = [*code[: opens_store + 1], count]
    assert int(run(again, ara, HITL_DATABASE_URL=postgres_url)[-1]) == aras
