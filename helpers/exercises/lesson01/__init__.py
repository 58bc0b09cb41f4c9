"""Lesson 01: Interrupt and resume."""
