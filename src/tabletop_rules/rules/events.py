"""Events: what happened in a move, as each seat may know it."""

from collections.abc import Mapping
from typing import Any, ClassVar, Final, NamedTuple

import attrs

from tabletop_rules._speed.accelerator import remembered
from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Hand
from tabletop_rules.errors import PluginError
from tabletop_rules.rules import visibility
from tabletop_rules.rules.seats import PerSeat, Seat
from tabletop_rules.rules.sentences import Forms, sentence_of
from tabletop_rules.rules.settings import FixedDict
from tabletop_rules.shapes.values import kind_of, plain_fields, seats_marked
from tabletop_rules.text import Text, Verbatim

PRIVATE: Final = "tabletop_rules.private"
_last_said: tuple[object, Text | None] = None, None


def private(*to: str, all_but: str | None = None) -> Any:
    """Declare a field of an event that only some seats see. For the others it is ``None``.

    ``to`` names the fields that hold those seats, one or a tuple. It is ``"seat"`` if left out.
    Or ``all_but`` names the field with the only seats that do not see it. Spectators never do.
    """
    if to and all_but is not None:
        raise PluginError("private takes the seats that see a field, or all_but=, and not both")
    audience = _Audience(to or (all_but or "seat",), all_but is not None)
    return attrs.field(metadata={PRIVATE: audience})


class _Audience(NamedTuple):
    fields: tuple[str, ...]
    excluded: bool

    def has(self, seat: int | None, event: "Event") -> bool:
        if seat is None:
            return False
        return self.excluded != any(_among(seat, getattr(event, name)) for name in self.fields)


@attrs.frozen
class Event:
    """Something that happened. Subclass it with ``@attrs.frozen``, and give it a ``sentence``.

    A field is public unless it is declared :func:`private`.
    """

    kind: ClassVar[str]
    """Its name in JSON: the class's name, as in ``took-pot``, unless the class sets one."""
    sentence: ClassVar[Any] = ()
    """Its ``str``, as a template such as ``"Seat {seat} takes {points:point|points}."``.

    Give several as a tuple, and the first that names no field that is ``None`` is used. Where that
    is not enough, make it a property that gives a :class:`Text`.
    """

    def __init_subclass__(cls) -> None:
        if "kind" not in vars(cls):
            cls.kind = kind_of(cls)

    def __str__(self) -> str:
        return str(self._tabletop_text())

    def _tabletop_text(self) -> Text:
        global _last_said  # a rule's Text("{event}") asks for it, and then whoever says that
        event, text = _last_said
        if event is not self:
            _last_said = _, text = self, sentence_of(self)
        if text is not None:
            return text
        fields = {name: value for name, value in plain_fields(self).items() if value is not None}
        marked, known = seats_marked(self), list[str]()
        for name, value in fields.items():
            if name == "seat":
                known.append(Text("seat {seat}", seat=getattr(marked, name)))
            elif (seats := getattr(marked, name)) is not getattr(self, name) and not isinstance(
                value, dict
            ):
                known.append(Text("{name} {seats}", name=Verbatim(name), seats=seats))
            else:
                known.append(f"{name} {value}")
        kind = self.kind.replace("-", " ").capitalize()
        return Text("{kind}: {known:,}." if known else "{kind}.", kind=kind, known=known)

    def as_seen_by(self, seat: int | None) -> "Event | None":
        """This event as a seat may know it. Override it to return ``None`` and hide it all."""
        private = _private_fields(type(self))
        hidden = {alias: None for alias, audience in private if not audience.has(seat, self)}
        return attrs.evolve(self, **hidden) if hidden else self

    def to_json(self) -> dict[str, Any]:
        """Its ``kind``, its fields, and its sentence as ``text``, ready for ``json.dumps``."""
        return {"kind": self.kind, **plain_fields(self), "text": str(self)}


@remembered
def _private_fields(cls: Any) -> list[tuple[str, _Audience]]:
    for field in attrs.fields(cls):
        if getattr(field.metadata.get(visibility.KEY), "shows", None) is not None:
            raise PluginError(
                f"the field {field.name} of {cls.__module__}.{cls.__name__} is declared as a "
                "state's would be: in an event, use private()"
            )
    return [(f.alias, f.metadata[PRIVATE]) for f in attrs.fields(cls) if PRIVATE in f.metadata]


def _among(seat: int, seats: object) -> bool:
    return seat in seats if isinstance(seats, tuple | frozenset) else seat == seats


@attrs.frozen
class RoundScored(Event):
    """A round has been scored. Any game may emit it, and front ends then show the scores."""

    sentence = "Scores after round {round}: {scores:,}."

    round: int
    scores: PerSeat[int]


@attrs.frozen
class GameOver(Event):
    """The last event of every game. The engine emits it."""

    scores: PerSeat[int]
    winners: tuple[Seat, ...]

    @property
    def sentence(self) -> Text:
        """Who has won."""
        if len(self.winners) > 1:
            return Text("The game is over: seats {winners} share the win.", winners=self.winners)
        if self.winners:
            return Text("The game is over: seat {winner} wins.", winner=self.winners[0])
        return Text("The game is over: nobody wins.")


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
    """Cards were shown: to everyone, or only to the seats in ``to``."""

    sentence: ClassVar[Forms] = (
        "Shown only to seat {to}: {cards}.",
        "Cards are shown only to seat {to}.",
        "Seat {seat} reveals {cards}.",
        "Shown to everyone: {cards}.",
    )

    seat: Seat | None
    """Whose they are, if anyone's."""
    cards: Hand[Any] | None
    to: tuple[Seat, ...] | None = attrs.field(default=None, kw_only=True)

    def as_seen_by(self, seat: int | None) -> Event | None:
        """Without the cards, for a seat that was not shown them."""
        told = self if self.to is None or seat in self.to else attrs.evolve(self, cards=None)
        return Event.as_seen_by(told, seat)


class Facts(FixedDict):
    """The values of a template, by name."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


@attrs.frozen
class Said(Event):
    """A public event with no class of its own, from :meth:`State.say`."""

    template: str
    facts: Mapping[str, Any] = attrs.field(converter=Facts)

    @property
    def sentence(self) -> Text:
        """The template with its facts."""
        return Text(self.template, **self.facts)


STOCK_EVENTS: Final = (Dealt, Drew, Played, Discarded, Revealed, Said)
"""The events that most card games have. A game or a variant may emit them without listing them."""
