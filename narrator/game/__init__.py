"""Avalon itself: rules, roles, the night and the state machine. No words, audio, files or clock."""
