"""Work in a real kernel: Run All, a long stream, and `check_gate`."""

import json
import tempfile
import time
from collections.abc import Container, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from statistics import median

import psutil
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from tools import lessons
from tools.benchmarks.ratios import Ratio

IMPORTS_ONLY = ["import langgraph.graph, langchain_openai, ipywidgets"]
CORE_LESSONS = 6
SERVER_LESSONS = 19, 21, 22  # most of their time goes on starting other people's servers
# Without cached bytecode the baseline is several times slower, which would flatter every ratio.
ENVIRONMENT = lessons.environment(PYTHONDONTWRITEBYTECODE="")
STREAM = """
import gc, json, time
from typing import TypedDict
from langgraph.graph import START, StateGraph
from helpers import StreamView, chat_model

model = chat_model()
facts = "\\n".join(f"parcel {n} has now left" for n in range(1000))
State = TypedDict("State", {"draft": str})

def write(state):
    return {"draft": model.invoke(f"Write an email.\\nFacts:\\n{facts}").text}

graph = StateGraph(State).add_node(write).add_edge(START, "write").compile()

def stream():
    return graph.stream({}, stream_mode="messages", version="v2")

def unseen():
    for _ in stream():
        pass

def shown():
    StreamView().watch(stream())

def timed(action):
    gc.collect()  # or one side pays for the other's garbage
    began = time.perf_counter()
    action()
    return time.perf_counter() - began

tokens = [part["data"][0].text for part in stream()]
assert len(tokens) >= 5000, len(tokens)
"""
GATE = """
import json, timeit
more = {"other_request": {**all_day, "slot": "Room 7"}, "low_risk_request": short}
EVERYTHING = {"request": all_day, **more, "approve": APPROVE, "reject": REJECT}
print(json.dumps(timeit.repeat(lambda: check_gate(booking_agent, **EVERYTHING), number=1)))
"""


def run_all(sources: list[str]) -> tuple[float, float, NotebookNode]:
    """Seconds from a new kernel to its end, the peak MiB of it and its children, and the result."""
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
        client, peak, began = lessons.client(notebook, folder), 0, time.perf_counter()
        running = pool.submit(client.execute, env=ENVIRONMENT)
        while wait([running], timeout=0.05).not_done:
            with suppress(psutil.NoSuchProcess):
                family = psutil.Process().children(recursive=True)
                peak = max(peak, sum(process.memory_info().rss for process in family))
        return time.perf_counter() - began, peak / 2**20, running.result()


def code_of(number: int | str) -> list[str]:
    cells = lessons.read(lessons.numbered(number)).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


def each_lesson(numbers: Container[int]) -> Iterator[Ratio]:
    run_all(IMPORTS_ONLY)  # warms the disk cache
    for path in lessons.LESSONS:
        number = int(path.name[:2])
        if number not in numbers:
            continue
        is_core = number < CORE_LESSONS and "project" not in path.name
        turns = range(5 if is_core else 3)  # their limit is close, and one run's time varies
        rounds = [(*run_all(code_of(path.name))[:2], *run_all(IMPORTS_ONLY)[:2]) for _ in turns]
        took, memory, base_took, base_memory = map(median, zip(*rounds, strict=True))
        limit = 1.4 if is_core else 10 if number in SERVER_LESSONS else 4
        yield Ratio(f"{path.stem}, time", took, base_took, "s", limit)
        if is_core:
            yield Ratio(f"{path.stem}, memory", memory, base_memory, "MiB", 2)


def stream() -> Iterator[Ratio]:
    *_, notebook = run_all(
        [
            STREAM,
            "rounds = [(timed(shown), timed(unseen)) for _ in range(15)]",
            "print(json.dumps([rounds, ''.join(tokens)]))",
        ]
    )
    rounds, text = json.loads(notebook.cells[2].outputs[0].text)
    last_frames = [output.data["text/plain"] for output in notebook.cells[1].outputs]
    assert len(last_frames) == len(rounds) and all(text in frame for frame in last_frames)
    shown, unseen = map(median, zip(*rounds, strict=True))
    yield Ratio("5,000 tokens shown / unseen", shown, unseen, "s", 1.2)


def gate() -> Iterator[Ratio]:
    *_, notebook = run_all([*code_of(12), GATE])
    took = median(json.loads(notebook.cells[-1].outputs[0].text))
    baseline = median(run_all(IMPORTS_ONLY)[0] for _ in range(3))
    yield Ratio("check_gate / imports only", took, baseline, "s", 1)
