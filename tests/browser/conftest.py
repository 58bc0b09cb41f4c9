import pytest

from tests.browser.lab import Lab, chromium, offline_page
from tests.cli.processes import serving
from tools.lessons import LESSONS


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The real command, on a new folder. Tokens come at the pace that a student sees."""
    home = tmp_path_factory.mktemp("student")
    options = ("--expose-app-in-browser",)
    with serving(home / "내 수업 폴더", home, *options, env={"HITL_PACE": ""}) as running:
        yield running


@pytest.fixture
def page(browser):
    with offline_page(browser, 1280, 720) as opened:
        yield opened


@pytest.fixture
def lesson(page, server):
    """Opens a lesson by its number. Its kernel ends with the test."""
    yield lambda number: Lab(page, server, LESSONS[number].name)
    page.close()
    for session in server.request("GET", "api/sessions").json():
        server.request("DELETE", f"api/sessions/{session['id']}")
