"""The checks, with one module for each family."""
