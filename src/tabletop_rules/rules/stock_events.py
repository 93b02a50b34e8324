"""The events that most card games have. Any game or variant may emit them without listing them."""

from typing import Any, ClassVar, Final

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Hand
from tabletop_rules.rules.events import Event, private
from tabletop_rules.rules.seats import Seat
from tabletop_rules.rules.sentences import Forms


@attrs.frozen
class Dealt(Event):
    """A seat got its hand. The others learn only how many cards that is."""

    sentence: ClassVar[Forms] = (
        "Seat {seat} is dealt {cards}.",
        "Seat {seat} is dealt {count:card|cards}.",
    )

    seat: Seat
    count: int
    cards: Hand[Any] | None = private()


@attrs.frozen
class Drew(Event):
    """A seat drew a card, which the others do not see."""

    sentence: ClassVar[Forms] = ("Seat {seat} draws {card}.", "Seat {seat} draws a card.")

    seat: Seat
    card: Card | None = private()


@attrs.frozen
class Played(Event):
    """A seat played a card, face up."""

    sentence: ClassVar[Forms] = "Seat {seat} plays {card}."

    seat: Seat
    card: Card


@attrs.frozen
class Discarded(Event):
    """A seat discarded a card, face up."""

    sentence: ClassVar[Forms] = "Seat {seat} discards {card}."

    seat: Seat
    card: Card


@attrs.frozen
class Revealed(Event):
    """A seat showed cards to everyone."""

    sentence: ClassVar[Forms] = "Seat {seat} reveals {cards}."

    seat: Seat
    cards: Hand[Any]


STOCK_EVENTS: Final = (Dealt, Drew, Played, Discarded, Revealed)
