"""Rules over a frozen state, the variants that change them, and the game that runs them."""
