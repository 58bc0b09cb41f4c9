"""Lesson 05's live view, on a small laptop's screen."""

import pytest

from tests.browser.lab import button, offline_page

pytestmark = pytest.mark.browser


@pytest.fixture
def page(browser):
    with offline_page(browser, 1366, 768) as opened:
        yield opened


def test_the_progress_stays_in_view_beside_the_buttons_after_a_revision(lesson, page):
    lab = lesson(5)
    assert lab.run_all() == []
    cell = lab.cell("on_part=view")
    progress = cell.locator("th:has-text('progress') + td")
    window = page.locator(".jp-NotebookPanel:visible .jp-WindowedPanel-outer").bounding_box()

    for revisions in (1, 2):
        button(cell, "revise").and_(cell.locator(":enabled")).last.click()
        page.wait_for_function(
            "([area, count]) => area.closest('.jp-Cell').innerText.split('paused').length > count",
            arg=[cell.locator(".jp-OutputArea").element_handle(), revisions],
        )
        lab.evaluate("None")  # the kernel has finished with the click before it answers this
        approve = button(cell, "approve").and_(cell.locator(":enabled")).last
        approve.wait_for()
        notes, choice = progress.bounding_box(), approve.bounding_box()
        assert notes["x"] > choice["x"] + choice["width"]
        for box in (notes, choice):
            assert window["y"] <= box["y"] <= window["y"] + window["height"] - box["height"]
