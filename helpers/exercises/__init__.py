"""Checks, hints and solutions, in one module a lesson."""
