"""Goofspiel: everyone bids a card at once, and the highest bid takes the prize."""

from collections.abc import Iterable, Iterator, Sequence

import attrs

import tabletop_rules as tr


@attrs.frozen(repr=False)
class Number(tr.Card):
    """A bid or a prize."""

    value: int


@attrs.frozen
class GoofspielState(tr.State):
    """The table of Goofspiel."""

    hands: tr.PerSeat[tr.Hand[Number]] = tr.public(())
    """The cards left to bid. They are no secret, since every bid is shown."""
    bids: tr.PerSeat[tr.Pile[Number]] = tr.public(())
    """The cards bid, the last on top."""
    won: tr.PerSeat[tr.Hand[Number]] = tr.public(())
    """The prizes that each seat has taken."""
    prizes: tr.Pile[Number] = tr.count_only(tr.Pile())
    """The prizes still to come."""
    prize: tr.Pile[Number] = tr.public(tr.Pile())
    """The one prize on offer."""
    discard_pile: tr.Pile[Number] = tr.public(tr.Pile())
    """The prizes that were tied for."""


@attrs.frozen
class Offered(tr.Event):
    """A prize was turned up."""

    sentence = "The prize is {prize}."
    prize: Number


@attrs.frozen
class Awarded(tr.Event):
    """A prize went to a seat, or after a tie to nobody."""

    sentence = ("Seat {seat} wins the {prize}.", "It is a tie, so the {prize} is discarded.")
    seat: tr.Seat | None
    prize: Number


@attrs.frozen
class Bid(tr.Decision["GoofspielRules", GoofspielState]):
    """Bid a card of your hand. It stays secret until all bids are in."""

    sentence = "Seat {seat} must bid a card."

    @classmethod
    def actions(cls, rules: "GoofspielRules") -> Iterable[tr.Action]:
        return [tr.Action("bid", card) for card in rules.suit()]

    def legal_actions(self, rules: "GoofspielRules", state: GoofspielState) -> Iterable[tr.Action]:
        return [tr.Action("bid", card) for card in state.hands[self.seat]]

    def apply(
        self, rules: "GoofspielRules", state: GoofspielState, action: tr.Action
    ) -> GoofspielState:
        (card,) = action.args
        return rules.bid(state, self.seat, card)

    def explain(
        self, rules: "GoofspielRules", state: GoofspielState, action: tr.Action
    ) -> tr.Refusal | None:
        match action:
            case tr.Action("bid", [Number() as card]):
                return tr.Refusal(
                    "already-bid",
                    "you have bid your {card}, and hold {hand}",
                    card=card,
                    hand=state.hands[self.seat],
                )
        return None


class GoofspielRules(tr.Rules[GoofspielState]):
    """Goofspiel, as OpenSpiel plays it by default.

    Everyone holds cards numbered 1 to {cards}. One more such suit is shuffled to make the prizes.

    A prize is turned up, and everyone bids a card at once. The highest bid takes the prize, which
    scores its number. If several bids are highest, the prize is discarded.

    All bids are shown, and a card can be bid only once. The last cards bid themselves, for the last
    prize, and that ends the game.
    """

    name = "goofspiel"
    summary = "Goofspiel: bid at the same time, and the highest card takes the prize."
    player_counts = range(2, 11)
    decisions = (Bid, tr.Together)
    events = (Offered, Awarded)

    cards = tr.setting(13, "How many cards a suit has.", minimum=2)

    @tr.rule(cached=True)
    def suit(self) -> tr.Deck[Number]:
        """The numbers from 1 up."""
        return tr.Deck(Number(str(value), value) for value in range(1, self.cards + 1))

    @tr.rule
    def deck(self) -> tr.Deck[Number]:
        """A suit for each seat, and one of prizes."""
        return tr.Deck(dict.fromkeys(self.suit(), self.players + 1))

    @tr.rule
    def streams(self) -> tr.Streams:
        return {"shuffles": self.suit()}

    def empty_table(self) -> GoofspielState:
        return GoofspielState(
            bids=(tr.Pile[Number](),) * self.players, won=(tr.Hand[Number](),) * self.players
        )

    @tr.rule
    def set_up(self, state: GoofspielState) -> GoofspielState:
        """Each seat takes a suit, and the prizes are shuffled."""
        prizes, chance = state.chance.shuffle(self.suit())
        hands = (tr.Hand(self.suit()),) * self.players
        return self.offer(state.evolve(hands=hands, prizes=prizes, chance=chance))

    @tr.rule
    def offer(self, state: GoofspielState) -> GoofspielState:
        """Turn up a prize, and have everyone bid. The last cards bid themselves."""
        state = self.move_cards(state, 1, "prizes", "prize").emit(Offered, state.prizes.top)
        if state.prizes:
            bidding = tr.Together(*map(Bid, self.seats))
            return state.schedule(bidding, GoofspielRules.award.later())
        for seat, (card,) in enumerate(state.hands):
            state = self.bid(state, seat, card)
        return self.award(state)

    @tr.rule
    def bid(self, state: GoofspielState, seat: int, card: Number) -> GoofspielState:
        """Lay a card face up."""
        state = self.move_cards(state, card, ("hands", seat), ("bids", seat))
        return state.emit(tr.Played, seat, card)

    @tr.rule
    def award(self, state: GoofspielState) -> GoofspielState:
        """The highest bid takes the prize. If several are highest, it is discarded."""
        bids = [pile.top.value for pile in state.bids]
        winner = bids.index(max(bids)) if bids.count(max(bids)) == 1 else None
        place = "discard_pile" if winner is None else ("won", winner)
        state = self.move_cards(state, 1, "prize", place).emit(Awarded, winner, state.prize.top)
        return self.offer(state) if state.prizes else state.evolve(over=True)

    @tr.rule
    def legal_actions(self, state: GoofspielState) -> Sequence[tr.Action]:
        """There are no turns: every move answers a `Bid`."""
        return ()

    @tr.rule
    def scores(self, state: GoofspielState) -> tuple[int, ...]:
        """A prize is worth its number."""
        return tuple(sum(prize.value for prize in prizes) for prizes in state.won)

    @tr.rule
    def payoffs(self, state: GoofspielState) -> Sequence[float]:
        """If all seats have the same score, the game is a draw and pays nothing."""
        drawn = len(set(self.scores(state))) == 1
        return (0,) * self.players if drawn else super().payoffs(state)

    @tr.rule
    def layout(
        self, view: tr.View[GoofspielState], events: Sequence[tr.Event]
    ) -> Iterator[tr.Zone]:
        """Text leaves out the cards that are spent, since the hands and the scores tell."""
        for zone in super().layout(view, events):
            is_spent = zone.name in ("bids", "won", "discard_pile")
            yield attrs.evolve(zone, text=()) if is_spent else zone


@tr.hookimpl
def tabletop_games() -> list[type[GoofspielRules]]:
    """Offer the game."""
    return [GoofspielRules]
