"""What runs in play: the game, its referee, masking and sampling."""
