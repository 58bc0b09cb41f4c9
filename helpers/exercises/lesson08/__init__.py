"""Lesson 08: Races and crashes."""
