"""The report of `check_gate`, for a notebook, a terminal and an `assert`."""

from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from helpers.language import tr
from helpers.views.html import AMBER, GREEN, RED, Tone, callout, page, visible, words
from helpers.views.tables import cell, grid, header

Status = Literal["PASS", "FAIL", "NOT CHECKED"]
_COLOURS = {"PASS": GREEN, "FAIL": RED, "NOT CHECKED": AMBER}


@dataclass(frozen=True)
class Result:
    """How one check ended."""

    name: str
    status: Status
    evidence: str
    lesson: str
    wanted: bool = True  # false when the caller left out the check's input

    @property
    def advice(self) -> str:
        """Where to read about a failure."""
        return tr("See lesson {lesson}.", lesson=self.lesson) if self.status == "FAIL" else ""


@dataclass(frozen=True, repr=False)
class Report:
    """It is true when every check that was given its input ran and passed."""

    _results: tuple[Result, ...]

    @property
    def passed(self) -> list[str]:
        """The names of the checks that ran and found no fault."""
        return self._named("PASS")

    @property
    def failed(self) -> list[str]:
        """The names of the checks that found a fault."""
        return self._named("FAIL")

    @property
    def not_checked(self) -> list[str]:
        """The names of the checks that could not tell."""
        return self._named("NOT CHECKED")

    @property
    def evidence(self) -> dict[str, str]:
        """What each check saw, by its name."""
        return {result.name: result.evidence for result in self._results}

    def __bool__(self) -> bool:
        return all(result.status == "PASS" for result in self._results if result.wanted)

    def __repr__(self) -> str:
        lines = [
            f"{result.status:<11} {result.name}: {result.evidence} {result.advice}".rstrip()
            for result in self._worst_first()
        ]
        return visible("\n".join([f"check_gate: {self._summary()}", *lines]))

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

    def _named(self, status: Status) -> list[str]:
        return [result.name for result in self._results if result.status == status]

    def _worst_first(self) -> list[Result]:
        return sorted(self._results, key=lambda result: result.status)

    def _summary(self) -> str:
        return tr(
            "{passed} passed, {failed} failed, {not_checked} not checked.",
            passed=len(self.passed),
            failed=len(self.failed),
            not_checked=len(self.not_checked),
        )
