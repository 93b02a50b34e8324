"""A small game that uses every short form, and no class of event or decision."""

import enum
from typing import Literal

import attrs

import tabletop_rules as tr


@attrs.frozen(repr=False)
class Coin(tr.Card):
    worth: int


class Mood(enum.StrEnum):
    GLAD = "glad"
    SAD = "sad"


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[tr.Hand[Coin]] = tr.owner_only()
    stock: tr.Pile[Coin] = tr.count_only()
    spent: tr.Pile[Coin] = tr.public()
    points: tr.PerSeat[int] = tr.public(each=1)


class Market(tr.Rules[Table]):
    """Spend coins."""

    name = "market"
    player_counts = (2, 3)
    decisions = (tr.Together,)

    def deck(self) -> tr.Deck[Coin]:
        return tr.Deck({Coin(f"c{worth}", worth): 3 for worth in (1, 2, 3)})

    def set_up(self, state: Table) -> Table:
        state = self.shuffle_cards(state, "stock", self.deck())
        return self.deal_cards(state, 2, "stock", "hands")

    def legal_actions(self, state: Table) -> list[tr.Action]:
        greetings = [tr.Action("greet", seat, Mood.GLAD) for seat in self.others(state, state.turn)]
        return [tr.Action("tax", 2), *greetings]

    def worth(self, coin: Coin) -> int:
        return coin.worth

    @tr.action("tax")
    def tax(self, state: Table, most: Literal[1, 2]) -> Table:
        asked = [Market.pay_up.ask(seat, most=most) for seat in self.seats]
        return state.schedule(tr.Together(*asked))

    @tr.action("greet", label="Greet {seat}: be {mood}")
    def greet(self, state: Table, seat: tr.Seat, mood: Mood) -> Table:
        state = state.say("Seat {seat} greets seat {other}.", seat=state.turn, other=tr.Seat(seat))
        return state.evolve(over=True)

    @tr.decision("Seat {seat}: pay up to {most:coin|coins}, or keep?")
    def pay_up(self, state: Table, seat: int, *, most: int) -> list[tr.Action]:
        """Pay a coin, or keep them all."""
        cheap = [coin for coin in state.hands[seat] if coin.worth <= most]
        return [*[tr.Action("pay", coin) for coin in cheap], tr.Action("keep")]

    @pay_up.action("pay")
    def pay(self, state: Table, seat: int, coin: Coin, *, most: int) -> Table:
        state = self.move_cards(state, coin, ("hands", seat), "spent")
        return state.with_entry("points", seat, state.points[seat] + most * self.worth(coin))

    @pay_up.action("keep")
    def keep(self, state: Table, seat: int) -> Table:
        return state

    @pay_up.explain
    def why_not_pay(
        self, state: Table, seat: int, action: tr.Action, *, most: int
    ) -> tr.Refusal | None:
        return tr.Refusal("too-dear", "pay up to {most}", most=most) if action.args else None

    def scores(self, state: Table) -> tuple[int, ...]:
        return state.points
