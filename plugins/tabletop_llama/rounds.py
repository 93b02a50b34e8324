"""What the games of the family share: rounds that seats quit, penalties, and tokens."""

from collections.abc import Iterable, Sequence
from importlib import resources
from typing import ClassVar, TypeVar

import attrs

import tabletop_rules as tr
from tabletop_llama import events
from tabletop_llama.cards import BLACK, LLAMA, WHITE, LlamaCard

_UNSEEN = tr.Unseen()
_LLAMA_PENALTY = 10
_STYLES = {1: "blue", 2: "green", 3: "yellow", 4: "orange", 5: "red", 6: "purple", 7: "cyan"}


@attrs.frozen
class RoundState(tr.State):
    """The part of the table that every game of the family has."""

    round: int = tr.public(0)
    """The number of this round, from 1."""
    hands: tr.PerSeat[tr.Hand[LlamaCard]] = tr.owner_only()
    """What each seat holds."""
    has_quit: tr.PerSeat[bool] = tr.public(each=False)
    """Which seats are out of this round."""
    purses: tr.PerSeat[tr.Purse] = tr.public(())
    """Each seat's penalty tokens."""

    @property
    def seats_in(self) -> int:
        """How many seats are still in this round."""
        return self.has_quit.count(False)


S = TypeVar("S", bound=RoundState)


class RoundRules(tr.Rules[S]):
    """Rounds, scoring and the end. A game of the family adds its ``deal`` and its turn."""

    player_counts = range(2, 7)
    low_score_wins = True
    events: ClassVar[Sequence[type[tr.Event]]] = (
        events.RoundStarted,
        events.Quit,
        events.WentOut,
        events.Penalised,
        events.ReturnedToken,
    )

    hand_size = tr.setting(6, "How many cards everyone is dealt.", label="Cards in hand", minimum=1)
    end_score = tr.setting(
        40,
        "The game ends after a round that leaves anyone with this many.",
        label="Points to end",
        minimum=1,
    )

    @tr.rule(cached=True)
    def tokens(self) -> tuple[tr.Token, ...]:
        """The kinds of token in the supply, which never runs out."""
        return (WHITE, BLACK)

    def set_up(self, state: S) -> S:
        """Give each seat an empty purse, and start the first round."""
        return self.start_round(state.evolve(purses=self._empty_purses()))

    @tr.rule(cached=True)
    def _empty_purses(self) -> tuple[tr.Purse, ...]:
        return (tr.Purse(self.tokens()),) * self.players

    def start_round(self, state: S) -> S:
        """Bring every seat back in, and deal. The seat that acted last starts."""
        state = state.evolve(round=state.round + 1, has_quit=(False,) * self.players)
        return self.deal(state.emit(events.RoundStarted, state.round, state.turn))

    @tr.rule
    def deal(self, state: S) -> S:
        """Gather the cards, shuffle them and lay out a round."""
        raise NotImplementedError

    @tr.action("quit")
    def quit(self, state: S) -> S:
        """Leave the round, keeping what you hold."""
        return state.with_entry("has_quit", state.turn, True).emit(events.Quit, state.turn)

    def end_turn(self, state: S, verb: str) -> S:
        """End the round if it is over, and otherwise pass the turn."""
        if self.round_is_over(state):
            return self.end_round(state)
        return state.with_turn(self.next_seat(state, verb))

    def round_is_over(self, state: S) -> bool:
        """Whether a hand is empty, or every seat has quit."""
        for hand in state.hands:
            if not hand.cards:
                return True
        return False not in state.has_quit

    def next_seat(self, state: S, verb: str) -> int:
        """Who moves after a turn with this verb: the next seat that is still in."""
        seat = self.seat_after(state, state.turn)
        while state.has_quit[seat]:
            seat = self.seat_after(state, seat)
        return seat

    def seat_after(self, state: S, seat: int) -> int:
        """The neighbour of a seat in the order of play, whether it is in or not."""
        return (seat + 1) % self.players

    def others(self, state: S, seat: int) -> tuple[int, ...]:
        """The other seats, as ``seat_after`` orders them."""
        order = [seat]
        for _ in range(self.players - 1):
            order.append(self.seat_after(state, order[-1]))
        return tuple(order[1:])

    def end_round(self, state: S) -> S:
        """Schedule ``score_round`` and ``after_scoring``. What a variant schedules comes first."""
        return state.schedule(*_AFTER_A_ROUND)

    @tr.rule
    def score_round(self, state: S) -> S:
        """A seat with no cards left returns a token, and every other takes its penalty."""
        for seat in self.seats:
            if not state.hands[seat].cards:
                state = self.return_token(state.emit(events.WentOut, seat), seat)
        purses = [*state.purses]
        for seat, hand in enumerate(state.hands):
            if hand.cards:
                points = self.seat_penalty(state, seat)
                if type(points) is not int:
                    raise _not_whole(points)
                if points >= 0:
                    purses[seat] = purses[seat].take(points)
                else:  # a bonus, which pays off points as far as the seat has any
                    points = max(points, -purses[seat].value)
                    purses[seat] = tr.Purse(self.tokens()).take(purses[seat].value + points)
                state = state.emit(events.Penalised, seat, hand, points)
        return state.evolve(purses=tuple(purses))

    def seat_penalty(self, state: S, seat: int) -> int:
        """The points that a seat with cards left takes: what its hand costs.

        A bonus, below 0, takes points off the seat's score, but never takes the score below 0.
        """
        return self.hand_penalty(state.hands[seat])

    def hand_penalty(self, hand: tr.Hand[LlamaCard]) -> int:
        """What a hand costs: each value counts once, as its most expensive card."""
        return self._penalty(hand.kinds)

    @tr.rule(cached=True)
    def _penalty(self, cards: tuple[LlamaCard, ...]) -> int:
        costs: dict[int, int] = {}
        for card in cards:
            if (cost := self.card_penalty(card)) is None:
                raise tr.PluginError("card_penalty gave None: it must return a number of points")
            if card.value not in costs or cost > costs[card.value]:
                costs[card.value] = cost
        return sum(costs.values())

    @tr.rule(cached=True)
    def card_penalty(self, card: LlamaCard) -> int:
        """What holding this card costs at the end of a round: its number, or 10 for a llama."""
        return _LLAMA_PENALTY if card.is_llama else card.value

    @tr.rule
    def return_token(self, state: S, seat: int) -> S:
        """The seat gives back its largest token, if it has any."""
        purse = state.purses[seat].exchange()
        if not purse.held:
            return state
        token = purse.held[0]
        state = state.with_entry("purses", seat, purse.remove(token))
        return state.emit(events.ReturnedToken, seat, token, token.value)

    @tr.rule
    def after_scoring(self, state: S) -> S:
        """End the game, or start the next round."""
        state = state.emit(tr.RoundScored, state.round, self.scores(state))
        return state.evolve(over=True) if self.game_is_over(state) else self.start_round(state)

    def game_is_over(self, state: S) -> bool:
        """Asked after each round: whether a seat has reached ``end_score``."""
        return max(self.scores(state)) >= self.end_score

    def scores(self, state: S) -> tuple[int, ...]:
        """The worth of each seat's tokens. Cards count only when a round is scored."""
        return tuple([purse.value for purse in state.purses])

    def broken_invariants(self, state: S) -> Iterable[str]:
        """Purses hold the fewest tokens, and a seat that has quit gets no turn."""
        for seat, purse in enumerate(state.purses):
            if purse != purse.exchange():
                yield f"seat {seat} holds {purse}, which is not the fewest tokens"
        if not state.over and not state.agenda and state.has_quit[state.turn]:
            yield f"seat {state.turn} has the turn after quitting"

    def paint(self, card: LlamaCard) -> tr.Styled:
        """Each value has a colour."""
        return tr.Styled(f"[{card}]", _STYLES.get(card.value, "bold"))

    def illustrate(self, thing: object) -> str | None:
        """The llama is on its card, and stands for the game."""
        if thing in (LLAMA, None):
            return resources.files("tabletop_llama").joinpath("llama.svg").read_text("utf-8")
        return None

    def layout(self, view: tr.View[S], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """Text has a quiet mark for a seat that has quit, and does not spell out the piles."""
        for zone in super().layout(view, events):
            match zone.name, zone.value:
                case "has_quit", True:
                    yield attrs.evolve(zone, text=[tr.Styled(tr.Text("quit"), "dim")])
                case "discard_pile", tr.Pile() as pile:
                    yield attrs.evolve(zone, text=pile.cards[:1])
                case "draw_pile", tr.Pile() as pile if _UNSEEN not in pile:  # as in a replay
                    count = tr.Text("{count:card|cards}", count=len(pile))
                    yield attrs.evolve(zone, text=[count])
                case _:
                    yield zone

    def how_to_play(self) -> Iterable[str]:
        """The goal, and then the scoring. A game of the family puts its round between them."""
        yield tr.Text(
            "Points are bad: the fewest win, and a tie shares the win. The game ends after a round "
            "that leaves anyone with {end_score:point|points} or more.",
            end_score=self.end_score,
        )
        yield tr.Text(
            "Then you take points for what you have left, even if you have quit. Each number costs "
            "its value once, however many of it you hold, and llamas cost {llamas} in all.",
            llamas=self.card_penalty(LLAMA),
        )
        yield tr.Text(
            "Points are kept as tokens worth {values:and}, always exchanged for the fewest. If you "
            "have nothing left, you give back your largest token. Whoever moved last starts the "
            "next round.",
            values=sorted([token.value for token in self.tokens()]),
        )


def _not_whole(points: object) -> tr.PluginError:
    return tr.PluginError(
        f"card_penalty, hand_penalty and seat_penalty must come to whole points, not {points!r}"
    )


_AFTER_A_ROUND = (RoundRules.score_round.later(), RoundRules.after_scoring.later())
