"""`hitl-course handouts`."""
