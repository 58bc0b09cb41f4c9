"""Lesson 02: Measuring re-execution."""
