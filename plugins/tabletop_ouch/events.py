"""What can happen in Ouch! Every event is public."""

import attrs

import tabletop_rules as tr
from tabletop_ouch.cards import OuchCard
from tabletop_ouch.score import Score
from tabletop_ouch.words import counted, described, joined


@attrs.frozen
class LaidOut(tr.Event):
    """A slot got a card, whose back shows this colour and this many flowers."""

    slot: int
    colour: str
    shown: int

    def __str__(self) -> str:
        return f"The new cactus {self.slot} shows {counted(self.shown, f'{self.colour} flower')}."


@attrs.frozen
class Flipped(tr.Event):
    """A seat turned a card over by an edge. ``thorns`` are its thorny edges as it lay."""

    seat: tr.Seat
    slot: int
    edge: str
    card: OuchCard
    thorns: tuple[str, ...]

    def __str__(self) -> str:
        thorns = f"thorns at the {joined(self.thorns, 'and')}" if self.thorns else "no thorns"
        return f"Seat {self.seat} picks cactus {self.slot} by the {self.edge}. It has {thorns}."


@attrs.frozen
class Collected(tr.Event):
    """A seat missed the thorns, and keeps the card."""

    seat: tr.Seat
    card: OuchCard

    def __str__(self) -> str:
        return f"Safe! Seat {self.seat} gets {described(self.card)}."


@attrs.frozen
class Pricked(tr.Event):
    """A seat touched the thorns. The card went ``to`` a snake's owner, or to the box if null."""

    seat: tr.Seat
    card: OuchCard
    to: tr.Seat | None

    def __str__(self) -> str:
        place = "in the box" if self.to is None else f"for seat {self.to}'s snake"
        return f"Ouch! Seat {self.seat} drops {described(self.card)} {place}."


@attrs.frozen
class ExtraTurn(tr.Event):
    """A fennec lets a seat flip again. ``at_stake`` says whether a prick would cost the fennec."""

    seat: tr.Seat
    at_stake: bool

    def __str__(self) -> str:
        risk = " A prick would scare it away." if self.at_stake else ""
        return f"The fennec lets seat {self.seat} pick again, or stop.{risk}"


@attrs.frozen
class Stopped(tr.Event):
    """A seat turned down its extra turn."""

    sentence = "Seat {seat} stops."

    seat: tr.Seat


@attrs.frozen
class LostFennec(tr.Event):
    """A seat was pricked on an extra turn, and the fennec that gave it went to the box."""

    sentence = "The fennec runs away from seat {seat}, into the box."

    seat: tr.Seat
    card: OuchCard


@attrs.frozen
class SnakeWaits(tr.Event):
    """A seat's snake lies in wait for the next seat."""

    sentence = "The snake waits: if the next seat is pricked, seat {seat} gets that card."

    seat: tr.Seat


@attrs.frozen
class Discarded(tr.Event):
    """A poisoned seat put one of its cards in the box."""

    seat: tr.Seat
    card: OuchCard

    def __str__(self) -> str:
        return f"Seat {self.seat} gives up {described(self.card)} to the poison."


@attrs.frozen
class Scored(tr.Event):
    """The game has ended, and these are the parts of a seat's score."""

    seat: tr.Seat
    score: Score

    def __str__(self) -> str:
        return f"Seat {self.seat} scores {self.score}."
