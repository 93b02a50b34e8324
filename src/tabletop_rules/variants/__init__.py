"""Reads variants, and stacks them on a game's rules."""
