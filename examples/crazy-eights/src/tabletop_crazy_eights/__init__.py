"""Crazy Eights: match the suit or the rank, or play an eight and name a suit."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, cast, get_args

import attrs

import tabletop_rules as tr
from tabletop_rules import PlayingCard

Suit: TypeAlias = Literal["clubs", "diamonds", "hearts", "spades"]

SUITS: tuple[Suit, ...] = get_args(Suit)
CARDS = tr.standard_deck().cards
_DRAW, _PASS = tr.Action("draw"), tr.Action("pass")


@attrs.frozen
class EightsState(tr.State):
    """The table of Crazy Eights."""

    hands: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only()
    """What each seat holds."""
    draw_pile: tr.Pile[PlayingCard] = tr.count_only()
    """The cards to draw from. It is never rebuilt."""
    discard_pile: tr.Pile[PlayingCard] = tr.public()
    """The cards played, the last on top."""
    suit: Suit = tr.public("clubs")
    """The suit to follow: the top card's, or the one named after an eight."""
    draws: int = tr.public(0)
    """How many cards have been drawn in this turn."""
    passes: int = tr.public(0)
    """How many passes in a row there have been since the draw pile ran out."""


class EightsRules(tr.Rules[EightsState]):
    """Crazy Eights, as OpenSpiel plays it by default.

    There is one pack of 52 cards, or two for six players or more. A dealer picked at random gives
    everyone five cards, or seven if two play, and turns up a card that is not an eight. The player
    after the dealer starts.

    On your turn, play a card of the suit to follow or of the top card's rank, or any eight. The
    suit to follow is the top card's, or the one named after an eight. Before playing you may draw
    up to {max_draws:card|cards}, even if you hold one that fits. The draw pile is not refilled.

    The game ends when a hand is empty, after {max_plays:card|cards} played, or when the draw pile
    is empty and the passes in a row outnumber the players.

    You score for the cards left in your hand: 50 for an eight, and 10 for a jack, queen, king or
    ace. `face_values` says what the others cost.
    """

    name = "crazy-eights"
    title = "Crazy Eights"
    summary = "Follow suit or rank, and eights are wild."
    player_counts = range(2, 16)
    low_score_wins = True

    max_draws = tr.setting(5, "How many cards a seat may draw in a turn.", minimum=1)
    max_plays = tr.setting(100, "The game ends once this many cards are played.", minimum=1)
    face_values = tr.setting(
        False,
        "With this, a card costs its number. Without it, as in OpenSpiel, the costs rise by one"
        " from card to card: `2c` costs 2, `2d` 3, `2h` 4, `2s` 5, `3c` 6, and so on up to 37.",
    )

    def deck(self) -> tr.Deck[PlayingCard]:
        """One pack, or two for six seats or more."""
        return tr.Deck(CARDS * (1 if self.players <= 5 else 2))

    def set_up(self, state: EightsState) -> EightsState:
        """A die picks the dealer, who gives each seat five cards, or seven if there are two."""
        (face,), chance = state.chance.roll([tr.Die(self.seats)])
        state = self.shuffle_cards(state.evolve(chance=chance), "draw_pile", self.deck())
        state = self.deal_cards(state, 7 if self.players == 2 else 5, "draw_pile", "hands")
        return self.turn_up(state, int(face))

    def turn_up(self, state: EightsState, dealer: int) -> EightsState:
        """The dealer turns up the first discard. An eight is shuffled back, for another try."""
        card = state.draw_pile.top
        state = state.say("Seat {seat} turns up the {card}.", seat=dealer, card=card)
        state = self.move_cards(state, 1, "draw_pile", "discard_pile")
        if card.rank == "8":
            return self.turn_up(self.shuffle_cards(state, "draw_pile", "discard_pile"), dealer)
        return state.evolve(suit=cast(Suit, card.suit), turn=self.others(state, dealer)[0])

    def legal_actions(self, state: EightsState) -> Sequence[tr.Action]:
        """Play a card that fits, or draw. Only a seat that may draw no more may pass."""
        hand, ranks = state.hands[state.turn], (state.discard_pile.top.rank, "8")
        fitting = [card for card in hand if card.suit == state.suit or card.rank in ranks]
        may_draw = state.draw_pile and state.draws < self.max_draws
        return [*[tr.Action("play", card) for card in fitting], _DRAW if may_draw else _PASS]

    @tr.action("play")
    def play(self, state: EightsState, card: PlayingCard) -> EightsState:
        """Lay a card that fits on the discard pile."""
        seat = state.turn
        state = self.move_cards(state, card, ("hands", seat), "discard_pile")
        state = state.evolve(suit=card.suit, draws=0, passes=0).emit(tr.Played, seat, card)
        if not state.hands[seat] or len(state.discard_pile) > self.max_plays:
            return self.end_game(state)
        return state.schedule(EightsRules.name_suit.ask(seat)) if card.rank == "8" else state

    @tr.decision("Seat {seat} must name a suit.")
    def name_suit(self, state: EightsState, seat: int) -> Sequence[tr.Action]:
        """After playing an eight, name the suit to follow."""
        return [tr.Action("name", suit) for suit in SUITS]

    @name_suit.action("name")
    def change_suit(self, state: EightsState, seat: int, suit: Suit) -> EightsState:
        return state.evolve(suit=suit).say("Seat {seat} names {suit}.", seat=seat, suit=suit)

    @tr.action("draw", ends_turn=False)
    def draw(self, state: EightsState) -> EightsState:
        """Take the top card of the draw pile. Your turn goes on."""
        after = self.move_cards(state, 1, "draw_pile", ("hands", state.turn))
        return after.evolve(draws=state.draws + 1).emit(tr.Drew, state.turn, state.draw_pile.top)

    @tr.action("pass")
    def pass_turn(self, state: EightsState) -> EightsState:
        """End your turn without playing, once you may draw no more."""
        passes = 0 if state.draw_pile else state.passes + 1
        state = state.evolve(draws=0, passes=passes).say("Seat {seat} passes.", seat=state.turn)
        return self.end_game(state) if passes > self.players else state

    def end_game(self, state: EightsState) -> EightsState:
        """Everyone shows what they hold."""
        for seat in self.seats:
            if state.hands[seat]:
                state = self.show_cards(state, ("hands", seat))
        return state.evolve(over=True)

    def card_penalty(self, card: PlayingCard) -> int:
        """An eight costs 50, a court card or an ace 10, and others 2 + their place in the pack."""
        if not card.rank.isdigit():
            return 10
        if card.rank == "8":
            return 50
        return int(card.rank) if self.face_values else 2 + CARDS.index(card)

    def scores(self, state: EightsState) -> tuple[int, ...]:
        """Nothing until the end, and then the cost of each hand."""
        if not state.over:
            return (0,) * self.players
        return tuple(sum(map(self.card_penalty, hand)) for hand in state.hands)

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
