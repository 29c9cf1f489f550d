"""Sound cards and voice engines, each kept in a process of its own."""
