"""The terminal game: who sits where, what they see, what they type, and the file that keeps it."""
