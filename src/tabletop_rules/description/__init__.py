"""What load works out once about a game: its fields, moves, decisions and events."""
