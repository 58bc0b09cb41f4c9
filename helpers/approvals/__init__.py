"""Answering a paused run exactly once, and keeping the record. Nothing here needs Jupyter."""
