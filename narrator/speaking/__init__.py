"""Lines in, sound out."""
