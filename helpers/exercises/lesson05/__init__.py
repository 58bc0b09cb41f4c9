"""Lesson 05: Stream modes."""
