"""What can happen in L.L.A.M.A."""

import attrs

import tabletop_rules as tr
from tabletop_llama.cards import LlamaCard


@attrs.frozen
class RoundStarted(tr.Event):
    """A round has been dealt."""

    round: int
    seat: tr.Seat

    def __str__(self) -> str:
        return f"Round {self.round} begins, and seat {self.seat} starts."


@attrs.frozen
class Dealt(tr.Event):
    """A seat got its hand."""

    seat: tr.Seat
    count: int
    cards: tr.Hand[LlamaCard] | None = tr.private()

    def __str__(self) -> str:
        cards = self.cards or f"{self.count} card{'s' * (self.count != 1)}"
        return f"Seat {self.seat} is dealt {cards}."


@attrs.frozen
class TurnedUp(tr.Event):
    """The discard pile got its first card."""

    card: LlamaCard

    def __str__(self) -> str:
        return f"A {self.card} starts the discard pile."


@attrs.frozen
class Played(tr.Event):
    """A seat played a card."""

    seat: tr.Seat
    card: LlamaCard

    def __str__(self) -> str:
        return f"Seat {self.seat} plays a {self.card}."


@attrs.frozen
class Drew(tr.Event):
    """A seat drew a card."""

    seat: tr.Seat
    card: LlamaCard | None = tr.private()

    def __str__(self) -> str:
        return f"Seat {self.seat} draws a {self.card or 'card'}."


@attrs.frozen
class Quit(tr.Event):
    """A seat left the round."""

    seat: tr.Seat

    def __str__(self) -> str:
        return f"Seat {self.seat} quits the round."


@attrs.frozen
class WentOut(tr.Event):
    """A seat has nothing left to score."""

    seat: tr.Seat

    def __str__(self) -> str:
        return f"Seat {self.seat} has nothing left."


@attrs.frozen
class Penalised(tr.Event):
    """A seat showed what it was left with, and took tokens for it."""

    seat: tr.Seat
    cards: tr.Hand[LlamaCard]
    points: int

    def __str__(self) -> str:
        points = f"{self.points} point{'s' * (self.points != 1)}"
        return f"Seat {self.seat} is left with {self.cards}, and takes {points}."


@attrs.frozen
class ReturnedToken(tr.Event):
    """A seat gave a token back."""

    seat: tr.Seat
    token: tr.Token
    points: int

    def __str__(self) -> str:
        return f"Seat {self.seat} returns a {self.token} token, worth {self.points}."
