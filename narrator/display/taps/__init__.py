"""What can be tapped: `now` has what the moment calls for, and `sheet` all the rest."""
