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
EVERY_PASS = tr.Unlisted(tr.Card, tr.Card, tr.Card, ids=lambda rules: combinations(DECK, 3))
"""It gives each pass an id, which training needs and play does not."""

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

    stock: tr.Pile[PlayingCard] = tr.count_only()
    """The cards until they are dealt."""
    hands: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only()
    """What each seat holds."""
    passed: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only()
    """The cards that each seat is passing, until all have been put down."""
    trick: tr.Pile[PlayingCard] = tr.public()
    """The trick so far, with the card that was led on top."""
    taken: tr.PerSeat[tr.Hand[PlayingCard]] = tr.public()
    """The cards of each seat's tricks."""
    broken: bool = tr.public(False)
    """Whether a heart or the queen of spades has been played."""
    lacks: tr.PerSeat[frozenset[PlayingCard]] = tr.public(each=frozenset())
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


class HeartsRules(tr.Rules[HeartsState]):
    """One hand of Hearts, as OpenSpiel plays it by default.

    Everyone is dealt 13 cards. Aces are high. Unless `passing` is none, everyone first passes
    three cards at once.

    The `2c` leads the first trick. Follow suit if you can, and otherwise play any card. The highest
    card of the suit that was led takes the trick, and its player leads the next.

    Play no heart and no `qs` on the first trick, and lead no heart until a heart or the `qs` has
    been played, unless you hold nothing else.

    The game ends after 13 tricks. Each heart that you took is 1 point, and the `qs` is 13. If you
    take all 26, you shoot the moon: you score 0, and everyone else 26.
    """

    name = "hearts"
    summary = "Take no hearts and no queen of spades, or else take them all."
    player_counts = (4,)
    low_score_wins = True
    decisions = (tr.Together,)
    events = (Passed,)

    passing = tr.setting(
        "left", "Where the passed cards go. Left is the next player.", choices=tuple(SEATS_ON)
    )

    def deck(self) -> tr.Deck[PlayingCard]:
        return DECK

    def set_up(self, state: HeartsState) -> HeartsState:
        """Deal thirteen cards each, and have everyone pass at once."""
        state = self.shuffle_cards(state, "stock", self.deck())
        state = self.deal_cards(state, 13, "stock", "hands")
        if self.passing == "none":
            return self.find_leader(state)
        passing = tr.Together(*map(HeartsRules.pass_three.ask, self.seats))
        return state.schedule(passing, HeartsRules.deliver.later())

    @tr.decision("Seat {seat} must pass three cards.")
    def pass_three(self, state: HeartsState, seat: int) -> Sequence[tr.Action]:
        """Pass three cards, named in any order, before you see those that you get."""
        return [tr.Action("pass", tr.SomeOf(state.hands[seat], 3))]

    @pass_three.action("pass", choices=EVERY_PASS, any_order=True)
    def put_down(self, state: HeartsState, seat: int, *cards: PlayingCard) -> HeartsState:
        return self.move_cards(state, cards, ("hands", seat), ("passed", seat))

    @pass_three.explain
    def why_not_pass(self, state: HeartsState, seat: int, action: tr.Action) -> tr.Refusal:
        if action.verb != "pass":
            return tr.Refusal("pass-first", "pass three cards first")
        hand = state.hands[seat]
        return tr.Refusal("not-in-hand", "pass three different cards of {hand}", hand=hand)

    @tr.rule
    def deliver(self, state: HeartsState) -> HeartsState:
        """No card arrives until all have left, so each giver is sure where its three are."""
        for seat, cards in enumerate(state.passed):
            taker = (seat + SEATS_ON[self.passing]) % self.players
            state = self.move_cards(state, cards, ("passed", seat), ("hands", taker))
            state = state.emit(Passed, seat, taker, tr.Hand(cards))
        return self.find_leader(state)

    def find_leader(self, state: HeartsState) -> HeartsState:
        """The two of clubs leads, so everyone learns who holds it."""
        (seat,) = [seat for seat in self.seats if TWO_OF_CLUBS in state.hands[seat]]
        return self.show_cards(state, ("hands", seat), only=TWO_OF_CLUBS).with_turn(seat)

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

    def legal_actions(self, state: HeartsState) -> Sequence[tr.Action]:
        cards = list(state.hands[state.turn])
        for due, _ in self.duties(state):
            cards = [card for card in cards if card in due] or cards
        return [tr.Action("play", card) for card in cards]

    @tr.action("play")
    def play(self, state: HeartsState, card: PlayingCard) -> HeartsState:
        """Add a card to the trick.

        A seat that does not meet a duty shows that it cannot.
        """
        seat = state.turn
        unmet = [due for due, _ in self.duties(state) if card not in due]
        state = state.with_entry("lacks", seat, state.lacks[seat].union(*unmet))
        state = self.move_cards(state, card, ("hands", seat), "trick", under=True)
        return state.evolve(broken=state.broken or card in POINTS).emit(tr.Played, seat, card)

    def end_turn(self, state: HeartsState, verb: str) -> HeartsState:
        """The highest card of the suit that was led takes a full trick, and leads the next."""
        state, trick = super().end_turn(state, verb), state.trick
        if len(trick) < self.players:
            return state
        best = max(trick, key=lambda card: (card.suit == trick.top.suit, card.value))
        winner = (state.turn + trick.cards.index(best)) % self.players
        state = self.move_cards(state, trick, "trick", ("taken", winner))
        state = state.say(
            "Seat {seat} takes the trick, with {points:point|points}.",
            seat=winner,
            points=points(trick),
        )
        if points(trick) and points(state.taken[winner]) == ALL_POINTS:
            state = state.say("Seat {seat} shoots the moon.", seat=winner)
        return state.evolve(turn=winner, over=not any(state.hands))

    def scores(self, state: HeartsState) -> tuple[int, ...]:
        """The points taken. A seat that takes them all gives them to each of the others instead."""
        taken = tuple(map(points, state.taken))
        return tuple(ALL_POINTS - each for each in taken) if ALL_POINTS in taken else taken

    def payoffs(self, state: HeartsState) -> Sequence[float]:
        return [ALL_POINTS - score for score in self.scores(state)]

    def may_lie(self, view: tr.View[HeartsState], spot: tr.Spot, card: PlayingCard) -> bool:
        """No seat holds a card that it would have had to play."""
        return spot.seat is None or card not in view.table.lacks[spot.seat]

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

    def broken_invariants(self, state: HeartsState) -> Iterator[str]:
        for seat, hand in enumerate(state.hands):
            if not state.lacks[seat].isdisjoint(hand):
                yield f"seat {seat} holds a card that it has shown that it lacks"
        if max(map(len, state.hands)) - min(map(len, state.hands)) != bool(state.trick):
            yield "the seats have not played one card each to every trick"

    def layout(self, view: tr.View[HeartsState], events: Sequence[tr.Event]) -> Iterator[tr.Zone]:
        """The hands, the trick with who played what, and of the cards taken only the points."""
        table = view.table
        for seat, hand in enumerate(table.hands):
            yield tr.Zone("hands", hand, seat=seat)
            taken = [card for card in table.taken[seat] if card in POINTS]
            yield tr.Zone("taken", taken, seat=seat, text=())
            for name, suit in SUITS.items():
                is_void = bool(hand) and suit <= table.lacks[seat]
                yield tr.Zone(name, is_void, seat=seat, label=tr.Text("no {suit}", suit=name))
        leader = table.turn - len(table.trick)
        names = [tr.Text("Seat {seat}", seat=(leader + n) % self.players) for n in self.seats]
        played = [tr.Face(card, caption=n) for card, n in zip(table.trick, names, strict=False)]
        places = [*played, *[tr.Pile[PlayingCard]()] * (self.players - len(played))]
        yield tr.Zone("trick", places, text=table.trick.cards or [tr.Text("empty")])
        yield tr.Zone("passing", self.passing if view.decision else None)
        yield tr.Zone("hearts_are_broken", table.broken)

    def paint(self, card: PlayingCard) -> tr.Styled:
        return tr.Styled(card.name, "red" if card.suit in ("hearts", "diamonds") else "bold")


@tr.hookimpl
def tabletop_games() -> list[type[HeartsRules]]:
    """Offer the game."""
    return [HeartsRules]
