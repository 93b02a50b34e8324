"""Classic card games. Each is a module of its own, and imports no other game."""
