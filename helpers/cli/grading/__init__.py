"""`hitl-course grade`."""
