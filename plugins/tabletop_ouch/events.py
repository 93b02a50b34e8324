"""What can happen in Ouch! Every event is public."""

import attrs

import tabletop_rules as tr
from tabletop_ouch.cacti import Score, score_parts
from tabletop_ouch.cards import OuchCard, described, flowers


@attrs.frozen
class LaidOut(tr.Event):
    """A slot got a card, whose back shows this colour and this many flowers."""

    slot: int
    colour: str
    shown: int

    @property
    def sentence(self) -> tr.Text:
        """What shows."""
        shown = flowers(self.shown, self.colour)
        return tr.Text("The new cactus {slot} shows {flowers}.", slot=self.slot, flowers=shown)


@attrs.frozen
class Flipped(tr.Event):
    """A seat turned a card over by an edge. ``thorns`` are its thorny edges as it lay."""

    seat: tr.Seat
    slot: int
    edge: str
    card: OuchCard
    thorns: tuple[str, ...]

    @property
    def sentence(self) -> tr.Text:
        """The edge, and where the thorns were."""
        thorns = tr.Text("It has thorns at the {edges:and}.", edges=self.thorns)
        return tr.Text(
            "Seat {seat} picks cactus {slot} by the {edge}. {thorns}",
            seat=self.seat,
            slot=self.slot,
            edge=self.edge,
            thorns=thorns if self.thorns else tr.Text("It has no thorns."),
        )


@attrs.frozen
class Collected(tr.Event):
    """A seat missed the thorns, and keeps the card."""

    seat: tr.Seat
    card: OuchCard

    @property
    def sentence(self) -> tr.Text:
        """What the seat gets."""
        return tr.Text("Safe! Seat {seat} gets {card}.", seat=self.seat, card=described(self.card))


@attrs.frozen
class Pricked(tr.Event):
    """A seat touched the thorns. The card went ``to`` a snake's owner, or to the box if null."""

    seat: tr.Seat
    card: OuchCard
    to: tr.Seat | None

    @property
    def sentence(self) -> tr.Text:
        """Where the card goes."""
        facts = {"seat": self.seat, "card": described(self.card), "to": self.to}
        if self.to is None:
            return tr.Text("Ouch! Seat {seat} drops {card} in the box.", **facts)
        return tr.Text("Ouch! Seat {seat} drops {card} for seat {to}'s snake.", **facts)


@attrs.frozen
class ExtraTurn(tr.Event):
    """A fennec lets a seat flip again. ``at_stake`` says whether a prick would cost the fennec."""

    seat: tr.Seat
    at_stake: bool

    @property
    def sentence(self) -> tr.Text:
        """The choice, and its risk."""
        text = tr.Text("The fennec lets seat {seat} pick again, or stop.", seat=self.seat)
        return text + " " + tr.Text("A prick would scare it away.") if self.at_stake else text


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

    @property
    def sentence(self) -> tr.Text:
        """What the seat loses."""
        return tr.Text(
            "Seat {seat} gives up {card} to the poison.", seat=self.seat, card=described(self.card)
        )


@attrs.frozen
class Scored(tr.Event):
    """The game has ended, and these are the parts of a seat's score."""

    seat: tr.Seat
    score: Score

    @property
    def sentence(self) -> tr.Text:
        """The parts that count."""
        return tr.Text("Seat {seat} scores {parts}.", seat=self.seat, parts=score_parts(self.score))
