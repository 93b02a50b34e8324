"""The ``heuristic`` bot: it counts cards, and takes the flip that gains most on average."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

import tabletop_rules as tr
from tabletop_ouch.cacti import RED_POINTS, SET_POINTS, OuchState
from tabletop_ouch.cards import COLOURS, EDGES, OuchCard
from tabletop_ouch.odds import lies
from tabletop_ouch.rules import STOP, OuchRules

if TYPE_CHECKING:
    from random import Random

# These three were tuned in play against random bots.
_FINDS_COLOUR = 0.22
"""The chance of still finding a colour that a set lacks."""
_RED_ODDS = 0.35
"""What each red flower behind the best rival does to the odds of the bonus."""
_ANIMAL_POINTS = 0.8
"""What an animal that acts is worth."""

_Face = tuple[OuchCard, int, tuple[float, ...], float, bool]
"""A card, its copies, its risk for each group of edges, its animal's worth, and its poison."""


class _Player:
    """The bot for one loaded game, with all that can be worked out in advance."""

    def __init__(self, rules: OuchRules) -> None:
        deck = rules.deck()
        self._rules = rules
        self._set_points = SET_POINTS if rules.set_bonus(deck.cards) else 0
        groups = [EDGES] if rules.turn_cards else [(edge,) for edge in EDGES]
        self._flips = [
            [[tr.Action("flip", slot, edge) for edge in edges] for edges in groups]
            for slot in range(1, rules.table_size + 1)
        ]
        self._faces: dict[tr.Card, list[_Face]] = {}
        for card in deck.kinds:
            ways = lies(rules, card)
            risk = tuple([sum([edges[0] in way for way in ways]) / len(ways) for edges in groups])
            animal = _ANIMAL_POINTS if rules.acting_animal(card) else 0
            face = (card, deck.cards.count(card), risk, animal, rules.is_poisonous(card))
            for looks in dict.fromkeys([card, tr.Unseen(back=card.back), tr.Unseen()]):
                self._faces.setdefault(looks, []).append(face)

    def weigh(self, view: tr.View[OuchState]) -> list[tuple[float, list[tr.Action]]]:
        """Groups of actions with the points that each gains on average, legal or not."""
        table, seat = view.table, view.seat or 0
        held = [self._rules.flowers(cards.cards) for cards in table.collections]
        mine = held.pop(seat)
        lead = mine["red"] - max([flowers["red"] for flowers in held])
        worth = _worth(tuple([mine[colour] for colour in COLOURS]), lead, self._set_points)
        own = [card for card in table.collections[seat].cards if isinstance(card, OuchCard)]
        losses = {card: worth[card.colour, -card.flowers] for card in own}
        if view.decision and view.decision.kind == "poison":
            return [(loss, [tr.Action("discard", card)]) for card, loss in losses.items()]
        stake = losses.get(table.fennec, 0) if table.fennec and self._rules.risks_fennec() else 0
        return self._weigh_flips(table, worth, stake, max(losses.values(), default=0))

    def _weigh_flips(
        self, table: OuchState, worth: Mapping[tuple[str, int], float], stake: float, poison: float
    ) -> list[tuple[float, list[tr.Action]]]:
        # A variant may hide the box.
        boxed = table.box.cards if isinstance(table.box, tr.Pile) else ()
        gone = sum([cards.cards for cards in table.collections], boxed)
        weighed = [(0.0, [STOP])]
        for cards, groups in zip(table.slots, self._flips, strict=False):
            faces = self._faces.get(cards.cards[0], ()) if cards.cards else ()
            for group, flips in enumerate(groups):
                total, unseen = 0.0, 0
                for card, copies, risk, animal, is_poisonous in faces:
                    if left := copies - gone.count(card):
                        safe = worth[card.colour, card.flowers] + animal
                        pricked = stake + poison if is_poisonous else stake
                        total += left * (safe + risk[group] * (pricked - safe))
                        unseen += left
                weighed.append((total / (unseen or 1), flips))
        return weighed


class _Worth(dict[tuple[str, int], float]):
    """What some flowers of a colour, won or lost, do to a seat's likely final score."""

    def __init__(self, flowers: tuple[int, ...], red_lead: int, set_points: int) -> None:
        self._flowers, self._red_lead, self._set_points = flowers, red_lead, set_points

    def __missing__(self, key: tuple[str, int]) -> float:
        colour, change = key
        now, lead = self._flowers, self._red_lead
        points = float(change)
        if colour in COLOURS:
            at = COLOURS.index(colour)
            points += self._set_points * (_sets(tr.put(now, at, now[at] + change)) - _sets(now))
        if colour == "red":
            points += RED_POINTS * (_most_red(lead + change) - _most_red(lead))
        self[key] = points
        return points


@lru_cache(maxsize=4096)
def _sets(flowers: tuple[int, ...]) -> float:
    """How many sets these flowers are likely to become."""
    levels = range(max(flowers))
    return sum([_FINDS_COLOUR ** sum([count <= level for count in flowers]) for level in levels])


def _most_red(lead: int) -> float:
    """The chance that this lead in red flowers ends in the bonus."""
    behind = _RED_ODDS ** abs(lead)
    return (1 if lead > 0 else behind) / (1 + behind)


_player = lru_cache(maxsize=16)(_Player)
_worth = lru_cache(maxsize=4096)(_Worth)


def _choose(game: tr.Game, view: tr.View[OuchState], random: "Random") -> tr.Action:
    legal = view.legal_actions
    for _, actions in sorted(_player(game.rules).weigh(view), key=lambda each: -each[0]):
        if allowed := [action for action in actions if action in legal]:
            return random.choice(allowed)
    return random.choice(legal)  # only a variant's own actions are on offer


HEURISTIC = tr.Bot(
    "heuristic",
    _choose,
    summary="Counts cards, and takes the flip that gains most on average.",
    game="ouch",
)
