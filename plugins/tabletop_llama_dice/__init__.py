"""L.L.A.M.A. Dice, and the parts that its variants build on."""

import tabletop_rules as tr
from tabletop_llama_dice import events
from tabletop_llama_dice.bots import HEURISTIC
from tabletop_llama_dice.odds import roll_odds
from tabletop_llama_dice.rules import DiceRules
from tabletop_llama_dice.table import DiceState, Faces, Outcome, Tiles

__all__ = ["DiceRules", "DiceState", "Faces", "Outcome", "Tiles", "events", "roll_odds"]


@tr.hookimpl
def tabletop_games() -> list[type[DiceRules]]:
    """Offer the game."""
    return [DiceRules]


@tr.hookimpl
def tabletop_bots() -> list[tr.Bot]:
    """Offer its bot."""
    return [HEURISTIC]
