"""Lesson 17: Learning from decisions."""
