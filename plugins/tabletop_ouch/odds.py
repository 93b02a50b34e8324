"""The exact chance of a prick, from a view alone."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import tabletop_rules as tr
from tabletop_ouch.cacti import CactusRules, OuchState
from tabletop_ouch.cards import EDGES, OuchCard

if TYPE_CHECKING:
    from fractions import Fraction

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


def odds_in_words(rules: CactusRules, view: tr.View[OuchState]) -> Iterator[str]:
    """A line for each cactus, while there is a flip to come."""
    if view.to_move is None or view.decision:
        return
    for slot, edges in _odds(rules, view).items():
        if len(set(edges.values())) == 1:
            chance = f"{float(edges['top']):.0%} ({edges['top']})"
            chances = [tr.Text("{chance} at any edge", chance=chance)]
        else:
            chances = [
                tr.Text("{edge} {chance}", edge=edge, chance=f"{float(each):.0%}")
                for edge, each in edges.items()
            ]
        yield tr.Text("Chance of a prick from cactus {slot}: {each:,}", slot=slot, each=chances)


def lies(rules: CactusRules, card: OuchCard) -> list[tuple[str, ...]]:
    """Where a card's thorns are in each way that it can lie. All the ways are as likely."""
    return [rules.thorns(card, turns) for turns in range(len(EDGES) if rules.turn_cards else 1)]


def _odds(rules: CactusRules, view: tr.View[OuchState]) -> Odds:
    in_view: Counter[Any] = Counter(view.cards)
    by_back: dict[str, list[OuchCard]] = {}
    for card in (Counter(rules.deck().cards) - in_view).elements():
        by_back.setdefault(card.back, []).append(card)

    def risks(card: OuchCard) -> dict[str, "Fraction"]:
        if not isinstance(card, tr.Unseen):
            return _risks(rules, {card: 1})
        if card.back:
            return _risks(rules, Counter(by_back[card.back]))
        return _risks(rules, _behind_a_hidden_back(by_back, in_view))

    return {slot: risks(cards.top) for slot, cards in enumerate(view.table.slots, 1) if cards}


def _behind_a_hidden_back(
    by_back: Mapping[str, list[OuchCard]], in_view: Counter[tr.Card]
) -> Counter[OuchCard]:
    """Weights for the unseen cards. Each back that shows elsewhere stands for one of its cards."""
    scale = math.lcm(*map(len, by_back.values()))
    weights: Counter[OuchCard] = Counter()
    for back, cards in by_back.items():
        free = len(cards) - (in_view[tr.Unseen(back=back)] if back else 0)
        for card in cards:
            weights[card] += free * scale // len(cards)
    return weights


def _risks(rules: CactusRules, weights: Mapping[OuchCard, int]) -> dict[str, "Fraction"]:
    """The chance of a prick at each edge, from a card that is drawn with these weights."""
    from fractions import Fraction

    pricks, ways = dict.fromkeys(EDGES, 0), 0
    for card, weight in weights.items():
        for thorns in lies(rules, card):
            ways += weight
            for edge in thorns:
                pricks[edge] += weight
    return {edge: Fraction(count, ways) for edge, count in pricks.items()}
