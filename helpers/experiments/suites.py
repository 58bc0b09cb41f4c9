"""A real pytest run of test functions that were written in a notebook."""

import inspect
import io
import os
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import pytest

from helpers.views.html import View
from helpers.views.tables import table

_MODULE = "test_in_a_lesson"
# Nothing of the student's own pytest set-up takes part, and nothing is left behind.
_OPTIONS = (
    *("--disable-plugin-autoload", "--noconftest", "--import-mode=importlib", "--assert=plain"),
    *("--capture=sys", "--tb=no", "-p", "no:cacheprovider", "-p", "no:faulthandler"),
)


@dataclass(frozen=True, repr=False)
class SuiteRun(View):
    """The names of the tests by result, and pytest's exit code. An error counts as failed."""

    passed: list[str]
    failed: list[str]
    skipped: list[str]
    exit_code: int

    def __bool__(self) -> bool:
        """True only when at least one test ran, and every test passed."""
        return self.exit_code == 0 and not self.skipped


def run_pytest(*tests: Callable[..., Any], **fixtures: Any) -> SuiteRun:
    """Run these test functions under pytest, and show what became of each.

    A keyword is a fixture: `run_pytest(test_pays, build=mine)` calls `test_pays(build=mine)`.
    """
    if not tests or not all(map(inspect.isfunction, tests)):
        raise TypeError(
            "Give run_pytest the test functions themselves: run_pytest(test_a, test_b)."
        )
    names = [test.__name__ for test in tests]
    if len(set(names)) < len(names):
        raise ValueError(f"Each test needs a name of its own, but they are: {', '.join(names)}.")
    members = dict(zip(names, tests, strict=True))
    members |= {f"_{name}": _fixture(name, value) for name, value in fixtures.items()}
    recorder = _Recorder(members)
    exit_code = _run(recorder)
    if recorder.interrupted:
        raise KeyboardInterrupt
    rows = recorder.rows
    collected = {name.partition("[")[0] for name in rows}
    missed = ("NOT COLLECTED", 'pytest runs only functions whose names start with "test"')
    if not recorder.broken:
        rows |= {name: missed for name in names if name not in collected}
    counts = Counter(result.lower() for result, _ in rows.values())
    summary = ", ".join(f"{number} {result}" for result, number in counts.items())
    shown = table(
        [{"test": name, "result": result, "why": why} for name, (result, why) in rows.items()]
        if any(why for _, why in rows.values())
        else [{"test": name, "result": result} for name, (result, _) in rows.items()],
        f"pytest: {summary}. Exit code {exit_code}.",
    )

    def named(*results: str) -> list[str]:
        return [name for name, (result, _) in rows.items() if result in results]

    unrun = named("SKIPPED", "XFAIL", "NOT COLLECTED")
    return SuiteRun(shown.text, shown.html, named("PASSED"), named("FAILED"), unrun, exit_code)


def _fixture(name: str, value: Any) -> Any:
    return pytest.fixture(name=name)(lambda: value)


def _run(recorder: "_Recorder") -> int:
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, PYTEST_ADDOPTS="", PYTEST_PLUGINS=""),
        redirect_stdout(io.StringIO()),
    ):
        file, settings = Path(folder, f"{_MODULE}.py"), Path(folder, "pytest.ini")
        file.touch()
        settings.touch()
        try:
            return int(pytest.main([str(file), "-c", str(settings), *_OPTIONS], [recorder]))
        finally:
            sys.modules.pop(_MODULE, None)


class _Recorder:
    """A pytest plugin that fills the empty test file with functions, and notes each result."""

    def __init__(self, members: dict[str, Any]) -> None:
        self._members = members
        self.rows: dict[str, tuple[str, str]] = {}
        self.interrupted = self.broken = False

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            vars(collector.obj).update(self._members)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.broken = True
            self.rows["(collecting the tests)"] = ("FAILED", report.longreprtext.splitlines()[-1])

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        # pytest sorts by line number, which means nothing across cells.
        items.sort(key=lambda item: list(self._members).index(item.originalname))

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "call" or not report.passed:
            expected = report.skipped and hasattr(report, "wasxfail")
            result = "XFAIL" if expected else report.outcome.upper()
            self.rows[item.name] = (result, _why(call.excinfo.value) if call.excinfo else "")
        return report


def _why(error: BaseException) -> str:
    if isinstance(error, pytest.FixtureLookupError):
        return f"The test takes {error.argname}, so give run_pytest {error.argname}=..."
    if isinstance(error, AssertionError):
        return str(error) or traceback.extract_tb(error.__traceback__)[-1].line or "assert failed"
    if isinstance(error, pytest.skip.Exception | pytest.fail.Exception):
        return str(error)
    return f"{type(error).__name__}: {error}"
