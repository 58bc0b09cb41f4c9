"""Lesson 14: Asking from tools."""
