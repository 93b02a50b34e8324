"""The exact chance of a prick, from a view alone."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import tabletop_rules as tr
from tabletop_ouch.cards import EDGES, OuchCard
from tabletop_ouch.state import OuchState

if TYPE_CHECKING:
    from fractions import Fraction

    from tabletop_ouch.rules import OuchRules

Odds = dict[int, dict[str, "Fraction"]]


def prick_odds(game: tr.Game, view: tr.View[OuchState]) -> Odds:
    """The exact chance of a prick, as ``odds[slot][edge]``, given the cards that a view shows.

    Slots count from 1, as in ``flip 3 left``, and an empty one is left out. The edges of a slot
    differ only where ``turn_cards`` is false.

    >>> game = tr.load("ouch", players=2)
    >>> view = game.view(game.start(seed=1), 0)
    >>> view.table.slots[0].top.back, prick_odds(game, view)[1]["left"]
    ('white-3', Fraction(11, 20))
    """
    game.sample(view, 0)  # refuses anything but a view of this game
    if not isinstance(view.table, OuchState):
        raise tr.SetupError(f"prick_odds takes a view of ouch, not of {game.name}")
    return _odds(game.rules, view)


def odds_in_words(rules: "OuchRules", view: tr.View[OuchState]) -> Iterator[str]:
    """A line for each cactus, while there is a flip to come."""
    if view.to_move is None or view.decision:
        return
    for slot, edges in _odds(rules, view).items():
        if len(set(edges.values())) == 1:
            chances = f"{float(edges['top']):.0%} ({edges['top']}) at any edge"
        else:
            chances = ", ".join([f"{edge} {float(each):.0%}" for edge, each in edges.items()])
        yield f"Chance of a prick from cactus {slot}: {chances}"


def risks(rules: "OuchRules", card: OuchCard) -> dict[str, "Fraction"]:
    """The chance that this very card pricks at each edge."""
    from fractions import Fraction

    ways = [rules.thorns(card, turns) for turns in range(len(EDGES) if rules.turn_cards else 1)]
    return {edge: Fraction(sum([edge in way for way in ways]), len(ways)) for edge in EDGES}


def _odds(rules: "OuchRules", view: tr.View[OuchState]) -> Odds:
    from fractions import Fraction

    in_view: Counter[Any] = Counter(view.cards)
    unseen = Counter(rules.deck().cards) - in_view
    odds: Odds = {}
    for slot, cards in enumerate(view.table.slots, 1):
        if not cards:
            continue
        odds[slot] = dict.fromkeys(EDGES, Fraction(0))
        for card, chance in _faces(cards.top, unseen, in_view).items():
            for edge, risk in risks(rules, card).items():
                odds[slot][edge] += chance * risk
    return odds


def _faces(
    card: OuchCard, unseen: Counter[OuchCard], in_view: Counter[tr.Card]
) -> dict[OuchCard, "Fraction"]:
    """The chance of each face that a card of the view can have."""
    from fractions import Fraction

    if not isinstance(card, tr.Unseen):
        return {card: Fraction(1)}
    backs = Counter([each.back for each in unseen.elements()])
    # Where even the back is hidden, it is one of those that show nowhere else.
    free = {
        back: count - (in_view[tr.Unseen(back=back)] if back else 0)
        for back, count in backs.items()
    }
    if card.back:
        free = {card.back: 1}
    return {
        each: Fraction(count * free[each.back], backs[each.back] * sum(free.values()))
        for each, count in unseen.items()
        if each.back in free
    }
