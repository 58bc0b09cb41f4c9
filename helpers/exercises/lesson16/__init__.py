"""Lesson 16: Misleading the reviewer."""
