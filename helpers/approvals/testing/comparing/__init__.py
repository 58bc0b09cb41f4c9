"""Comparing the actions that ran with the payloads that the reviewer approved."""
