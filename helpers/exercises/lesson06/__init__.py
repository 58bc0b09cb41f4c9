"""Lesson 06: Risk gates."""
