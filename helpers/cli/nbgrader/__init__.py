"""`hitl-course nbgrader`."""
