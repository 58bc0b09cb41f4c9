"""What a lesson shows: panels, streams, pictures and tables."""
