"""A loaded game for people: words, text and pictures."""
