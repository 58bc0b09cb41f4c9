"""`hitl-course` with no command: JupyterLab, with the settings and extensions of the course."""
