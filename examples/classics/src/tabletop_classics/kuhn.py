"""Kuhn poker: one card each, and one bet of one chip."""

from collections.abc import Iterator, Sequence

import attrs

import tabletop_rules as tr
from tabletop_rules import PlayingCard

ANTE = BET = 1


@attrs.frozen
class KuhnState(tr.State):
    """The table of Kuhn poker."""

    hands: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only()
    """Each seat's one card."""
    stock: tr.Pile[PlayingCard] = tr.count_only()
    """The card that was not dealt."""
    stakes: tr.PerSeat[int] = tr.public(each=ANTE)
    """The chips that each seat has put in the pot."""
    opener: tr.Seat = tr.public(0)
    """The first seat to bet, or seat 0 until one has. The betting ends on its way back there."""

    @property
    def has_bet(self) -> bool:
        """Whether anyone has bet."""
        return max(self.stakes) > ANTE

    @property
    def contenders(self) -> list[int]:
        """The seats that have matched the highest stake."""
        return [seat for seat, stake in enumerate(self.stakes) if stake == max(self.stakes)]


class KuhnRules(tr.Rules[KuhnState]):
    """Kuhn poker, as OpenSpiel plays it.

    The deck is spades from the king down, with one card more than there are players. Everyone puts
    one chip in the pot and gets one card.

    In turn, each player checks or bets one chip. After a bet, each of the others calls or folds,
    once. The highest card still in takes the pot, and your score is the chips that you win or lose.
    """

    name = "kuhn"
    title = "Kuhn Poker"
    summary = "One card each, and one bet of one chip."
    player_counts = range(2, 11)
    zero_sum = True

    def deck(self) -> tr.Deck[PlayingCard]:
        """Spades from the king down, one more than there are seats."""
        values = range(13 - self.players, 14)
        return tr.standard_deck().where(lambda card: card.suit == "spades" and card.value in values)

    def set_up(self, state: KuhnState) -> KuhnState:
        """Deal each seat a card."""
        state = self.shuffle_cards(state, "stock", self.deck())
        return self.deal_cards(state, 1, "stock", "hands")

    def legal_actions(self, state: KuhnState) -> Sequence[tr.Action]:
        """A seat may always pass or bet."""
        return [tr.Action("pass"), tr.Action("bet")]

    @tr.action("pass")
    def pass_turn(self, state: KuhnState) -> KuhnState:
        """Check, or fold if someone has bet."""
        if state.has_bet:
            return state.say("Seat {seat} folds.", seat=state.turn)
        return state.say("Seat {seat} checks.", seat=state.turn)

    @tr.action("bet")
    def bet(self, state: KuhnState) -> KuhnState:
        """Bet a chip, or call if someone has bet."""
        after = state.with_entry("stakes", state.turn, ANTE + BET)
        if state.has_bet:
            return after.say("Seat {seat} calls.", seat=state.turn)
        return after.evolve(opener=state.turn).say("Seat {seat} bets.", seat=state.turn)

    def end_turn(self, state: KuhnState, verb: str) -> KuhnState:
        """Once everyone has checked, or has answered the bet, those still in show their cards."""
        if (seat := self.others(state, state.turn)[0]) != state.opener:
            return state.with_turn(seat)
        if len(state.contenders) > 1:
            for seat in state.contenders:
                state = self.show_cards(state, ("hands", seat))
        return state.evolve(over=True)

    def scores(self, state: KuhnState) -> tuple[int, ...]:
        """Nothing until the end, when the highest card still in takes the pot."""
        if not state.over:
            return (0,) * self.players
        winner = max(state.contenders, key=lambda seat: max(c.value for c in state.hands[seat]))
        pot = sum(state.stakes)
        return tuple((pot if seat == winner else 0) - state.stakes[seat] for seat in self.seats)

    def payoffs(self, state: KuhnState) -> tuple[float, ...]:
        """The chips won or lost, so that a big pot counts for more than a small one."""
        return self.scores(state)

    def payoff_bounds(self) -> tuple[float, float]:
        """A seat loses at most its ante and a bet, and wins at most that from each other seat."""
        return -(ANTE + BET), (ANTE + BET) * (self.players - 1)

    def layout(self, view: tr.View[KuhnState], events: Sequence[tr.Event]) -> Iterator[tr.Zone]:
        """The pot, and a bet that waits for an answer."""
        table = view.table
        yield from [zone for zone in super().layout(view, events) if zone.name != "opener"]
        yield tr.Zone("pot", sum(table.stakes))
        advice = tr.Text("Seat {seat} has bet: bet to call, or pass to fold.", seat=table.opener)
        yield tr.Zone("opener", table.has_bet and not table.over, label=advice)


@tr.hookimpl
def tabletop_games() -> list[type[KuhnRules]]:
    """Offer the game."""
    return [KuhnRules]
