"""The engine behind `check`, `hint`, `solution`, `predict` and `reveal`, and its progress file."""
