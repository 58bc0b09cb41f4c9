"""Tools for the lessons' experiments: a mailbox, worker processes and local servers."""
