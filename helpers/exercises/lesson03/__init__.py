"""Lesson 03: Approve, edit, reject."""
