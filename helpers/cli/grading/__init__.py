"""`hitl-course grade`: run each student's lessons afresh, and write the marks."""

from pathlib import Path


def grade(
    submissions: Path,
    out: Path,
    own_lessons: Path | None,
    *,
    seconds: float | None = None,
    megabytes: int | None = None,
) -> None:
    """Write the marks to `out`, and a page on the class beside it. The keywords are limits."""
    # Each worker imports this package, and needs none of what follows.
    from helpers.cli.grading.command import run
    from helpers.cli.grading.process import Limits

    limits = Limits(seconds or Limits.seconds, megabytes or Limits.megabytes)
    run(submissions, out, own_lessons, limits)
