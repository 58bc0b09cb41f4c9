"""The form for each kind of question, and the inputs that forms are made of."""
