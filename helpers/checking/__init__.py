"""The engine behind `check`, `hint`, `solution`, `predict` and `reveal`, and the progress record."""
