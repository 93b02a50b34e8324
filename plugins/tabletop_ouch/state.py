"""What lies on the table."""

import attrs

import tabletop_rules as tr
from tabletop_ouch.cards import OuchCard


@attrs.frozen
class OuchState(tr.State):
    """The table of Ouch!"""

    slots: tuple[tr.Pile[OuchCard], ...] = tr.backs_only(())
    """The cacti to pick from, slot 1 first. Each holds one card, or none until it is refilled."""
    draw_pile: tr.Pile[OuchCard] = tr.top_back_only()
    """The cards that refill the slots."""
    collections: tr.PerSeat[tr.Hand[OuchCard]] = tr.public()
    """The cards that each seat has won."""
    box: tr.Pile[OuchCard] = tr.public()
    """The cards that are out of the game, the last on top."""
    fennec: OuchCard | None = tr.public(None)
    """During an extra turn, the fennec that gave it. The card lies in the seat's collection."""
    snake_owner: tr.Seat | None = tr.public(None)
    """The seat whose snake lies in wait for the seat after it."""
