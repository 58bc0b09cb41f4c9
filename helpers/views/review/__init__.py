"""The review panel, its forms and the inbox."""
