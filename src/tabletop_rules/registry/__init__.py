"""Finds plugins, and loads games and bots from what they offer."""
