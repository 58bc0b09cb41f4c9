"""The course's exercises and predictions, in one folder for each lesson."""
