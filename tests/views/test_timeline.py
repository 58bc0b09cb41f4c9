"""Timelines."""

import re

from helpers import Timeline


def test_a_timeline_marks_a_second_run_by_shape_and_forgets_on_start():
    timeline = Timeline()
    timeline.mark("old")
    timeline.start("first")
    timeline.mark("gate")
    timeline.then("resume")
    timeline.mark("gate")
    assert (timeline.count("gate"), timeline.count("old")) == (2, 0)
    assert repr(timeline) == "first: gate\nresume: gate"
    assert re.findall("[●▲]", timeline._repr_html_().partition("<small>")[0]) == ["●", "▲"]
