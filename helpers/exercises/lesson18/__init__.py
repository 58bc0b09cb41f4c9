"""Lesson 18: An approval service."""
