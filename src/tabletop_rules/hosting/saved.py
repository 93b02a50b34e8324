"""A table as a store keeps it: one JSON object, with ``"format": 3`` and the fields of ``Saved``.

Any change of the fields takes the next number, and the earlier formats are still read. Its key in
the store is the SHA-256 of its invitation. Every hash is in hex.
"""

import json
from functools import cached_property
from hashlib import sha256
from itertools import zip_longest
from typing import Any, Final, Literal, NamedTuple, Self

import attrs
from attrs.validators import in_, instance_of

from tabletop_rules.errors import IllegalAction, RecordError, quote
from tabletop_rules.hosting import refusals
from tabletop_rules.records.record import Record
from tabletop_rules.records.takebacks import OBJECTIONS

FORMAT: Final = 3

_TEXT_OR_NULL: Final = instance_of((str, type(None)))
_as_json: Final = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False).encode


def digest(secret: str) -> str:
    """What is stored in place of an invitation or a token. They are random, so it needs no salt."""
    return sha256(secret.encode("utf-8", "surrogatepass")).hexdigest()


@attrs.frozen(slots=False)
class Seat:
    """A person, a bot, or neither. A person with a bot is away."""

    name: str | None = attrs.field(default=None, validator=_TEXT_OR_NULL)
    bot: str | None = attrs.field(default=None, validator=_TEXT_OR_NULL)
    token: str | None = attrs.field(default=None, validator=_TEXT_OR_NULL)
    """The hash of the person's token."""
    link: str | None = attrs.field(default=None, validator=_TEXT_OR_NULL)
    """The hash of a link that gives the seat a new token."""
    is_offered: bool = False
    """Whether the opener made that link for someone else."""
    is_opener: bool = False
    is_timed_out: bool = False
    is_ready: bool = False
    """For a rematch."""


FREE: Final = Seat()


class Entry(NamedTuple):
    """One thing that happened in a game."""

    kind: Literal["move", "bot", "back", "chosen"]
    """A move, one by a stand-in, a takeback, or the end of the moves that the opener chose."""
    seat: int | None = None
    what: Any = None
    """The action, or the number of moves that a takeback left."""
    digest: str | None = None


@attrs.frozen(slots=False)
class Request:
    """A takeback that needs consent."""

    id: int
    seat: int
    move_count: int
    """The number of moves that it would leave."""
    reason: str = attrs.field(validator=in_(OBJECTIONS))
    waiting: tuple[int, ...] = attrs.field(converter=tuple[int, ...])
    refused_by: int | None = None


@attrs.frozen(repr=False)
class Saved:
    """Only replaying the log shows whether the fields agree with it."""

    seats: tuple[Seat, ...]
    stand_in: str = attrs.field(validator=instance_of(str))
    """The name of the bot for free seats, and for people who are away."""
    clock: float | None = attrs.field(validator=instance_of((int, float, type(None))))
    """The seconds for a turn."""
    shift: int = attrs.field(default=0, validator=instance_of(int))
    """The number of seats by which everyone moves down at a rematch."""
    options: list[str] | None = None
    """The options that were not left at their defaults. Formats 1 and 2 did not say."""
    changed: float = attrs.field(default=0, validator=instance_of((int, float)))
    """The time of the last change, in seconds since 1970."""
    idle: float = attrs.field(default=0, validator=instance_of((int, float)))
    """The seconds since then in which people could have come back."""
    number: int = attrs.field(default=1, validator=instance_of(int))
    """1 for the first game, and one more for each rematch."""
    over: bool = attrs.field(default=False, validator=instance_of(bool))
    """Whether that game is over, so that a restart need not replay it."""
    record: str = attrs.field(default="", validator=instance_of(str))
    """That game as ``Match.dumps`` writes it. Until it is over, only its deal counts."""
    log: tuple[Entry, ...] = ()
    """All that has happened in it. Cursors count the moves that were taken back too."""
    previous: str | None = attrs.field(default=None, validator=_TEXT_OR_NULL)
    """The record of the game before it."""
    previous_log: tuple[Entry, ...] = ()
    request: Request | None = None

    def where(self, flag: str) -> tuple[int, ...]:
        """The seats that have this field set."""
        return tuple([at for at, seat in enumerate(self.seats) if getattr(seat, flag)])

    @cached_property
    def opener(self) -> int | None:
        """The seat of the first person who sat down, or of another if that one has left."""
        return next(iter(self.where("is_opener") or self.where("name")), None)

    @cached_property
    def has_started(self) -> bool:
        """Whether every seat has a person or a bot."""
        return all(seat.name or seat.bot for seat in self.seats)

    def reader(self, token: str) -> int | None:
        """The seat of one of this table's tokens, or ``None`` for its invitation."""
        if "." not in token:
            return None
        given = digest(token)
        for at, seat in enumerate(self.seats):
            if seat.token == given:
                return at
        raise IllegalAction(refusals.UNKNOWN_TOKEN)

    def dumps(self) -> str:
        """The text to store."""
        fields = {"format": FORMAT, **attrs.asdict(self, recurse=False)}
        return _as_json(fields)

    @classmethod
    def loads(cls, text: str) -> Self:
        """What a store holds. Raises :class:`RecordError` if it is no table of a known format."""
        try:
            fields = json.loads(text)
            if (number := fields.pop("format")) not in (1, 2, FORMAT):
                raise RecordError(
                    f"the table has format {quote(number)}, but this version of tabletop_rules "
                    f"reads format {FORMAT}: upgrade it"
                )
            if number < FORMAT:  # those had the latest moves beside the record, and no log
                latest = [("move", *move) for move in fields.pop("moves")]
                fields["log"] = [*log_of(fields["record"]), *latest]
                fields["previous_log"] = log_of(fields["previous"]) if fields["previous"] else ()
            for name in ("log", "previous_log"):
                fields[name] = tuple([Entry(*each) for each in fields[name]])
            fields["seats"] = tuple([Seat(**each) for each in fields["seats"]])
            fields["request"] = Request(**fields["request"]) if fields.get("request") else None
            if len(fields["seats"]) != Record.loads(fields["record"]).recipe.players:
                raise RecordError("the table and its record differ in the number of seats")
            return cls(**fields)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise RecordError("the store's text is not a table") from error


def log_of(text: str) -> tuple[Entry, ...]:
    """The moves of a record. A seat or a digest that it does not give is ``None``."""
    record = Record.loads(text)
    pairs = zip_longest(record.moves, record.digests[1:])
    return tuple([Entry("move", seat, action, happened) for (seat, action), happened in pairs])
