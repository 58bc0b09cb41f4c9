import ipywidgets as widgets
import pytest

from helpers import Slider, table
from tests.views.screen import find

RESULTS = {"before": {"sent": 0}, "송금 뒤": table([{"sent": 1}]), 3: "<b>three</b>"}


def test_with_no_kernel_every_result_stands_under_its_label():
    stored = Slider(RESULTS, "Killed:")._repr_mimebundle_()
    assert stored["text/plain"].splitlines() == [
        *("Killed: before", '{"sent": 0}'),
        *("Killed: 송금 뒤", "sent", "1"),
        *("Killed: 3", "<b>three</b>"),
    ]
    assert stored["text/html"].count("<table") == 2


def test_each_stop_has_one_result_and_the_first_is_shown():
    slider = Slider(RESULTS)
    [handle], [stack] = find(slider, widgets.IntSlider), find(slider, widgets.Stack)
    assert (handle.min, handle.max, handle.value, stack.selected_index) == (0, 2, 0, 0)
    assert ["송금 뒤" in shown.value for shown in stack.children] == [False, True, False]


def test_labels_and_plain_results_stay_text():
    slider = Slider({"<i>": "<i>"}, "<i>")
    forms = [part.value for part in find(slider, widgets.HTML)] + [slider.view.html]
    assert all("<i>" not in form and "&lt;i&gt;" in form for form in forms)


@pytest.mark.parametrize(
    ("results", "words"),
    [([1, 2], "needs a dict"), ({}, "has 0"), (dict.fromkeys(range(13)), "has 13")],
)
def test_what_cannot_be_shown_is_refused(results, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Slider(results)
