"""Lesson 09: Who approved?"""
