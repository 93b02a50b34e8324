"""Crazy Eights: match the suit or the rank, or play an eight and name a suit."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias, cast, get_args

import attrs

import tabletop_rules as tr
from tabletop_rules import Dealt, Drew, PlayingCard

Suit: TypeAlias = Literal["clubs", "diamonds", "hearts", "spades"]

SUITS: tuple[Suit, ...] = get_args(Suit)
CARDS = tr.standard_deck().cards
RANKS = tuple(dict.fromkeys(card.rank for card in CARDS))
_DRAW, _PASS = tr.Action("draw"), tr.Action("pass")


@attrs.frozen
class EightsState(tr.State):
    """The table of Crazy Eights."""

    hands: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only(())
    """What each seat holds."""
    draw_pile: tr.Pile[PlayingCard] = tr.count_only(tr.Pile())
    """The cards to draw from. It is never rebuilt."""
    discard_pile: tr.Pile[PlayingCard] = tr.public(tr.Pile())
    """The cards played, the last on top."""
    suit: Suit = tr.public("clubs")
    """The suit to follow: the top card's, or the one named after an eight."""
    draws: int = tr.public(0)
    """How many cards have been drawn in this turn."""
    passes: int = tr.public(0)
    """How many passes in a row there have been since the draw pile ran out."""


@attrs.frozen
class TurnedUp(tr.Event):
    """The dealer turned a card up. An eight is shuffled back, and another card is turned."""

    sentence = "Seat {seat} turns up the {card}."
    seat: tr.Seat
    card: PlayingCard


@attrs.frozen
class Moved(tr.Event):
    """A seat played a card, named a suit or passed."""

    sentence = ("Seat {seat} {verb} {what}.", "Seat {seat} {verb}.")
    seat: tr.Seat
    verb: str
    what: PlayingCard | Suit | None = None


@attrs.frozen
class NameSuit(tr.Decision["EightsRules", EightsState]):
    """After playing an eight, name the suit to follow."""

    sentence = "Seat {seat} must name a suit."

    @classmethod
    def actions(cls, rules: "EightsRules") -> Iterable[tr.Action]:
        return [tr.Action("name", suit) for suit in SUITS]

    def apply(self, rules: "EightsRules", state: EightsState, action: tr.Action) -> EightsState:
        (suit,) = action.args
        return state.evolve(suit=suit).emit(Moved, self.seat, "names", suit)


class EightsRules(tr.Rules[EightsState]):
    """Crazy Eights, as OpenSpiel plays it by default.

    There is one pack of 52 cards, or two for six players or more. A card is written as its rank and
    the initial of its suit: `10h`, `qs`. A dealer picked at random gives everyone five cards, or
    seven if two play, and turns up a card that is not an eight. The player after the dealer starts.

    On your turn, play a card of the suit to follow or of the top card's rank, or any eight. The
    suit to follow is the top card's, or the one named after an eight. Before playing you may draw
    up to {max_draws:card|cards}, even if you hold one that fits. The draw pile is not refilled.

    The game ends when a hand is empty, after {max_plays:card|cards} played, or when the draw pile
    is empty and the passes in a row outnumber the players.

    You score for the cards left in your hand: 50 for an eight, and 10 for a jack, queen, king or
    ace. `face_values` says what the others cost.
    """

    name = "crazy-eights"
    summary = "Crazy Eights: follow suit or rank, and eights are wild."
    player_counts = range(2, 16)
    low_score_wins = True
    decisions = (NameSuit,)
    events = (Dealt, TurnedUp, Moved, Drew)

    max_draws = tr.setting(5, "How many cards a seat may draw in a turn.", minimum=1)
    max_plays = tr.setting(100, "The game ends once this many cards are played.", minimum=1)
    face_values = tr.setting(
        False,
        "With this, a card costs its number. Without it, as in OpenSpiel, the costs rise by one"
        " from card to card: 2c costs 2, 2d 3, 2h 4, 2s 5, 3c 6, and so on up to 37 for 10s.",
    )

    @tr.rule(cached=True)
    def deck(self) -> tr.Deck[PlayingCard]:
        """One pack, or two for six seats or more."""
        return tr.Deck(CARDS * (1 if self.players <= 5 else 2))

    def empty_table(self) -> EightsState:
        return EightsState()

    @tr.rule
    def set_up(self, state: EightsState) -> EightsState:
        """A die picks the dealer, who gives each seat five cards, or seven if there are two."""
        (dealer,), chance = state.chance.roll([tr.Die(self.seats)])
        cards, chance = chance.shuffle(self.deck())
        hands, cards = cards.deal(self.players, 7 if self.players == 2 else 5)
        for seat, hand in enumerate(hands):
            state = state.emit(Dealt, seat, len(hand), hand)
        while cards.top.rank == "8":
            state = state.emit(TurnedUp, int(dealer), cards.top)
            cards, chance = chance.shuffle(cards)
        first, cards = cards.take(1)
        state = state.emit(TurnedUp, int(dealer), first.top)
        state = state.evolve(hands=hands, draw_pile=cards, discard_pile=first, chance=chance)
        return state.evolve(suit=cast(Suit, first.top.suit), turn=(int(dealer) + 1) % self.players)

    @tr.rule(cached=True)
    def plays_on(self, rank: str, suit: Suit) -> Mapping[PlayingCard, tr.Action]:
        """The cards that may follow a rank and a suit, each with the action that plays it."""
        fitting = [card for card in CARDS if card.rank in (rank, "8") or card.suit == suit]
        return {card: tr.Action("play", card) for card in fitting}

    @tr.rule
    def legal_actions(self, state: EightsState) -> Sequence[tr.Action]:
        """Play a card that fits, or draw. Only a seat that may draw no more may pass."""
        plays = self.plays_on(state.discard_pile.top.rank, state.suit)
        actions = [plays[card] for card in state.hands[state.turn] if card in plays]
        actions.append(_DRAW if state.draw_pile and state.draws < self.max_draws else _PASS)
        return actions

    @tr.action("play", choices=lambda rules: rules.deck().kinds)
    def play(self, state: EightsState, card: PlayingCard) -> EightsState:
        """Lay a card that fits on the discard pile."""
        seat = state.turn
        state = self.move_cards(state, card, ("hands", seat), "discard_pile")
        state = state.evolve(suit=card.suit, draws=0, passes=0).emit(Moved, seat, "plays", card)
        if not state.hands[seat] or len(state.discard_pile) > self.max_plays:
            return self.end_game(state)
        return state.schedule(NameSuit(seat)) if card.rank == "8" else state

    @tr.action("draw", ends_turn=False)
    def draw(self, state: EightsState) -> EightsState:
        """Take the top card of the draw pile. Your turn goes on."""
        after = self.move_cards(state, 1, "draw_pile", ("hands", state.turn))
        return after.evolve(draws=state.draws + 1).emit(Drew, state.turn, state.draw_pile.top)

    @tr.action("pass")
    def pass_turn(self, state: EightsState) -> EightsState:
        """End your turn without playing, once you may draw no more."""
        passes = 0 if state.draw_pile else state.passes + 1
        state = state.evolve(draws=0, passes=passes).emit(Moved, state.turn, "passes")
        return self.end_game(state) if passes > self.players else state

    @tr.rule
    def end_game(self, state: EightsState) -> EightsState:
        """Everyone shows what they hold."""
        hands = tuple(hand.shown_to(*self.seats, None) for hand in state.hands)
        return state.evolve(hands=hands, over=True)

    @tr.rule(cached=True)
    def card_penalty(self, card: PlayingCard) -> int:
        """An eight costs 50, a court card or an ace 10, and others 2 + their place in the pack."""
        if not card.rank.isdigit():
            return 10
        if card.rank == "8":
            return 50
        return int(card.rank) if self.face_values else 2 + CARDS.index(card)

    @tr.rule
    def scores(self, state: EightsState) -> tuple[int, ...]:
        """Nothing until the end, and then the cost of each hand."""
        if not state.over:
            return (0,) * self.players
        return tuple(sum(map(self.card_penalty, hand)) for hand in state.hands)

    @tr.rule
    def explain(self, state: EightsState, action: tr.Action) -> tr.Refusal | None:
        """Why a card cannot be played, or why the seat may not draw or pass."""
        match action:
            case tr.Action("play", [PlayingCard() as card]) if card not in state.hands[state.turn]:
                return tr.Refusal("not-in-hand", "you do not hold the {card}", card=card)
            case tr.Action("play", [PlayingCard() as card]):
                return tr.Refusal(
                    "does-not-fit",
                    "the {card} does not fit: play {suit}, the rank {rank} or an eight",
                    card=card,
                    suit=state.suit,
                    rank=state.discard_pile.top.rank,
                )
        if action == _DRAW:
            return tr.Refusal("no-more-draws", "you may draw no more: play or pass")
        if action == _PASS:
            return tr.Refusal("may-still-draw", "you may still draw, so you may not pass")
        return None


@tr.hookimpl
def tabletop_games() -> list[type[EightsRules]]:
    """Offer the game."""
    return [EightsRules]
