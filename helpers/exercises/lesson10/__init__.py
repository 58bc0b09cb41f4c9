"""Lesson 10: Tool-calling agents."""
