"""What kinds of value a game may hold: read from its annotations, and walked in one place."""
