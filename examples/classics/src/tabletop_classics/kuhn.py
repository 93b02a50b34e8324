"""Kuhn poker: one card each, and one bet of one chip."""

from collections.abc import Iterator, Sequence

import attrs

import tabletop_rules as tr
from tabletop_rules import PlayingCard

ANTE = BET = 1


@attrs.frozen
class KuhnState(tr.State):
    """The table of Kuhn poker."""

    hands: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only(())
    """Each seat's one card."""
    stock: tr.Pile[PlayingCard] = tr.count_only(tr.Pile())
    """The card that was not dealt."""
    stakes: tr.PerSeat[int] = tr.public(())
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


@attrs.frozen
class Acted(tr.Event):
    """A seat checked, bet, called or folded."""

    sentence = "Seat {seat} {verb}."
    seat: tr.Seat
    verb: str


class KuhnRules(tr.Rules[KuhnState]):
    """Kuhn poker, as OpenSpiel plays it.

    The deck is spades from the king down, with one card more than there are players. Everyone puts
    one chip in the pot and gets one card.

    In turn, each player checks or bets one chip. After a bet, each of the others calls or folds,
    once. The highest card still in takes the pot, and your score is the chips that you win or lose.
    """

    name = "kuhn"
    summary = "Kuhn poker: one card each, and one bet of one chip."
    player_counts = range(2, 11)
    zero_sum = True
    events = (Acted,)

    @tr.rule
    def deck(self) -> tr.Deck[PlayingCard]:
        """Spades from the king down, one more than there are seats."""
        values = range(13 - self.players, 14)
        return tr.standard_deck().where(lambda card: card.suit == "spades" and card.value in values)

    @tr.rule
    def streams(self) -> tr.Streams:
        return {"shuffles": self.deck()}

    def empty_table(self) -> KuhnState:
        return KuhnState(stakes=(ANTE,) * self.players)

    @tr.rule
    def set_up(self, state: KuhnState) -> KuhnState:
        """Deal each seat a card."""
        cards, chance = state.chance.shuffle(self.deck())
        hands, stock = cards.deal(self.players, 1)
        for seat, hand in enumerate(hands):
            state = state.emit(tr.Dealt, seat, 1, hand)
        return state.evolve(hands=hands, stock=stock, chance=chance)

    @tr.rule
    def legal_actions(self, state: KuhnState) -> Sequence[tr.Action]:
        """A seat may always pass or bet."""
        return [tr.Action("pass"), tr.Action("bet")]

    @tr.action("pass")
    def pass_turn(self, state: KuhnState) -> KuhnState:
        """Check, or fold if someone has bet."""
        return state.emit(Acted, state.turn, "folds" if state.has_bet else "checks")

    @tr.action("bet")
    def bet(self, state: KuhnState) -> KuhnState:
        """Bet a chip, or call if someone has bet."""
        after = state.evolve(stakes=tr.put(state.stakes, state.turn, ANTE + BET))
        if state.has_bet:
            return after.emit(Acted, state.turn, "calls")
        return after.evolve(opener=state.turn).emit(Acted, state.turn, "bets")

    @tr.rule
    def end_turn(self, state: KuhnState, verb: str) -> KuhnState:
        """Go on until everyone has checked, or has answered the bet."""
        seat = self.others(state, state.turn)[0]
        if seat != state.opener:
            return state.with_turn(seat)
        return (self.showdown(state) if len(state.contenders) > 1 else state).evolve(over=True)

    @tr.rule
    def showdown(self, state: KuhnState) -> KuhnState:
        """The seats that have not folded show their cards."""
        for seat in state.contenders:
            hand = state.hands[seat]
            hands = tr.put(state.hands, seat, hand.shown_to(*self.seats, None))
            state = state.evolve(hands=hands).emit(tr.Revealed, seat, hand)
        return state

    @tr.rule
    def scores(self, state: KuhnState) -> tuple[int, ...]:
        """Nothing until the end, when the highest card still in takes the pot."""
        if not state.over:
            return (0,) * self.players
        winner = max(state.contenders, key=lambda seat: max(c.value for c in state.hands[seat]))
        pot = sum(state.stakes)
        return tuple((pot if seat == winner else 0) - state.stakes[seat] for seat in self.seats)

    @tr.rule
    def payoffs(self, state: KuhnState) -> tuple[float, ...]:
        """The chips won or lost, so that a big pot counts for more than a small one."""
        return self.scores(state)

    @tr.rule
    def payoff_bounds(self) -> tuple[float, float]:
        """A seat loses at most its ante and a bet, and wins at most that from each other seat."""
        return -(ANTE + BET), (ANTE + BET) * (self.players - 1)

    @tr.rule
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
