"""A game with every way of making a move. Seat 0 keeps the turn, and seat 1 may knock."""

from enum import IntEnum
from itertools import product

import attrs

import tabletop_rules as tr

A, B, RED, BLUE, GIFT = map(tr.Card, ["a", "b", "red", "blue", "gift"])


class Bin(IntEnum):
    RUBBISH = 3


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only()
    trays: tuple[tr.Hand, ...] = tr.public((tr.Hand([RED, BLUE]), tr.Hand([RED])))
    middle: tr.Hand = tr.public()
    board: tr.Grid[tr.Seat | None] = tr.public(tr.Grid(3, 2, None))
    lines: tr.PerSeat[tuple[tr.Hand, ...]] = tr.public(each=(tr.Hand(), tr.Hand()))
    knocks: int = tr.public(0)


class Fair(tr.Rules[Table]):
    """Try things."""

    name = "fair"
    player_counts = (2,)

    def deck(self):
        return tr.Deck({A: 2, B: 1, RED: 2, BLUE: 2, GIFT: 2})

    def set_up(self, state):
        return state.evolve(hands=(tr.Hand([A, A, B]), tr.Hand()), middle=tr.Hand([BLUE]))

    def legal_actions(self, state):
        sources = [(0, BLUE), (1, RED), (1, BLUE), (2, RED)]
        takes = [(*each, line) for each in sources for line in (1, 2, 3)]
        word = tr.AnyText(lambda text: text != "taken", examples=["fig"], longest=20)
        return [
            *[tr.Action("take", *each) for each in takes if each[1:] != (RED, 1)],
            *[tr.Action("mark", cell) for cell in state.board.cells[:2]],
            tr.Action("greet", 1),
            tr.Action("bet", tr.Between(4, 10**18 - 1 - state.knocks)),
            tr.Action("name", word, tr.Between(1, 3)),
            tr.Action("swap", tr.SomeOf(state.hands[0], range(3))),
            tr.Action("wish", tr.SomeOf([GIFT, GIFT], range(1, 3))),
        ]

    def out_of_turn(self, state, seat):
        return [tr.Action("knock")]

    @tr.action("knock", out_of_turn=True, ends_turn=False)
    def knock(self, state, seat):
        return state.evolve(knocks=state.knocks + 1).say("Knock {n}.", n=state.knocks + 1)

    @tr.action(
        "take",
        choices=lambda rules: product(range(3), (RED, BLUE), (1, 2, 3)),
        clicks={"line": "lines"},
    )
    def take(self, state, tray: int, tile: tr.Card, line: int | Bin):
        return did(state, "take", tray, tile, line)

    @tr.action("mark")
    def mark(self, state, cell: tr.Cell):
        return did(state, "mark", cell)

    @tr.action("greet")
    def greet(self, state, seat: tr.Seat):
        return did(state, "greet", seat)

    @tr.action("bet", label="Bet {chips:chip|chips}")
    def bet(self, state, chips: int):
        return did(state, "bet", chips)

    @tr.action("name")
    def christen(self, state, word: str, count: int):
        return did(state, "name", word, count)

    @tr.action("swap")
    def swap(self, state, *cards: tr.Card):
        return did(state, "swap", *cards)

    @tr.action("wish")
    def wish(self, state, *cards: tr.Card):
        return did(state, "wish", *cards)

    def scores(self, state):
        return (0, 0)

    def paint(self, card):
        return tr.Styled(f"[{card}]", tile=card in (RED, BLUE))


def did(state, *words):
    return state.say("Did {words}.", words=words).keep_turn()


@tr.hookimpl
def tabletop_games():
    return [Fair]
