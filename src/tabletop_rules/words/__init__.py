"""A loaded game in words: its players' names and languages, its rules, and its description."""
