"""`check_gate` as the lessons use it: in the student's language, with its report as a table."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from markupsafe import Markup

from helpers.approvals import testing
from helpers.language import tr
from helpers.views.html import AMBER, GREEN, RED, Tone, callout, page, visible, words
from helpers.views.tables import cell, grid, header

_COLOURS = {"PASS": GREEN, "FAIL": RED, "NOT CHECKED": AMBER}
P = ParamSpec("P")


class Report(testing.Report):
    """It is true when every check that was given its input ran and passed."""

    def __repr__(self) -> str:
        return visible(super().__repr__())

    def _repr_html_(self) -> str:
        tone: Tone = "bad" if self.failed else "wait" if self.not_checked else "good"
        rows = [[header(tr("result")), header(tr("check")), header(tr("evidence"))]]
        for result in self._worst_first():
            edge = f"white-space:nowrap;border-left:4px solid {_COLOURS[result.status]}"
            advice = Markup(" <b>{}</b>").format(result.advice) if result.advice else Markup()
            name = cell(Markup.escape(result.name), "white-space:nowrap")
            status = cell(Markup("<b>{}</b>").format(result.status), edge)
            rows.append([status, name, cell(words(result.evidence) + advice)])
        return page(callout(tone, "check_gate:", self._summary()) + grid(rows))


def _for_notebooks(check: Callable[P, testing.Report]) -> Callable[P, Report]:
    @wraps(check, assigned=("__name__", "__qualname__", "__doc__"))  # its module stays this one
    def check_gate(*args: P.args, **kwargs: P.kwargs) -> Report:
        return Report(check(*args, **kwargs)._results)

    return check_gate


check_gate = _for_notebooks(testing.check_gate)
