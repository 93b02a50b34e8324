"""From a failed check to a short test that shows it again."""
