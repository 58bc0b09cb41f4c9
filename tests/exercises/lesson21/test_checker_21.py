"""The bug hunt's checker runs Streamlit inside the student's kernel."""

import sys

import pytest

from helpers import check


@pytest.mark.elective
def test_a_page_that_raises_is_reported_once_and_leaves_the_kernel_as_it_was(capfd):
    main = sys.modules["__main__"]
    verdict = check("21-draw-the-question", lambda graph, config: 1 / 0)
    assert "Your code raised ZeroDivisionError" in verdict.text
    assert capfd.readouterr() == ("", "")
    assert sys.modules["__main__"] is main
