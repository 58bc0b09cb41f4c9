"""`check_gate`: try an approval graph against the faults that the course teaches.

`checklist` lists the checks, and `checks/` holds them by family. A check reads the
`GraphUnderTest`, and runs `Trial`s on a `Deployment` of it.
"""

from .checklist import check_gate
from .report import Report

__all__ = ["Report", "check_gate"]
