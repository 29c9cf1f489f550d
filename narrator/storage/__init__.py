"""What is kept on disk: the journal, settings and models."""
