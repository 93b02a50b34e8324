"""Twins of a position or a move, which differ from it only in secrets."""
