"""A small game with an open move of each kind."""

import attrs

import tabletop_rules as tr


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only()
    stock: tr.Pile = tr.count_only()
    spent: tr.Pile = tr.public()
    bets: tr.PerSeat[int] = tr.public(each=0)
    names: tuple[str, ...] = tr.public(())
    turns: int = tr.public(0)


class Bazaar(tr.Rules[Table]):
    """Bet, discard or name something. The bet nearest to the limit wins."""

    name = "bazaar"
    player_counts = (2, 3)
    limit = tr.setting(10**9, "The highest bet.", minimum=4)

    def deck(self) -> tr.Deck:
        return tr.Deck(dict.fromkeys(map(tr.Card, "abcd"), 4))

    def set_up(self, state: Table) -> Table:
        return self.deal_cards(self.shuffle_cards(state, "stock", self.deck()), 4, "stock", "hands")

    def legal_actions(self, state: Table) -> list[tr.Action]:
        new = tr.AnyText(
            lambda text: text not in state.names,
            examples=["fig", "yam", "oak", "elm", "ash", "yew", "fir"],
        )
        return [
            tr.Action("wait"),
            tr.Action("bet", tr.Between(4, self.limit)),
            tr.Action("discard", tr.SomeOf(state.hands[state.turn], range(1, 3))),
            tr.Action("name", new, tr.Between(1, 3)),
        ]

    @tr.action("wait")
    def wait(self, state: Table) -> Table:
        return state

    @tr.action("bet", label="Bet {chips:chip|chips}")
    def bet(self, state: Table, chips: int) -> Table:
        return state.with_entry("bets", state.turn, chips)

    @tr.action("discard")
    def discard(self, state: Table, *cards: tr.Card) -> Table:
        return self.move_cards(state, cards, ("hands", state.turn), "spent")

    @tr.action("name")
    def christen(self, state: Table, word: str, count: int) -> Table:
        state = state.say(
            "Seat {seat} names {word}: {count}.", seat=state.turn, word=word, count=count
        )
        return state.evolve(names=(*state.names, word))

    def end_turn(self, state: Table, verb: str) -> Table:
        return super().end_turn(state, verb).evolve(turns=state.turns + 1, over=state.turns == 5)

    def scores(self, state: Table) -> tuple[int, ...]:
        return state.bets
