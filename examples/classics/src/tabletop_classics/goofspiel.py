"""Goofspiel: everyone bids a card at once, and the highest bid takes the prize."""

from collections.abc import Iterator, Sequence

import attrs

import tabletop_rules as tr


@attrs.frozen(repr=False)
class Number(tr.Card):
    """A bid or a prize."""

    value: int


@attrs.frozen
class Table(tr.State):
    """The table of Goofspiel."""

    hands: tr.PerSeat[tr.Hand[Number]] = tr.public()
    """The cards left to bid. They are no secret, since every bid is shown."""
    bids: tr.PerSeat[tr.Pile[Number]] = tr.public()
    """The cards bid, the last on top."""
    won: tr.PerSeat[tr.Hand[Number]] = tr.public()
    """The prizes that each seat has taken."""
    prizes: tr.Pile[Number] = tr.count_only()
    """The prizes still to come."""
    prize: tr.Pile[Number] = tr.public()
    """The one prize on offer."""
    discard_pile: tr.Pile[Number] = tr.public()
    """The prizes that were tied for."""


class GoofspielRules(tr.Rules[Table]):
    """Goofspiel, as OpenSpiel plays it by default.

    Everyone holds cards numbered 1 to {cards}. One more such suit is shuffled to make the prizes.

    A prize is turned up, and everyone bids a card at once. The highest bid takes the prize, which
    scores its number. If several bids are highest, the prize is discarded.

    All bids are shown, and a card can be bid only once. The last cards bid themselves, for the last
    prize, and that ends the game.
    """

    name = "goofspiel"
    summary = "Bid at the same time, and the highest card takes the prize."
    player_counts = range(2, 11)
    decisions = (tr.Together,)

    cards = tr.setting(13, "How many cards a suit has.", minimum=2)

    def suit(self) -> tr.Deck[Number]:
        """The numbers from 1 up."""
        return tr.Deck(Number(str(value), value) for value in range(1, self.cards + 1))

    def deck(self) -> tr.Deck[Number]:
        """A suit for each seat, and one of prizes."""
        return tr.Deck(dict.fromkeys(self.suit(), self.players + 1))

    def set_up(self, state: Table) -> Table:
        """Each seat takes a suit, and the prizes are shuffled."""
        state = state.evolve(hands=(tr.Hand(self.suit()),) * self.players)
        return self.offer(self.shuffle_cards(state, "prizes", self.suit()))

    def offer(self, state: Table) -> Table:
        """Turn up a prize, and have everyone bid. The last cards bid themselves."""
        state = self.move_cards(state, 1, "prizes", "prize")
        state = state.say("The prize is {prize}.", prize=state.prize.top)
        if state.prizes:
            bidding = tr.Together(*map(GoofspielRules.sealed_bid.ask, self.seats))
            return state.schedule(bidding, GoofspielRules.award.later())
        for seat, (card,) in enumerate(state.hands):
            state = self.bid(state, seat, card)
        return self.award(state)

    @tr.decision("Seat {seat} must bid a card.")
    def sealed_bid(self, state: Table, seat: int) -> Sequence[tr.Action]:
        """Bid a card of your hand. It stays secret until all bids are in."""
        return [tr.Action("bid", card) for card in state.hands[seat]]

    @sealed_bid.action("bid")
    def bid(self, state: Table, seat: int, card: Number) -> Table:
        state = self.move_cards(state, card, ("hands", seat), ("bids", seat))
        return state.emit(tr.Played, seat, card)

    @sealed_bid.explain
    def why_not_bid(self, state: Table, seat: int, action: tr.Action) -> tr.Refusal | None:
        match action:
            case tr.Action("bid", [Number() as card]):
                return tr.Refusal("already-bid", "you have already bid your {card}", card=card)
        return None

    @tr.rule
    def award(self, state: Table) -> Table:
        """The highest bid takes the prize. If several are highest, it is discarded."""
        bids, prize = [pile.top.value for pile in state.bids], state.prize.top
        if bids.count(max(bids)) > 1:
            state = self.move_cards(state, 1, "prize", "discard_pile")
            state = state.say("It is a tie, so the {prize} is discarded.", prize=prize)
        else:
            seat = bids.index(max(bids))
            state = self.move_cards(state, 1, "prize", ("won", seat))
            state = state.say("Seat {seat} wins the {prize}.", seat=seat, prize=prize)
        return self.offer(state) if state.prizes else state.evolve(over=True)

    def scores(self, state: Table) -> tuple[int, ...]:
        """A prize is worth its number."""
        return tuple(sum(prize.value for prize in prizes) for prizes in state.won)

    def layout(self, view: tr.View[Table], events: Sequence[tr.Event]) -> Iterator[tr.Zone]:
        """Text leaves out the cards that are spent, since the hands and the scores tell."""
        for zone in super().layout(view, events):
            is_spent = zone.name in ("bids", "won", "discard_pile")
            yield attrs.evolve(zone, text=()) if is_spent else zone


@tr.hookimpl
def tabletop_games() -> list[type[GoofspielRules]]:
    """Offer the game."""
    return [GoofspielRules]
