"""What lies on the table, and the choice that a red thorn forces."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import attrs

import tabletop_rules as tr
from tabletop_ouch.cards import OuchCard

if TYPE_CHECKING:
    from tabletop_ouch.rules import OuchRules


@attrs.frozen
class OuchState(tr.State):
    """The table of Ouch!"""

    slots: tuple[tr.Pile[OuchCard], ...] = tr.backs_only()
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


@attrs.frozen
class Poison(tr.Decision["OuchRules", OuchState]):
    """A seat that a red card pricked chooses one of its own cards for the box."""

    def __str__(self) -> str:
        return f"Red thorns are poisonous! Seat {self.seat} must discard a card."

    @classmethod
    def actions(cls, rules: "OuchRules") -> Iterable[tr.Action]:
        """A ``discard`` for each card, if the deck has any poison."""
        cards = rules.deck().kinds
        return _discards(cards) if any(map(rules.is_poisonous, cards)) else ()

    def legal_actions(self, rules: "OuchRules", state: OuchState) -> Iterable[tr.Action]:
        """Any card of the seat's collection."""
        return _discards(state.collections[self.seat].cards)

    def apply(self, rules: "OuchRules", state: OuchState, action: tr.Action) -> OuchState:
        """Put the card in the box."""
        return rules.discard(state, self.seat, *action.args)

    def explain(self, rules: "OuchRules", state: OuchState, action: tr.Action) -> tr.Refusal | None:
        """Why a card cannot be discarded."""
        if action.verb == "discard":
            return tr.Refusal("not-in-collection", f"you have no {action.args[0]}")
        return None


def _discards(cards: Iterable[OuchCard]) -> list[tr.Action]:
    return [tr.Action("discard", card) for card in cards]
