"""Whether the rule ``may_lie`` allows the cards that lie in a state."""

from collections import Counter
from typing import Any

from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Hand
from tabletop_rules.engine.game import Game, description_of, sampler_of
from tabletop_rules.engine.sampling.gaps import secret_places
from tabletop_rules.engine.sampling.walking import first_deal
from tabletop_rules.rules.spots import Spot
from tabletop_rules.rules.views import View


def ruled_out(game: Game, view: View[Any], state: Any) -> tuple[Spot, Card] | None:
    """A card that the view's seat thinks cannot be where it is in this state, with its spot."""
    may_lie = sampler_of(game).may_lie
    if may_lie is None:
        return None
    for seen, true, spots in secret_places(description_of(game).fields, view, state):
        if not isinstance(true, Hand):
            cards = [true.cards[spot.index] for spot in spots]
        else:
            cards = [*(Counter(true.cards) - Counter(seen.cards)).elements()]
        pairs = [pair for pair in zip(spots, cards, strict=True) if not may_lie(view, *pair)]
        if pairs and isinstance(true, Hand):  # whose cards may fit in another order
            takes = [[at for at, s in enumerate(spots) if may_lie(view, s, c)] for c in cards]
            lost = first_deal(takes)
            pairs = [(pairs[0][0], cards[lost])] if isinstance(lost, int) else []
        if pairs:
            return pairs[0]
    return None
