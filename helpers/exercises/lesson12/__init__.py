"""Lesson 12: Capstone."""
