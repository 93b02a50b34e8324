"""L.L.A.M.A. Party Edition: plus cards, the pink llama and pink tokens."""

import tabletop_rules as tr
from tabletop_llama_party.rules import (
    PARTY,
    PINK,
    PINK_LLAMA,
    PLUS_CARDS,
    DeclinedExtraTurn,
    EarnedExtraTurn,
    Party,
)

__all__ = ["PINK", "PINK_LLAMA", "PLUS_CARDS", "DeclinedExtraTurn", "EarnedExtraTurn", "Party"]


@tr.hookimpl
def tabletop_variants() -> list[tr.Variant]:
    """Offer the variant."""
    return [PARTY]
