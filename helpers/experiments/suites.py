"""A real pytest run of test functions that were written in a notebook."""

import inspect
import io
import os
import sys
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import pytest

from helpers.experiments.pytest_failures import explain
from helpers.language import tr
from helpers.views.html import View
from helpers.views.tables import table

_NOT_RUN = ("SKIPPED", "XFAIL", "XPASS", "NOT COLLECTED")
_TEST_ERRORS = (Exception, SystemExit, pytest.fail.Exception, pytest.skip.Exception)
_MODULE = "test_in_a_lesson"
# Ignore the student's own pytest configuration and plugins, and write no cache.
_OPTIONS = (
    *("--disable-plugin-autoload", "--noconftest", "--import-mode=importlib", "--assert=plain"),
    *("--capture=sys", "--tb=no", "-p", "no:cacheprovider", "-p", "no:faulthandler"),
    *("-p", "no:unraisableexception"),  # it would collect the whole kernel's garbage in each run
)


@dataclass(frozen=True, repr=False)
class SuiteRun(View):
    """The names of the tests by result, and pytest's exit code. An error counts as failed.

    `skipped` has each test that could not fail the run: skipped, marked xfail, or not collected.
    `reasons` says why, by name, for each test that did not pass.
    """

    passed: list[str]
    failed: list[str]
    skipped: list[str]
    exit_code: int
    reasons: dict[str, str]

    def __bool__(self) -> bool:
        """True only when at least one test ran, and every test passed."""
        return self.exit_code == 0 and not self.skipped


def run_pytest(*tests: Callable[..., Any], **fixtures: Any) -> SuiteRun:
    """Run these test functions under pytest, and show each one's result.

    A keyword is a fixture: `run_pytest(test_pays, build=mine)` calls `test_pays(build=mine)`.
    """
    if not tests or not all(map(inspect.isfunction, tests)):
        raise TypeError(
            tr("Give run_pytest the test functions themselves: run_pytest(test_a, test_b).")
        )
    names = [test.__name__ for test in tests]
    if len(set(names)) < len(names):
        raise ValueError(
            tr("Each test needs a name of its own, but they are: {names}.", names=", ".join(names))
        )
    members = dict(zip(names, tests, strict=True))
    members |= {f"_{name}": _fixture(name, value) for name, value in fixtures.items()}
    recorder = _Recorder(members)
    exit_code = _run(recorder)
    if recorder.stopped_by:
        raise recorder.stopped_by
    rows = recorder.rows
    collected = {name.partition("[")[0] for name in rows}
    missed = ("NOT COLLECTED", tr('pytest runs only functions whose names start with "test"'))
    if not recorder.broken:
        rows |= {name: missed for name in names if name not in collected}
    counts = Counter(result.lower() for result, _ in rows.values())
    summary = ", ".join(f"{number} {result}" for result, number in counts.items())
    reasons = {name: reason for name, (result, reason) in rows.items() if result != "PASSED"}
    lines = [
        {tr("test"): name, tr("result"): result}
        | ({tr("why"): reasons.get(name, "")} if reasons else {})
        for name, (result, _) in rows.items()
    ]
    shown = table(
        lines, tr("pytest: {summary}. Exit code {exit_code}.", summary=summary, exit_code=exit_code)
    )

    def named(*results: str) -> list[str]:
        return [name for name, (result, _) in rows.items() if result in results]

    by_result = named("PASSED"), named("FAILED"), named(*_NOT_RUN)
    return SuiteRun(shown.text, shown.html, *by_result, exit_code, reasons)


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
        self.broken = False
        self.stopped_by: BaseException | None = None

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            vars(collector.obj).update(self._members)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.broken = True
            self.rows[tr("(collecting the tests)")] = (
                "FAILED",
                report.longreprtext.splitlines()[-1],
            )

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        # pytest sorts by line number, which means nothing across cells.
        items.sort(key=lambda item: list(self._members).index(item.originalname))

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if excinfo.type is KeyboardInterrupt:
            self.stopped_by = excinfo.value

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        error = call.excinfo.value if call.excinfo else None
        if error and not isinstance(error, _TEST_ERRORS):  # such as the time limit of `check`
            self.stopped_by, item.session.shouldfail = error, "stopped"
        if report.when == "call" or not report.passed:
            self.rows[_readable(item.name)] = _row(report, error)
        return report


def _row(report: pytest.TestReport, error: BaseException | None) -> tuple[str, str]:
    if hasattr(report, "wasxfail"):
        reason = tr("it is marked as expected to fail, so it cannot fail the run")
        result = "XPASS" if report.passed else "XFAIL"
        return result, f"{reason}: {explain(error)}" if error else reason
    return report.outcome.upper(), explain(error) if error else report.longreprtext


def _readable(name: str) -> str:
    """Undo pytest's escaping of non-ASCII text, such as Korean, in a parameter's id."""
    function, bracket, parameters = name.partition("[")
    return (
        function + bracket + parameters.encode("ascii", "backslashreplace").decode("unicode_escape")
    )
