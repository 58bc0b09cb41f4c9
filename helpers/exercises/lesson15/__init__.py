"""Lesson 15: Repairing a paused run."""
