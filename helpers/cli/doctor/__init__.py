"""`hitl-course doctor`."""
