"""The threads that feed the loop: the keyboard and the ears."""
