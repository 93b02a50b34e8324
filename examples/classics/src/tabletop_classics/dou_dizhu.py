"""Dou Dizhu: bid to be the landlord, and get rid of your cards before either peasant does."""

from collections.abc import Iterator, Sequence

import attrs

import tabletop_rules as tr
from tabletop_classics.dou_dizhu_combinations import (
    BOMB,
    DECK,
    ROCKET,
    SHAPES,
    Cards,
    Combination,
    Rank,
    combinations_in,
    readings,
)

HAND_SIZE, TOP_BID = 17, 3
BIDS = range(1, TOP_BID + 1)
FIRST_BIDDER = tr.Die("0 1 2")
PASS = tr.Action("pass")
TOO_LOW = tr.Refusal("does-not-beat", "that does not beat the last combination")
SPLITS_BOMB = tr.Refusal("splits-bomb", "a chain without kickers may not start on a bomb")


@attrs.frozen
class DouDizhuState(tr.State):
    """The table of Dou Dizhu."""

    hands: tr.PerSeat[tr.Hand[Rank]] = tr.owner_only()
    """What each seat holds."""
    kitty: tr.Pile[Rank] = tr.count_only()
    """The three cards that the landlord will get."""
    bid: int = tr.public(0)
    """The highest bid."""
    landlord: tr.Seat | None = tr.public(None)
    """The seat that plays alone, once the bidding is over."""
    played: tr.PerSeat[tr.Hand[Rank]] = tr.public()
    """The cards that each seat has played."""
    plays: tr.PerSeat[int] = tr.public(each=0)
    """How many combinations those were."""
    to_beat: Combination | None = tr.public(None)
    """The last combination, unless the seat to move leads."""
    passes: int = tr.public(0)
    """How many seats have passed since the last bid or combination."""
    bombs: int = tr.public(0)
    """How many bombs have been played, counting the rocket."""


def every_combination(rules: object) -> Iterator[Cards]:
    """About 26,000, so they are listed only for those who need an id for each."""
    return (cards for _, cards in combinations_in(DECK))


class DouDizhuRules(tr.Rules[DouDizhuState]):
    """Dou Dizhu, as OpenSpiel plays it.

    The ranks rise from 3 to 10, then jack, queen, king, ace, 2, the black joker and the red one.
    There is one of each joker, and four of the others. Everyone is dealt 17 cards, and the last
    three are the kitty. A player picked at random shows one card, and bids first.

    Bid higher than the last bid, or pass. A bid of 3, or a bid and then two passes, makes the
    bidder the landlord, who shows the kitty, takes it and leads. The other two are the peasants.
    Three opening passes end the game at 0.

    Lead any of these combinations:

    - A single, a pair or a trio: `7 7`.
    - A trio with a kicker, which is a single or a pair of another rank: `7 7 7 4 4`.
    - A chain of at least five singles, three pairs or two trios in a row, up to the ace:
      `3 3 4 4 5 5`.
    - A chain of trios with a single for each, or a different pair for each, of ranks outside the
      chain: `3 3 3 4 4 4 9 10`. The singles may repeat, but hold no bomb and no rocket.
    - A bomb, which takes no kickers: `7 7 7 7`.
    - The rocket: both jokers.

    Each player in turn beats the last combination, or passes. A higher one of the same shape and
    length beats it, whatever the kickers. A bomb or the rocket beats any other shape, but see
    `traditional`. After two passes, the third player leads again.

    The first empty hand wins for its side. Each peasant pays the landlord the stake, or is paid it.
    The stake is the bid, doubled for each bomb and for the rocket. It doubles once more if the
    peasants never played, or the landlord played only once.
    """

    name = "dou-dizhu"
    title = "Dou Dizhu"
    summary = "The landlord races two peasants to get rid of its cards."
    player_counts = (3,)
    zero_sum = True

    traditional = tr.setting(
        False,
        "With this, nothing beats the rocket. Without it, as in OpenSpiel, a bomb does, and a"
        " chain without kickers may not start on a rank of which you hold all four.",
    )

    def deck(self) -> tr.Deck[Rank]:
        return DECK

    def set_up(self, state: DouDizhuState) -> DouDizhuState:
        """Deal all but the kitty. One seat gets its first card face up, and bids first."""
        (face,), chance = state.chance.roll([FIRST_BIDDER])
        state = state.evolve(turn=int(face), chance=chance)
        state = self.shuffle_cards(state, "kitty", self.deck())
        face_up = state.kitty[state.turn * HAND_SIZE]
        state = self.deal_cards(state, HAND_SIZE, "kitty", "hands")
        return self.show_cards(state, ("hands", state.turn), only=face_up)

    def legal_actions(self, state: DouDizhuState) -> Sequence[tr.Action]:
        """Bid higher or pass. Later, lead any combination, or beat the last or pass."""
        if state.landlord is None:
            return [PASS, *(tr.Action("bid", bid) for bid in BIDS if bid > state.bid)]
        shapes = [state.to_beat.shape, BOMB, ROCKET] if state.to_beat else SHAPES
        found = combinations_in(state.hands[state.turn], shapes)
        plays = [tr.Action("play", *cards) for each, cards in found if not self.bar(state, each)]
        return [PASS, *plays] if state.to_beat else plays

    def bar(self, state: DouDizhuState, combination: Combination) -> tr.Refusal | None:
        """Why the seat may not play a combination that it holds, if it may not."""
        last, shape, low = state.to_beat, combination.shape, combination.low
        if last and not combination.beats(last):
            return TOO_LOW
        if self.traditional:
            return TOO_LOW if last and last.shape == ROCKET else None
        is_bare_chain = shape.length > 1 and not shape.kicker
        return SPLITS_BOMB if is_bare_chain and state.hands[state.turn].count(low) == 4 else None

    @tr.action("bid", choices=BIDS)
    def bid(self, state: DouDizhuState, bid: int) -> DouDizhuState:
        """Offer to be the landlord, for this stake."""
        state = state.say("Seat {seat} bids {bid}.", seat=state.turn, bid=bid)
        return state.evolve(bid=bid, passes=0)

    @tr.action("pass")
    def pass_turn(self, state: DouDizhuState) -> DouDizhuState:
        """Do not bid, or do not play. You may not pass when you lead."""
        state, passes = state.say("Seat {seat} passes.", seat=state.turn), state.passes + 1
        return state.evolve(passes=passes, over=passes == self.players)

    @tr.action("play", choices=tr.Unlisted(tr.Card, ..., ids=every_combination), any_order=True)
    def play(self, state: DouDizhuState, *cards: Rank) -> DouDizhuState:
        """Lay a combination, such as `7 7 7 4`."""
        seat = state.turn
        combination = next(each for each in readings(cards) if not self.bar(state, each))
        state = self.move_cards(state, cards, ("hands", seat), ("played", seat))
        shape = str(combination.shape)
        state = state.say(
            "Seat {seat} plays a {shape}: {cards}.", seat=seat, shape=shape, cards=cards
        )
        return state.with_entry("plays", seat, state.plays[seat] + 1).evolve(
            to_beat=combination,
            passes=0,
            bombs=state.bombs + (combination.shape in (BOMB, ROCKET)),
            over=not state.hands[seat],
        )

    def end_turn(self, state: DouDizhuState, verb: str) -> DouDizhuState:
        """The top bid wins at once. Two passes leave the third seat its bid, or the lead."""
        if verb == "bid" and state.bid == TOP_BID:
            return self.take_kitty(state)
        state = super().end_turn(state, verb)
        if state.bid and state.passes == 2:
            state = state.evolve(to_beat=None, passes=0)
            return self.take_kitty(state) if state.landlord is None else state
        return state

    def take_kitty(self, state: DouDizhuState) -> DouDizhuState:
        """The seat to move is the landlord, and shows the cards that it takes."""
        seat = state.turn
        state = state.evolve(landlord=seat).say("Seat {seat} is the landlord.", seat=seat)
        state = self.show_cards(state, "kitty")
        return self.move_cards(state, state.kitty, "kitty", ("hands", seat))

    def scores(self, state: DouDizhuState) -> tuple[int, ...]:
        """Each peasant pays the landlord the bid, or is paid it. Bombs and a spring double it."""
        if state.landlord is None or not state.over:
            return (0,) * self.players
        led = state.plays[state.landlord]
        is_spring = led in (1, sum(state.plays))  # it played only once, or the peasants never did
        stake = state.bid << (state.bombs + is_spring)
        won = -stake if state.hands[state.landlord] else stake
        return tuple(2 * won if seat == state.landlord else -won for seat in self.seats)

    def teams(self, state: DouDizhuState) -> Sequence[Sequence[int]]:
        if state.landlord is None:
            return super().teams(state)
        return [[state.landlord], self.others(state, state.landlord)]

    def payoffs(self, state: DouDizhuState) -> Sequence[float]:
        return self.scores(state)

    def explain(self, state: DouDizhuState, action: tr.Action) -> tr.Refusal | None:
        hand, landlord = state.hands[state.turn], state.landlord
        match action:
            case tr.Action("bid", _) if landlord is None:
                return tr.Refusal("bid-too-low", "bid more than {bid}, or pass", bid=state.bid)
            case tr.Action("bid", _):
                return tr.Refusal("bidding-over", "seat {seat} is the landlord", seat=landlord)
            case tr.Action("pass", _):
                return tr.Refusal("must-lead", "you have the lead, so play any combination")
            case tr.Action("play", _) if landlord is None:
                return tr.Refusal("still-bidding", "there is no landlord yet, so bid or pass")
            case tr.Action("play", cards) if any(cards.count(c) > hand.count(c) for c in cards):
                return tr.Refusal("not-in-hand", "you hold only {hand}", hand=hand)
            case tr.Action("play", cards) if not readings(cards):
                return tr.Refusal("no-combination", "{cards} is not a combination", cards=cards)
            case tr.Action("play", cards):
                return self.bar(state, readings(cards)[0])
        return None

    def broken_invariants(self, state: DouDizhuState) -> Iterator[str]:
        for seat in self.seats:
            dealt = HAND_SIZE + 3 * (seat == state.landlord)
            if len(state.hands[seat]) + len(state.played[seat]) != dealt:
                yield f"what seat {seat} holds and has played is not {dealt} cards"
        if state.landlord is not None and not state.bid:
            yield "there is a landlord but no bid"

    def layout(self, view: tr.View[DouDizhuState], events: Sequence[tr.Event]) -> Iterator[tr.Zone]:
        """Text has all the cards that have been played in one row, to be counted."""
        for zone in super().layout(view, events):
            yield attrs.evolve(zone, text=()) if zone.name in ("played", "plays") else zone
        played = tr.Hand([card for cards in view.table.played for card in cards])
        yield tr.Zone("played", None, text=played.cards)

    def paint(self, card: Rank) -> tr.Styled:
        """With no brackets, twenty cards fit on a line."""
        return tr.Styled(card.name)


@tr.hookimpl
def tabletop_games() -> list[type[DouDizhuRules]]:
    """Offer the game."""
    return [DouDizhuRules]
