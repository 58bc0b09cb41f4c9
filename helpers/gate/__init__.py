"""`check_gate`: try an approval graph against the faults that the course teaches.

`checklist` lists the checks, and each `*_checks` module holds one family of them. A check reads
the `GraphUnderTest`, and runs `Trial`s on a `Deployment` of it.
"""

from helpers.gate.checklist import check_gate
from helpers.gate.report import Report

__all__ = ["Report", "check_gate"]
