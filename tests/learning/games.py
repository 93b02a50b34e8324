"""Small games whose best play is known. The policies in `format-1` need Garden as it is."""

import enum
from typing import Literal

import attrs

import tabletop_rules as tr


class Soil(enum.Enum):
    DRY = 1
    WET = 2


@attrs.frozen(repr=False)
class Seedling(tr.Card):
    height: int
    soil: Soil


@attrs.frozen
class Beds(tr.State):
    pots: tuple[tr.Pile[Seedling], ...] = tr.public((tr.Pile(),) * 3)
    hands: tr.PerSeat[tr.Hand[Seedling]] = tr.owner_only()
    stock: tr.Pile[Seedling] = tr.count_only()
    plots: tr.Grid[int] = tr.public(tr.Grid(2, 2, 0))
    points: tr.PerSeat[int] = tr.public(each=0)
    turns: int = tr.public(0)


class Garden(tr.Rules[Beds]):
    """Has an argument of every kind."""

    name = "garden"
    player_counts = (2, 3)
    length = tr.setting(6, "The number of turns.", minimum=1, maximum=6)

    def deck(self):
        kinds = [Seedling(f"s{n}", n, Soil(1 + n % 2)) for n in range(1, 5)]
        return tr.Deck(dict.fromkeys(kinds, 6))

    def set_up(self, state):
        state = self.shuffle_cards(state, "stock", self.deck())
        for pot in range(3):
            state = self.move_cards(state, 1, "stock", ("pots", pot))
        return self.deal_cards(state, 3, "stock", "hands")

    def legal_actions(self, state):
        return [
            *[tr.Action("pick", pot, hand) for pot in (1, 2, 3) for hand in ("left", "right")],
            *[
                tr.Action("sow", card, cell)
                for card in self._hand(state)
                for cell in state.plots.cells
            ],
            *[tr.Action("rob", seat) for seat in self.others(state, state.turn)],
            tr.Action("water", tr.Between(0, 900)),
            tr.Action("sell", tr.SomeOf(self._hand(state), 2)),
        ]

    def _hand(self, state):
        return state.hands[state.turn]

    def _gain(self, state, points):
        return state.with_entry("points", state.turn, state.points[state.turn] + points)

    @tr.action("pick")
    def pick(self, state, pot: Literal[1, 2, 3], hand: Literal["left", "right"]):
        card = state.pots[pot - 1].top
        state = self._gain(state, card.height * ((card.soil is Soil.WET) == (hand == "left")))
        return self.move_cards(state, 1, "stock", ("pots", pot - 1))

    @tr.action("sow")
    def sow(self, state, card: Seedling, cell: tr.Cell):
        state = self._gain(state, card.height * (not state.plots[cell]))
        state = self.move_cards(state, card, ("hands", state.turn), "stock")
        return state.with_entry("plots", cell, card.height)

    @tr.action("rob")
    def rob(self, state, seat: tr.Seat):
        return state.with_entry("points", seat, state.points[seat] // 2)

    @tr.action("water")
    def water(self, state, drops: int):
        return self._gain(state, 3 * (20 < drops < 200))

    @tr.action("sell", any_order=True)
    def sell(self, state, *cards: Seedling):
        state = self._gain(state, sum([card.height for card in cards]) // 2)
        return self.move_cards(state, cards, ("hands", state.turn), "stock")

    def end_turn(self, state, verb):
        state = state.evolve(turns=state.turns + 1)
        return super().end_turn(state, verb).evolve(over=state.turns == self.length)

    def scores(self, state):
        return state.points


@attrs.frozen
class Points(tr.State):
    points: tr.PerSeat[int] = tr.public(each=0)
    turns: int = tr.public(0)


class Brief(tr.Rules[Points]):
    """Each seat has one turn."""

    def _give(self, state, seat, points=1):
        return state.with_entry("points", seat, state.points[seat] + points)

    def end_turn(self, state, verb):
        state = state.evolve(turns=state.turns + 1)
        return super().end_turn(state, verb).evolve(over=state.turns == self.players)

    def scores(self, state):
        return state.points


class Gifts(Brief):
    """Give another seat a point. Seats opposite are partners."""

    name = "gifts"
    player_counts = (4,)

    def teams(self, state):
        return [(0, 2), (1, 3)]

    def legal_actions(self, state):
        return [tr.Action("give", seat) for seat in self.others(state, state.turn)]

    @tr.action("give")
    def give(self, state, seat: tr.Seat):
        return self._give(state, seat)


class Golf(Brief):
    """Take a number of strokes. The fewest win."""

    name = "golf"
    player_counts = (1, 2)
    low_score_wins = True

    def legal_actions(self, state):
        return [tr.Action("take", tr.Between(1, 10**9))]

    @tr.action("take")
    def take(self, state, strokes: int):
        return self._give(state, state.turn, strokes.bit_length())


class Snap(Brief):
    """Out of turn, a seat with no points may grab two, or fumble and lose two."""

    name = "snap"
    player_counts = (2,)

    def legal_actions(self, state):
        return [tr.Action("wait")]

    def out_of_turn(self, state, seat):
        return [] if state.points[seat] else [tr.Action("grab"), tr.Action("fumble")]

    @tr.action("wait")
    def wait(self, state):
        return state

    @tr.action("grab", out_of_turn=True, ends_turn=False)
    def grab(self, state, seat):
        return self._give(state, seat, 2)

    @tr.action("fumble", out_of_turn=True, ends_turn=False)
    def fumble(self, state, seat):
        return self._give(state, seat, -2)


class Passwords(Brief):
    """All say a word at once, and the longest wins. It has no action ids."""

    name = "passwords"
    player_counts = (2,)
    decisions = (tr.Together,)

    def set_up(self, state):
        return state.schedule(tr.Together(*map(Passwords.speak.ask, self.seats)))

    def legal_actions(self, state):
        return [tr.Action("wait")]

    @tr.action("wait")
    def wait(self, state):
        return state

    @tr.decision("Seat {seat}: say a word.")
    def speak(self, state, seat):
        return [tr.Action("say", tr.AnyText(str.isalpha, examples=["ox", "walrus", "eel"]))]

    @speak.action("say")
    def say(self, state, seat, word: str):
        return self._give(state, seat, len(word))


class Idle(Brief):
    """Nobody has a choice."""

    name = "idle"
    player_counts = (2,)

    def legal_actions(self, state):
        return [tr.Action("wait")]

    @tr.action("wait")
    def wait(self, state):
        return state


class Toss(Brief):
    """A die gives one seat a point. The moves change nothing."""

    name = "toss"
    player_counts = (2,)

    def streams(self):
        return {"rolls": [tr.Die("01")]}

    def set_up(self, state):
        (face,), chance = state.chance.roll([tr.Die("01")])
        return self._give(state.evolve(chance=chance), int(face))

    def legal_actions(self, state):
        return [tr.Action("nod"), tr.Action("shrug")]

    @tr.action("nod")
    def nod(self, state):
        return state

    @tr.action("shrug")
    def shrug(self, state):
        return state
