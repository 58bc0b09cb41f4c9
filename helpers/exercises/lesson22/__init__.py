"""Lesson 22: Tools that you did not write."""
