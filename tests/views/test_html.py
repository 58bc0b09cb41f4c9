"""No view lets text become markup."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import Timeline, bar_chart, table

OWN_TAGS = {"div", "span", "table", "tr", "th", "td", "ul", "li", "small", "b"}


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text("<>/&\"'x가 ", max_size=8).map("<x {}".format))
def test_no_text_becomes_markup(text):
    timeline = Timeline()
    timeline.start(text)
    timeline.mark(text)
    for view in (
        table({text: [text, {text: text}]}, text),
        table([{text: text}]),
        bar_chart(text, {text: {text: 1}, "other": {text: 2}}),
        timeline,
    ):
        assert set(re.findall(r"</?(\w+)", view._repr_html_())) <= OWN_TAGS
