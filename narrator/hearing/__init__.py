"""Audio blocks in, decisions about callouts out."""
