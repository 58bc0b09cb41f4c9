"""Lesson 13: Many approvals."""
