"""The things on the table: cards, piles, tokens, dice, and the chance that moves them."""
