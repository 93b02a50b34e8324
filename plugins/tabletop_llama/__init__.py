"""L.L.A.M.A., the base game, and the parts that its variants and relatives build on."""

import tabletop_rules as tr
from tabletop_llama import events
from tabletop_llama.bots import HEURISTIC
from tabletop_llama.cards import BLACK, CARDS, LLAMA, NUMBERS, WHITE, LlamaCard
from tabletop_llama.rounds import RoundRules, RoundState
from tabletop_llama.rules import LlamaRules, LlamaState

__all__ = [
    "BLACK",
    "CARDS",
    "LLAMA",
    "NUMBERS",
    "WHITE",
    "LlamaCard",
    "LlamaRules",
    "LlamaState",
    "RoundRules",
    "RoundState",
    "events",
]


@tr.hookimpl
def tabletop_games() -> list[type[LlamaRules]]:
    """Offer the game."""
    return [LlamaRules]


@tr.hookimpl
def tabletop_bots() -> list[tr.Bot]:
    """Offer the game's own bot."""
    return [HEURISTIC]
