"""A bar chart of counts."""

from collections.abc import Mapping

from markupsafe import Markup

from helpers.language import tr
from helpers.views.html import AMBER, BLUE, GREEN, RED, View, heading, words
from helpers.views.tables import cell, grid, header

_COLOURS = (AMBER, BLUE, GREEN, RED)
_LONGEST_BAR_EM = 24
_BAR = Markup(
    '<span style="display:inline-block;vertical-align:middle;height:.95em;width:{:.2f}em;'
    'background:{}"></span> {:g}'
)


def bar_chart(title: str, series: Mapping[str, Mapping[str, float]]) -> View:
    """Draw `{series: {label: number}}`, grouped by label. Each bar has its name and number."""
    numbers = [number for points in series.values() for number in points.values()]
    if not all(0 <= number < float("inf") for number in numbers):
        raise ValueError(tr("bar_chart() draws counts: each number must be zero or more."))
    scale = _LONGEST_BAR_EM / (max(numbers, default=0) or 1)
    rows, lines = [], [title]
    for label in dict.fromkeys(label for points in series.values() for label in points):
        bars = [
            (name, points[label], _COLOURS[n % len(_COLOURS)])
            for n, (name, points) in enumerate(series.items())
            if label in points
        ]
        lines.append(f"{label}: " + ", ".join(f"{name} {number:g}" for name, number, _ in bars))
        for n, (name, number, colour) in enumerate(bars):
            style = "white-space:nowrap;" + ("border-top:none" if n else "")
            names = [cell(words(name), style)] if len(series) > 1 else []
            bar = cell(_BAR.format(number * scale, colour, number), style)
            rows.append([header("" if n else str(label), style=style), *names, bar])
    return View("\n".join(lines), heading(title) + grid(rows))
