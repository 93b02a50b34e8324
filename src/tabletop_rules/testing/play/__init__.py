"""The games that the suite plays: their set-ups, their styles, and which moves to examine."""
