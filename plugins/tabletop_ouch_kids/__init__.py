"""Ouch! for small children: no red cards, and tamer animals."""

from collections.abc import Callable

import tabletop_rules as tr
from tabletop_ouch import OuchCard, OuchRules

__all__: list[str] = []

_ASLEEP = {"gentle": ("snake",), "off": ("fennec", "snake"), "full": ()}

_animals = tr.setting(
    "gentle",
    "gentle: the fennec's extra turn is free, and the snake does nothing. "
    "off: neither acts. full: both act as in the full game.",
    choices=tuple(_ASLEEP),
)


@tr.refine(OuchRules.deck)
def _no_red(rules: OuchRules, previous: Callable[[], tr.Deck[OuchCard]]) -> tr.Deck[OuchCard]:
    """The red cards are taken out, and with them go the poison, the sets and the red bonus."""
    return previous().where(lambda card: card.colour != "red")


@tr.refine(OuchRules.acting_animal)
def _tame(
    rules: OuchRules, previous: Callable[[OuchCard], str | None], card: OuchCard
) -> str | None:
    """The snake acts only at the level ``full``, and the fennec at every level but ``off``."""
    animal = previous(card)
    return None if animal in _ASLEEP[rules.option(_animals)] else animal


@tr.refine(OuchRules.risks_fennec)
def _free_turn(rules: OuchRules, previous: Callable[[], bool]) -> bool:
    """The fennec is at stake only at the level ``full``."""
    return previous() and rules.option(_animals) == "full"


_KIDS = tr.Variant(
    "kids",
    game="ouch",
    summary="For small children: no red cards, and tamer animals.",
    changes=[_no_red, _tame, _free_turn],
    settings={"animals": _animals},
)


@tr.hookimpl
def tabletop_variants() -> list[tr.Variant]:
    """Offer the variant."""
    return [_KIDS]
