"""A table as a store keeps it: one JSON object, in format 2.

``format``    2. Any change of these fields takes the next number, and the earlier are still read.
``seats``     for each seat, ``name``, ``bot`` and ``token``: each is text or null. ``token`` is the
              SHA-256 of the person's token, in hex. A person with a bot is away.
``stand_in``  the name of the bot for free seats, and for people who are away
``clock``     the seconds for a turn, or null
``changed``   the time of the last change, in seconds since 1970
``idle``      the seconds since then in which people could have come back
``number``    1 for the first game, and one more for each rematch
``over``      whether that game is over, so that a restart need not replay it
``record``    that game, as the text of ``Match.dumps``
``moves``     its moves since then, each as ``[seat, action, digest]``. None are left at its end.
``previous``  the record of the game before it, or null

Format 1 has no ``idle`` and no digests. A move that was made in it keeps ``null`` for one.

Its key in the store is the SHA-256 of its invitation, in hex.
"""

import json
from hashlib import sha256
from typing import Final, Self

import attrs
from attrs.validators import instance_of

from tabletop_rules.errors import IllegalAction, RecordError, quote
from tabletop_rules.hosting import refusals
from tabletop_rules.records.record import Record

FORMAT: Final = 2

_TEXT_OR_NULL: Final = instance_of((str, type(None)))


def digest(secret: str) -> str:
    """What is stored in place of an invitation or a token. They are random, so it needs no salt."""
    return sha256(secret.encode("utf-8", "surrogatepass")).hexdigest()


@attrs.frozen
class Seat:
    """One entry of ``seats``."""

    name: str | None = attrs.field(default=None, validator=_TEXT_OR_NULL)
    bot: str | None = attrs.field(default=None, validator=_TEXT_OR_NULL)
    token: str | None = attrs.field(default=None, validator=_TEXT_OR_NULL)


FREE: Final = Seat()


@attrs.frozen(repr=False)
class Saved:
    """The fields above. Only replaying the record shows whether they agree with it."""

    seats: tuple[Seat, ...]
    stand_in: str = attrs.field(validator=instance_of(str))
    clock: float | None = attrs.field(validator=instance_of((int, float, type(None))))
    changed: float = attrs.field(validator=instance_of((int, float)))
    idle: float = attrs.field(validator=instance_of((int, float)))
    number: int = attrs.field(validator=instance_of(int))
    over: bool = attrs.field(validator=instance_of(bool))
    record: str = attrs.field(validator=instance_of(str))
    moves: tuple[tuple[int, str, str | None], ...]
    previous: str | None = attrs.field(validator=_TEXT_OR_NULL)

    def reader(self, token: str) -> int | None:
        """The seat of one of this table's tokens, or ``None`` for its invitation."""
        if "." not in token:
            return None
        digests = [seat.token for seat in self.seats]
        if (given := digest(token)) not in digests:
            raise IllegalAction(refusals.UNKNOWN_TOKEN)
        return digests.index(given)

    def dumps(self) -> str:
        """The text to store."""
        fields = {"format": FORMAT, **attrs.asdict(self, recurse=False)}
        return json.dumps(fields, separators=(",", ":"), default=attrs.asdict)

    @classmethod
    def loads(cls, text: str) -> Self:
        """What a store holds. Raises :class:`RecordError` if it is no table of a known format."""
        try:
            fields = json.loads(text)
            if (number := fields.pop("format")) not in (1, FORMAT):
                raise RecordError(
                    f"the table has format {quote(number)}, but this version of tabletop_rules "
                    f"reads format {FORMAT}: upgrade it"
                )
            if number == 1:
                fields.update(idle=0, moves=[[*move, None] for move in fields["moves"]])
            fields["seats"] = tuple([Seat(**each) for each in fields["seats"]])
            fields["moves"] = tuple([(seat, move, did) for seat, move, did in fields["moves"]])
            if len(fields["seats"]) != Record.loads(fields["record"]).recipe.players:
                raise RecordError("the table and its record differ in the number of seats")
            return cls(**fields)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise RecordError("the store's text is not a table") from error
