"""The choice that a red thorn forces."""

from collections.abc import Iterable

import attrs

import tabletop_rules as tr
from tabletop_ouch.cacti import CactusRules
from tabletop_ouch.cards import OuchCard
from tabletop_ouch.state import OuchState


@attrs.frozen
class Poison(tr.Decision[CactusRules, OuchState]):
    """After a prick from a red card, choose one of your own cards for the box. A card's name is
    its colour, its flowers, the initials of its thorny edges, and its animal."""

    sentence = "Red thorns are poisonous! Seat {seat} must discard a card."

    @classmethod
    def actions(cls, rules: CactusRules) -> Iterable[tr.Action]:
        """A ``discard`` for each card, if the deck has any poison."""
        cards = rules.deck().kinds
        return _discards(cards) if any(map(rules.is_poisonous, cards)) else ()

    def legal_actions(self, rules: CactusRules, state: OuchState) -> Iterable[tr.Action]:
        """Any card of the seat's collection."""
        return _discards(state.collections[self.seat].cards)

    def apply(self, rules: CactusRules, state: OuchState, action: tr.Action) -> OuchState:
        """Put the card in the box."""
        return rules.discard(state, self.seat, *action.args)

    def explain(self, rules: CactusRules, state: OuchState, action: tr.Action) -> tr.Refusal | None:
        """Why a card cannot be discarded."""
        if action in self.actions(rules):
            return tr.Refusal("not-in-collection", "you have no {card}", card=action.args[0])
        return None


def _discards(cards: Iterable[OuchCard]) -> list[tr.Action]:
    return [tr.Action("discard", card) for card in cards]
