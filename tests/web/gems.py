"""A game with a move of three enums in any order, tokens, covered piles and noted cards."""

from enum import Enum
from itertools import combinations

import attrs

import tabletop_rules as tr

Gem = Enum("Gem", "WHITE BLUE SEA_GREEN RED")
MINE, SHIP = tr.Card("mine"), tr.Card("ship")
TOKENS = tr.Token("white", 1), tr.Token("gold", 1)


@attrs.frozen
class Table(tr.State):
    decks: tuple[tr.Pile, ...] = tr.count_only((tr.Pile([MINE] * 3), tr.Pile([MINE] * 2)))
    market: tr.Hand = tr.public(tr.Hand([SHIP]))
    bank: tr.Purse = tr.public(tr.Purse(TOKENS).add(*TOKENS))


class Gems(tr.Rules[Table]):
    """Take gems."""

    name = "gems"
    player_counts = (2,)

    def deck(self):
        return tr.Deck({MINE: 5, SHIP: 1})

    def set_up(self, state):
        return state

    def legal_actions(self, state):
        sets = [*combinations(Gem, 3), *combinations(Gem, 2)]
        return [*[tr.Action("take", *each) for each in sets], tr.Action("reserve", SHIP)]

    @tr.action("take", any_order=True)
    def take(self, state, *gems: Gem):
        return state.say("Did take {gems}.", gems=gems).keep_turn()

    @tr.action("reserve")
    def reserve(self, state, card: tr.Card):
        return state.say("Did reserve {card}.", card=card).keep_turn()

    @tr.action("buy")
    def buy(self, state, card: tr.Card):
        return state

    def scores(self, state):
        return (0, 0)

    def paint(self, card):
        return tr.Styled(f"[{card}]", note="2 red, 3 blue")
