"""What the checkers of several lessons use."""
