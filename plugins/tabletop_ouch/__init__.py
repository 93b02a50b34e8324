"""Ouch!, and the parts that its variants build on."""

import tabletop_rules as tr
from tabletop_ouch import events
from tabletop_ouch.bots import HEURISTIC
from tabletop_ouch.cacti import OuchState, Score
from tabletop_ouch.cards import COLOURS, EDGES, OuchCard
from tabletop_ouch.deck_option import read_deck
from tabletop_ouch.odds import prick_odds
from tabletop_ouch.rules import OuchRules

__all__ = [
    "COLOURS",
    "EDGES",
    "OuchCard",
    "OuchRules",
    "OuchState",
    "Score",
    "events",
    "prick_odds",
    "read_deck",
]


@tr.hookimpl
def tabletop_games() -> list[type[OuchRules]]:
    """Offer the game."""
    return [OuchRules]


@tr.hookimpl
def tabletop_bots() -> list[tr.Bot]:
    """Offer the bot."""
    return [HEURISTIC]
