"""A game with its history, and the file format that keeps it."""
