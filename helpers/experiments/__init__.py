"""Apparatus for the lessons: a mailbox, worker processes and gate checks."""
