"""No Drama, for L.L.A.M.A.: the last seat to quit may shed a card before scoring."""

import tabletop_rules as tr
from tabletop_llama_no_drama.rules import (
    NoDrama,
    NoDramaDeclined,
    NoDramaRules,
    NoDramaTaken,
    NoDramaUsed,
)

__all__ = ["NoDrama", "NoDramaDeclined", "NoDramaRules", "NoDramaTaken", "NoDramaUsed"]


@tr.hookimpl
def tabletop_variants() -> list[tr.Variant]:
    """Offer the variant."""
    return [tr.Variant.of(NoDramaRules)]
