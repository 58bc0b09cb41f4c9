"""`hitl-course update`."""
