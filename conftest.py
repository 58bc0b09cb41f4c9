import os
import re
import signal

import pytest

from tools.lessons import OFFLINE

pytest_plugins = [
    "tests.databases",
    "tools.nbval_display",
    "tools.nbval_folder",
    "tools.nbval_start",
]

os.environ.update(OFFLINE)
# A shell's background job ignores Ctrl-C, and so would each process that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# An elective's notebook, a test with its lesson or exercise as a parameter, or a test_NN_ function.
LESSON = "(18|19|20|21|22)"
NEEDS_AN_EXTRA = re.compile(rf"{LESSON}-[a-z-]+\.ipynb::|\[{LESSON}-[a-z]|::test_{LESSON}_")
# These read only the stored notebook.
NEEDS_NO_EXTRA = ("tests/lessons/test_rules.py", "tests/korean/test_notebooks.py")


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith("notebooks/ko/"):
            item.add_marker(pytest.mark.korean)
        elif NEEDS_AN_EXTRA.search(item.nodeid) and not item.nodeid.startswith(NEEDS_NO_EXTRA):
            item.add_marker(pytest.mark.elective)


def pytest_terminal_summary(terminalreporter, config):
    if re.search(r"\bnot (\([^)]*)?elective\b", config.option.markexpr):
        terminalreporter.write_line(
            "Lessons 18 to 22 are deselected, since they need extras. To run them: "
            "uv run --group ci pytest -m 'elective and not (slow or browser or postgres)'"
        )
    if re.search(r"\bnot (\([^)]*)?korean\b", config.option.markexpr):
        terminalreporter.write_line(
            "The checks that the Korean edition is up to date are deselected. To run them: "
            ".ci/run korean"
        )
