"""Check one lesson after a change: `python -m tools.check_lesson 03`.

It stores the lesson's outputs again, runs its tests, and ends with a summary. Korean that is out of
date is listed, but is not a failure.
"""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from textwrap import shorten
from tokenize import TokenError

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import ValidationError

from helpers.checking import catalogue
from helpers.checking.catalogue import lesson_of
from tools import korean, lessons, messages, refresh

EXTRAS = {"18": "service", "19": "server", "20": "redis", "21": "chat", "22": "mcp"}
PYTEST = ["pytest", "-n0", "-q", "--tb=short", "--no-header", "-m", "not (slow or korean)"]


@dataclass(frozen=True)
class Result:
    step: str
    status: str  # "ok", "FAILED" or "not run"
    advice: str = ""


def refresh_outputs(notebook: Path) -> Result:
    step = "Run the notebook and store its outputs"
    print(f"=== {step}", flush=True)
    try:
        changed = refresh.refresh(notebook)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        print(error)
        advice = "Fix the cell that is shown above. The notebook was not changed."
        if extra := EXTRAS.get(lesson_of(notebook.name)):
            advice += f" This lesson needs an extra: uv run --extra {extra} python -m ..."
        return Result(step, "FAILED", advice)
    return Result(step, "ok", f"Updated {notebook.name}. Review it in git." if changed else "")


def run(step: str, arguments: list[str], advice: str) -> Result:
    """Run `python -m ARGUMENTS`, and print its output only if it fails."""
    if not find_spec(arguments[0]):
        return Result(step, "not run", f"{arguments[0]} is missing. Use: uv run --group ci ...")
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", *arguments],
        cwd=lessons.ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode == 0:
        print(f"=== {step}: ok", flush=True)
        return Result(step, "ok")
    print(f"=== {step}: FAILED\n{done.stdout}", flush=True)
    return Result(step, "FAILED", advice)


def check(notebook: Path) -> list[Result]:
    number, path = lesson_of(notebook.name), f"notebooks/{notebook.name}"
    content, answers = f"helpers/exercises/lesson{number}", f"tests/exercises/lesson{number}"
    folders = [name for name in (content, answers) if (lessons.ROOT / name).exists()]
    files = " ".join([path, *folders])
    own_tests = [str(found) for found in (lessons.ROOT / answers).glob("test_*.py")]
    # A test's id has its lesson as "[03-..." or "lesson03". Tests of no one lesson run too.
    others = [lesson_of(other.name) for other in lessons.LESSONS if other != notebook]
    tests = [*PYTEST, "-k", " and ".join(f"not [{one}- and not lesson{one}" for one in others)]
    steps = [
        (
            "Run it again with nbval",
            [*PYTEST, path],
            "An output differs between two runs. Print nothing that varies.",
        ),
        (
            "Starters, solutions, right and wrong answers",
            [*tests, "tests/exercises/test_exercises.py", *own_tests],
            f"Each failure above names its cause. The files are in {content} and {answers}.",
        ),
        (
            "Rules for lessons and messages",
            [*tests, "tests/lessons/test_rules.py", "tests/korean/test_catalogue.py"],
            "The name of each failed test above is its rule. See docs/contributing/changing.md.",
        ),
        (
            "Lint",
            ["ruff", "check", *files.split()],
            "Run the command under Format, if there is one. Then fix the lines above.",
        ),
        (
            "Format",
            ["ruff", "format", "--check", *files.split()],
            f"Run: uv run ruff format {files}",
        ),
    ]
    results = [refresh_outputs(notebook)]
    if results[0].status != "ok":
        results.append(Result(steps.pop(0)[0], "not run", "The first run must succeed."))
    with ThreadPoolExecutor(2) as pool:
        return results + list(pool.map(lambda step: run(*step), steps))


def stale_korean(notebook: Path) -> list[str]:
    """Return a line for each cell, hint or message whose Korean is missing or out of date."""
    if not korean.korean_of(notebook).exists():
        return [f"notebook: there is no notebooks/ko/{notebook.name}"]
    english, translated = lessons.read(notebook), lessons.read(korean.korean_of(notebook))
    texts, sources = korean.stale(english, translated), {c.id: c.source for c in translated.cells}
    found = []
    for cell in english.cells:
        if cell.id in texts:
            found.append(f"text cell {cell.id}: {cell.source}")
        elif cell.cell_type == "code" and cell.source != sources.get(cell.id):
            found.append(f"code cell {cell.id}: {cell.source}")
    found += [f"removed cell {name}" for name in sources.keys() - {c.id for c in english.cells}]
    for folder in (f"lesson{lesson_of(notebook.name)}", "shared"):
        for source, text in messages.untranslated(messages.SOURCE / "exercises" / folder):
            found.append(f"{source.name}: {text}")
    return [shorten(line, 96, placeholder=" ...") for line in found]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.check_lesson", description=__doc__)
    parser.add_argument("lesson", type=lessons.numbered, help="its number, such as 03")
    notebook = parser.parse_args().lesson
    number = lesson_of(notebook.name)
    try:
        lessons.read(notebook)
    except (ValueError, ValidationError) as error:
        parser.error(f"{notebook.name} is not a valid notebook: {error.__cause__ or error}")
    sys.stdout.reconfigure(errors="replace")  # a Windows pipe may lack Korean

    try:  # first, or the notebook would store this error as the output of each check
        catalogue.exercises(number)
    except LookupError as error:
        print(f"Lesson {number} FAILED: {error}")
        return 1

    results = check(notebook)
    print(f"\n=== Summary of lesson {number}")
    for result in results:
        print(f"{result.status:8}{result.step}")
        if result.advice:
            print(f"{'':8}{result.advice}")
    try:
        stale = stale_korean(notebook)
    except (LookupError, ValueError, SyntaxError, TokenError) as error:
        stale = [f"not checked, because a file cannot be read: {error}"]
    if stale:
        print("\nKorean to update. You may leave it to a translator (docs/contributing/korean.md):")
        print(*(f"  {line}" for line in stale), sep="\n")
    failed = [result.step for result in results if result.status == "FAILED"]
    print(
        f"\nLesson {number} FAILED: {'; '.join(failed)}."
        if failed
        else f"\nLesson {number} passed."
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
