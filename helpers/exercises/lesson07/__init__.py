"""Lesson 07: Durable pauses."""
