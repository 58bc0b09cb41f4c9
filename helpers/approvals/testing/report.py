"""The report of `check_gate`, for a terminal and an `assert`."""

from dataclasses import dataclass
from typing import Literal

from ..messages import tr

Status = Literal["PASS", "FAIL", "NOT CHECKED"]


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
        text = "\n".join([f"check_gate: {self._summary()}", *lines])
        # Evidence quotes the graph's values, and a control character could rewrite a terminal.
        return "".join(c if c.isprintable() or c == "\n" else f"[U+{ord(c):04X}]" for c in text)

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
