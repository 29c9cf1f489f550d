"""The public view of the game: in the terminal, on the table page and in the history."""
