"""Lesson 19: The LangGraph server."""
