"""The history: `tallies` counts over many games, `story` tells one, and `export` makes its page."""
