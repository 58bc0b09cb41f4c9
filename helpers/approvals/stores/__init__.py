"""Where decisions, effects and locks are kept: in memory, in SQLite or in PostgreSQL."""
