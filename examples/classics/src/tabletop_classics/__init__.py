"""Classic card games. Each module is a whole game, and imports no other."""
