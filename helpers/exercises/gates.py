"""`check_gate`'s checks, for the judge of an exercise."""

from collections.abc import Callable
from typing import Any

from helpers.approvals.testing.checklist import run_checks
from helpers.checking.exercise import NotYet, expect
from helpers.language import tr


def expect_gate(build: Callable[..., Any], *names: str, **inputs: Any) -> dict[str, str]:
    """Run the named checks on `build`, and return the evidence of each, by name.

    `inputs` are the keywords of `check_gate`. Unless all pass, raise NotYet with the evidence of
    the first failure. "pauses" and "approve-runs-once" always run, since the others need them.
    """
    expect(callable(build), tr("Give check the function itself, and do not call it."))
    report = run_checks({"pauses", "approve-runs-once", *names}, build, timeout=30, **inputs)
    for name in report.failed + report.not_checked:
        raise NotYet(report.evidence[name])
    return report.evidence
