"""Lesson 21: Approvals in a chat."""
