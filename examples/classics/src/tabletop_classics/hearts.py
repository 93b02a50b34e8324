"""Hearts: follow suit, and take no hearts and no queen of spades, or else take them all."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import attrs

import tabletop_rules as tr
from tabletop_rules import PlayingCard

DECK = tr.standard_deck(by_suit=True)
SUITS = {
    suit: frozenset(card for card in DECK if card.suit == suit)
    for suit in ("clubs", "diamonds", "spades", "hearts")
}
TWO_OF_CLUBS = DECK.card("2c")
POINTS = dict.fromkeys(SUITS["hearts"], 1) | {DECK.card("qs"): 13}
ALL_POINTS = 26
NOT_HEARTS = frozenset(DECK) - SUITS["hearts"]
NOT_POINTS = frozenset(DECK).difference(POINTS)
SEATS_ON = {"left": 1, "across": 2, "right": 3, "none": 0}
NO_CARDS = (tr.Hand[PlayingCard](),) * 4

Duty = tuple[frozenset[PlayingCard], tr.Refusal]
"""Cards of which a seat must play one if it can, and the refusal for any other."""

FOLLOW = {s: tr.Refusal("must-follow-suit", "you must follow with {suit}", suit=s) for s in SUITS}
NO_POINTS_YET = tr.Refusal("points-on-first-trick", "play no points on the first trick")
LEAD_THE_TWO = tr.Refusal("must-lead-2c", "the 2c leads the first trick")
NOT_BROKEN = tr.Refusal("hearts-not-broken", "lead no heart until points have been played")


def points(cards: Iterable[PlayingCard]) -> int:
    """A heart is one point, and the queen of spades thirteen."""
    return sum(POINTS.get(card, 0) for card in cards)


@attrs.frozen
class HeartsState(tr.State):
    """The table of Hearts."""

    hands: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only(NO_CARDS)
    """What each seat holds."""
    passed: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only(NO_CARDS)
    """The cards that each seat is passing, until all have been put down."""
    trick: tr.Pile[PlayingCard] = tr.public(tr.Pile())
    """The trick so far, with the card that was led on top."""
    taken: tr.PerSeat[tr.Hand[PlayingCard]] = tr.public(NO_CARDS)
    """The cards of each seat's tricks."""
    broken: bool = tr.public(False)
    """Whether a heart or the queen of spades has been played."""
    lacks: tr.PerSeat[frozenset[PlayingCard]] = tr.public((frozenset(),) * 4)
    """The cards that each seat has shown, by its play, that it does not hold."""


@attrs.frozen
class Passed(tr.Event):
    """Three cards changed hands."""

    sentence = (
        "Seat {seat} passes {cards} to seat {taker}.",
        "Seat {seat} passes three cards to seat {taker}.",
    )
    seat: tr.Seat
    taker: tr.Seat
    cards: tr.Hand[PlayingCard] | None = tr.private("seat", "taker")


@attrs.frozen
class Took(tr.Event):
    """A seat won a trick."""

    sentence = "Seat {seat} takes the trick, with {points:point|points}."
    seat: tr.Seat
    points: int


@attrs.frozen
class ShotTheMoon(tr.Event):
    """A seat took every point."""

    sentence = "Seat {seat} shoots the moon."
    seat: tr.Seat


@attrs.frozen
class Pass(tr.Decision["HeartsRules", HeartsState]):
    """Pass three cards, named in any order, before you see those that you get."""

    sentence = "Seat {seat} must pass three cards."
    any_order = True

    @classmethod
    def actions(cls, rules: "HeartsRules") -> Iterable[tr.Action]:
        three = tr.Unlisted(tr.Card, tr.Card, tr.Card, ids=lambda rules: combinations(DECK, 3))
        return [tr.Action("pass", three)]

    def legal_actions(self, rules: "HeartsRules", state: HeartsState) -> Iterable[tr.Action]:
        return [tr.Action("pass", *cards) for cards in combinations(state.hands[self.seat], 3)]

    def apply(self, rules: "HeartsRules", state: HeartsState, action: tr.Action) -> HeartsState:
        return rules.move_cards(state, action.args, ("hands", self.seat), ("passed", self.seat))

    def explain(
        self, rules: "HeartsRules", state: HeartsState, action: tr.Action
    ) -> tr.Refusal | None:
        if action.verb != "pass":
            return tr.Refusal("pass-first", "pass three cards first")
        hand = state.hands[self.seat]
        return tr.Refusal("not-in-hand", "pass three different cards of {hand}", hand=hand)


class HeartsRules(tr.Rules[HeartsState]):
    """One hand of Hearts, as OpenSpiel plays it by default.

    Everyone is dealt 13 cards. A card is written as its rank and the initial of its suit: `10h`,
    `qs`. Aces are high. Unless `passing` is none, everyone first passes three cards at once.

    The `2c` leads the first trick. Follow suit if you can, and otherwise play any card. The highest
    card of the suit that was led takes the trick, and its player leads the next.

    Play no heart and no `qs` on the first trick, and lead no heart until a heart or the `qs` has
    been played, unless you hold nothing else.

    The game ends after 13 tricks. Each heart that you took is 1 point, and the `qs` is 13. If you
    take all 26, you shoot the moon: you score 0, and everyone else 26.
    """

    name = "hearts"
    summary = "Hearts: take no hearts and no queen of spades, or else take them all."
    player_counts = (4,)
    low_score_wins = True
    decisions = (Pass, tr.Together)
    events = (Passed, Took, ShotTheMoon)

    passing = tr.setting(
        "left", "Where the passed cards go. Left is the next player.", choices=tuple(SEATS_ON)
    )

    @tr.rule
    def deck(self) -> tr.Deck[PlayingCard]:
        return DECK

    @tr.rule
    def streams(self) -> tr.Streams:
        return {"shuffles": self.deck()}

    def empty_table(self) -> HeartsState:
        return HeartsState()

    @tr.rule
    def set_up(self, state: HeartsState) -> HeartsState:
        """Deal thirteen cards each, and have everyone pass at once."""
        cards, chance = state.chance.shuffle(self.deck())
        hands, _ = cards.deal(self.players, 13)
        state = state.evolve(hands=hands, chance=chance)
        for seat, hand in enumerate(hands):
            state = state.emit(tr.Dealt, seat, len(hand), hand)
        if self.passing == "none":
            return self.find_leader(state)
        return state.schedule(tr.Together(*map(Pass, self.seats)), HeartsRules.deliver.later())

    @tr.rule
    def deliver(self, state: HeartsState) -> HeartsState:
        """No card arrives until all have left, so each giver is sure where its three are."""
        for seat, cards in enumerate(state.passed):
            taker = (seat + SEATS_ON[self.passing]) % self.players
            state = self.move_cards(state, cards, ("passed", seat), ("hands", taker))
            state = state.emit(Passed, seat, taker, tr.Hand(cards))
        return self.find_leader(state)

    @tr.rule
    def find_leader(self, state: HeartsState) -> HeartsState:
        """The two of clubs leads, so everyone learns who holds it."""
        (seat,) = [seat for seat in self.seats if TWO_OF_CLUBS in state.hands[seat]]
        hand = state.hands[seat].shown_to(None, *self.seats, only=TWO_OF_CLUBS)
        return state.evolve(hands=tr.put(state.hands, seat, hand), turn=seat)

    @tr.rule
    def duties(self, state: HeartsState) -> Iterator[Duty]:
        """What the seat must play if it can, the strongest duty first."""
        first_trick = not any(state.taken)
        if state.trick:
            suit = state.trick.top.suit
            yield SUITS[suit], FOLLOW[suit]
            if first_trick:
                yield NOT_POINTS, NO_POINTS_YET
        elif first_trick:
            yield frozenset([TWO_OF_CLUBS]), LEAD_THE_TWO
        elif not state.broken:
            yield NOT_HEARTS, NOT_BROKEN

    @tr.rule
    def legal_actions(self, state: HeartsState) -> Sequence[tr.Action]:
        cards = list(state.hands[state.turn])
        for due, _ in self.duties(state):
            cards = [card for card in cards if card in due] or cards
        return [tr.Action("play", card) for card in cards]

    @tr.action("play", choices=lambda rules: rules.deck().kinds)
    def play(self, state: HeartsState, card: PlayingCard) -> HeartsState:
        """Add a card to the trick.

        A seat that does not meet a duty shows that it cannot.
        """
        seat = state.turn
        unmet = [due for due, _ in self.duties(state) if card not in due]
        lacks = tr.put(state.lacks, seat, state.lacks[seat].union(*unmet))
        state = self.move_cards(state, card, ("hands", seat), "trick", under=True)
        state = state.evolve(lacks=lacks, broken=state.broken or card in POINTS)
        return state.emit(tr.Played, seat, card)

    @tr.rule
    def end_turn(self, state: HeartsState, verb: str) -> HeartsState:
        """The highest card of the suit that was led takes a full trick, and leads the next."""
        state, trick = super().end_turn(state, verb), state.trick
        if len(trick) < self.players:
            return state
        best = max(trick, key=lambda card: (card.suit == trick.top.suit, card.value))
        winner = (state.turn + trick.cards.index(best)) % self.players
        state = self.move_cards(state, trick, "trick", ("taken", winner))
        state = state.emit(Took, winner, points(trick))
        if points(trick) and points(state.taken[winner]) == ALL_POINTS:
            state = state.emit(ShotTheMoon, winner)
        return state.evolve(turn=winner, over=not any(state.hands))

    @tr.rule
    def scores(self, state: HeartsState) -> tuple[int, ...]:
        """The points taken. A seat that takes them all gives them to each of the others instead."""
        taken = tuple(map(points, state.taken))
        return tuple(ALL_POINTS - each for each in taken) if ALL_POINTS in taken else taken

    @tr.rule
    def payoffs(self, state: HeartsState) -> Sequence[float]:
        return [ALL_POINTS - score for score in self.scores(state)]

    @tr.rule
    def may_lie(self, view: tr.View[HeartsState], spot: tr.Spot, card: PlayingCard) -> bool:
        """No seat holds a card that it would have had to play."""
        return spot.seat is None or card not in view.table.lacks[spot.seat]

    @tr.rule
    def explain(self, state: HeartsState, action: tr.Action) -> tr.Refusal | None:
        match action:
            case tr.Action("play", [PlayingCard() as card]):
                hand = state.hands[state.turn]
                if card not in hand:
                    return tr.Refusal("not-in-hand", "you do not hold the {card}", card=card)
                for due, refusal in self.duties(state):
                    if card not in due and not due.isdisjoint(hand):
                        return refusal
        return None

    @tr.rule
    def broken_invariants(self, state: HeartsState) -> Iterator[str]:
        for seat, hand in enumerate(state.hands):
            if not state.lacks[seat].isdisjoint(hand):
                yield f"seat {seat} holds a card that it has shown that it lacks"
        if max(map(len, state.hands)) - min(map(len, state.hands)) != bool(state.trick):
            yield "the seats have not played one card each to every trick"

    @tr.rule
    def layout(self, view: tr.View[HeartsState], events: Sequence[tr.Event]) -> Iterator[tr.Zone]:
        """The hands, the trick as it was played, and of the cards taken only the points."""
        table = view.table
        for seat, hand in enumerate(table.hands):
            yield tr.Zone("hands", hand, seat=seat)
            taken = [card for card in table.taken[seat] if card in POINTS]
            yield tr.Zone("taken", taken, seat=seat, text=())
            for name, suit in SUITS.items():
                is_void = bool(hand) and suit <= table.lacks[seat]
                yield tr.Zone(name, is_void, seat=seat, label=tr.Text("no {suit}", suit=name))
        yield tr.Zone("trick", table.trick.cards or table.trick)
        yield tr.Zone("passing", self.passing if view.decision else None)
        yield tr.Zone("hearts_are_broken", table.broken)

    @tr.rule
    def paint(self, card: PlayingCard) -> tr.Styled:
        return tr.Styled(card.name, "red" if card.suit in ("hearts", "diamonds") else "bold")


@tr.hookimpl
def tabletop_games() -> list[type[HeartsRules]]:
    """Offer the game."""
    return [HeartsRules]
