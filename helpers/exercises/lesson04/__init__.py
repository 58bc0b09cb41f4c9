"""Lesson 04: Two-stage approval."""
