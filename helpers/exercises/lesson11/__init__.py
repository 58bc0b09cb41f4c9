"""Lesson 11: What "verified" means."""
