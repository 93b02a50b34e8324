"""Ouch! for small children: no red cards, and tamer animals."""

import tabletop_rules as tr
from tabletop_ouch import OuchCard, OuchRules

__all__: list[str] = []

_ASLEEP = {"gentle": ("snake",), "off": ("fennec", "snake"), "full": ()}


@tr.variant("kids", title="For Kids")
class KidsRules(OuchRules):
    """For small children: no red cards, and tamer animals.

    The rules above already allow for both.
    """

    animals = tr.setting(
        "gentle",
        "With `gentle` the fennec's extra turn is free, and the snake does nothing. With `off` "
        "neither acts, and with `full` both act as usual.",
        choices=tuple(_ASLEEP),
    )

    def deck(self) -> tr.Deck[OuchCard]:
        """The red cards are taken out, and with them go the poison, the sets and the red bonus."""
        return super().deck().where(lambda card: card.colour != "red")

    def acting_animal(self, card: OuchCard) -> str | None:
        """The snake acts only at the level ``full``, and the fennec at every level but ``off``."""
        animal = super().acting_animal(card)
        return None if animal in _ASLEEP[self.animals] else animal

    def risks_fennec(self) -> bool:
        """The fennec is at stake only at the level ``full``."""
        return super().risks_fennec() and self.animals == "full"


@tr.hookimpl
def tabletop_variants() -> list[tr.Variant]:
    """Offer the variant."""
    return [tr.Variant.of(KidsRules)]
