"""`check_gate`: try an approval graph against the faults that the course teaches."""

from helpers.gate.checklist import check_gate

__all__ = ["check_gate"]
