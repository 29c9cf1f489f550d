"""A synthetic table that plays a short game through the real ears and host."""
