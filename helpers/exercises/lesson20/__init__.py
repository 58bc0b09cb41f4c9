"""Lesson 20: Pauses in Redis."""
