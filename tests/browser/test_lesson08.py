"""Lesson 08's slider, and its processes when a student interrupts the kernel."""

import time

import pytest

from tests.browser.lab import NOTEBOOK, shows

pytestmark = pytest.mark.browser

CHILDREN = "len(__import__('psutil').Process().children(recursive=True))"
FIRST_RACE = 'reveal("08-two-approvals"'
SLIDER = "Slider(found"


def test_the_slider_shows_one_kill_at_a_time(lesson, page):
    lab = lesson(8)
    assert lab.run_all() == []
    area = lab.cell(SLIDER).locator(".jp-OutputArea")
    for point, payments, ledger in [
        ("answered", 1, "done"),
        ("before the send", 0, "started"),
        ("after the send", 1, "started"),
        ("end of the node", 1, "done"),
    ]:
        shows(area, f"recovered: {point}")
        assert area.locator("td:visible").all_inner_texts()[:2] == [str(payments), ledger]
        area.get_by_role("slider").press("ArrowRight")


# The first of these cells next pays in a worker, and the second in the kernel, between two kills.
@pytest.mark.parametrize("cell", [FIRST_RACE, SLIDER], ids=["in a worker", "in the kernel"])
def test_an_interrupt_in_the_middle_of_a_cell_leaves_no_process(cell, lesson, page, tmp_path):
    lab = lesson(8)
    lab.cell(cell)
    lab.command("notebook:run-all-above")
    assert lab.complaints() == [] and int(lab.evaluate(CHILDREN)) >= 2

    paying = tmp_path / "paying"
    hang = f"lambda state: (open({str(paying)!r}, 'w').close(), __import__('time').sleep(999))"
    lab.evaluate(f"globals().update(real_transfer=transfer, transfer={hang})")
    lab.cell(cell)
    page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-cell') }")
    deadline = time.monotonic() + 120
    while not paying.exists():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)
    page.evaluate(f"{NOTEBOOK}.sessionContext.session.kernel.interrupt()")
    shows(lab.cell(cell), "KeyboardInterrupt")
    lab.wait_until_ready()  # until then, the kernel drops any request
    assert lab.evaluate(CHILDREN) == "0"

    lab.evaluate("globals().update(transfer=real_transfer)")
    lab.rerun(cell)
    assert lab.complaints() == []
