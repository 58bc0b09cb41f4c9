"""The checks, with one `*_checks` module for each family, and the comparisons that they share."""
