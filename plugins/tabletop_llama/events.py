"""What can happen in L.L.A.M.A."""

import attrs

import tabletop_rules as tr
from tabletop_llama.cards import LlamaCard


@attrs.frozen
class RoundStarted(tr.Event):
    """A round has been dealt."""

    sentence = "Round {round} begins, and seat {seat} starts."

    round: int
    seat: tr.Seat


Dealt = tr.Dealt
"""A seat got its hand."""


@attrs.frozen
class TurnedUp(tr.Event):
    """The discard pile got its first card."""

    sentence = "A {card} starts the discard pile."

    card: LlamaCard


@attrs.frozen
class Played(tr.Played):
    """A seat played a card."""

    sentence = "Seat {seat} plays a {card}."

    card: LlamaCard


@attrs.frozen
class Drew(tr.Drew):
    """A seat drew a card."""

    sentence = ("Seat {seat} draws a {card}.", "Seat {seat} draws a card.")

    card: LlamaCard | None = tr.private()


@attrs.frozen
class Quit(tr.Event):
    """A seat left the round."""

    sentence = "Seat {seat} quits the round."

    seat: tr.Seat


@attrs.frozen
class WentOut(tr.Event):
    """A seat has nothing left to score."""

    sentence = "Seat {seat} has nothing left."

    seat: tr.Seat


@attrs.frozen
class Penalised(tr.Event):
    """A seat showed what it was left with, and took tokens for it. Below 0, it returned them."""

    sentence = "Seat {seat} is left with {cards}, and takes {points:point|points}."

    seat: tr.Seat
    cards: tr.Hand[LlamaCard]
    points: int


@attrs.frozen
class ReturnedToken(tr.Event):
    """A seat gave a token back."""

    sentence = "Seat {seat} returns a {token} token, worth {points}."

    seat: tr.Seat
    token: tr.Token
    points: int
