"""Who may see a field: declared once, on the field."""

import enum
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, TypeAlias, TypeVar

import attrs

from tabletop_rules.errors import PluginError
from tabletop_rules.shapes.tree import Kind, shaped

if TYPE_CHECKING:
    from random import Random

T = TypeVar("T")

_NO_DEFAULT: Any = attrs.NOTHING

KEY: Final = "tabletop_rules.visibility"
EACH: Final = "tabletop_rules.each"

Resampler: TypeAlias = Callable[[Any, Any, "Random"], object]


@shaped(Kind.HIDDEN)
class Hidden(enum.Enum):
    """The type of :data:`HIDDEN`."""

    HIDDEN = "HIDDEN"

    def __repr__(self) -> str:
        return "HIDDEN"

    def __str__(self) -> str:
        return "?"


HIDDEN: Final = Hidden.HIDDEN
"""The placeholder in a view for a value that the seat may not know."""


class Shows(enum.Enum):
    """What is left of a pile for a seat that may not see its faces."""

    BACKS = enum.auto()
    TOP_BACK = enum.auto()
    TOP = enum.auto()
    COUNT = enum.auto()
    NOTHING = enum.auto()


@attrs.frozen
class Visibility:
    """One field's declaration. ``shows`` is ``None`` for a public field."""

    name: str
    shows: Shows | None = None
    sees: Callable[..., bool] | None = None
    per_seat: bool = False
    resample: Resampler | None = None

    def shows_faces(self, state: object, seat: int | None, owner: int | None) -> bool:
        """Whether a seat sees all of the field or, if it is by seat, all of the owner's entry."""
        if self.sees is None:
            return self.shows is None
        return self.sees(state, seat, owner) if self.per_seat else self.sees(state, seat)


def _field(default: T, each: object, visibility: Visibility) -> T:
    if each is not _NO_DEFAULT and default is not _NO_DEFAULT:
        raise PluginError(f"{visibility.name} takes a default or each=, and not both")
    first = {} if each is _NO_DEFAULT else {EACH: each}
    return attrs.field(default=default, kw_only=True, metadata={KEY: visibility, **first})


def is_owner(state: object, seat: int | None, owner: int) -> bool:
    """The test behind :func:`owner_only`."""
    return seat == owner


def public(default: T = _NO_DEFAULT, *, each: object = _NO_DEFAULT) -> T:
    """Declare a field that everyone sees, spectators too.

    Every declaration takes the field's first value, or as ``each`` that of each seat's entry.
    Piles and hands need neither, and start empty.
    """
    return _field(default, each, Visibility("public"))


def owner_only(
    default: T = _NO_DEFAULT, *, each: object = _NO_DEFAULT, resample: Resampler | None = None
) -> T:
    """Declare a tuple with an entry for each seat, which only that seat sees.

    The others see the backs of its cards. An entry that holds no cards is :data:`HIDDEN` to them,
    and needs ``resample(rules, state, random)``. That returns a fresh value for the whole field,
    from which a sample takes the entries that the view hides. Its ``state`` is the sample so far,
    with the cards already dealt.
    """
    return _field(default, each, Visibility("owner_only", Shows.BACKS, is_owner, True, resample))


def seen_by(
    sees: Callable[[Any, int | None], bool],
    default: T = _NO_DEFAULT,
    *,
    each: object = _NO_DEFAULT,
    resample: Resampler | None = None,
) -> T:
    """Declare a field that a seat sees while ``sees(state, seat)`` is true.

    ``seat`` is ``None`` for a spectator. The test may read only what that seat sees anyway.
    Otherwise it is like :func:`owner_only`.
    """
    return _field(default, each, Visibility("seen_by", Shows.BACKS, sees, False, resample))


def each_seen_by(
    sees: Callable[[Any, int | None, int], bool],
    default: T = _NO_DEFAULT,
    *,
    each: object = _NO_DEFAULT,
    resample: Resampler | None = None,
) -> T:
    """Like :func:`seen_by`, for each entry of a tuple: ``sees(state, seat, owner)``."""
    return _field(default, each, Visibility("each_seen_by", Shows.BACKS, sees, True, resample))


def backs_only(default: T = _NO_DEFAULT, *, each: object = _NO_DEFAULT) -> T:
    """Declare cards that lie face down, with every back showing."""
    return _field(default, each, Visibility("backs_only", Shows.BACKS))


def top_back_only(default: T = _NO_DEFAULT, *, each: object = _NO_DEFAULT) -> T:
    """Declare a face-down pile that shows its size and the back of its top card."""
    return _field(default, each, Visibility("top_back_only", Shows.TOP_BACK))


def top_only(default: T = _NO_DEFAULT, *, each: object = _NO_DEFAULT) -> T:
    """Declare a face-up pile that nobody may look through: it shows its size and its top card.

    A seat remembers the cards that it saw go in. Several cards from a secret hand arrive in random
    order, so that the top one tells nothing of the others.
    """
    return _field(default, each, Visibility("top_only", Shows.TOP))


def count_only(default: T = _NO_DEFAULT, *, each: object = _NO_DEFAULT) -> T:
    """Declare cards of which only the number is known."""
    return _field(default, each, Visibility("count_only", Shows.COUNT))


def nobody(
    default: T = _NO_DEFAULT, *, each: object = _NO_DEFAULT, resample: Resampler | None = None
) -> T:
    """Declare a field that is :data:`HIDDEN` in every view.

    One pile of a game may be declared so: a sample gives it the cards that are left over, and it
    stays hidden even from a seat that was shown its cards. Any other value needs ``resample``,
    as for :func:`owner_only`.
    """
    return _field(default, each, Visibility("nobody", Shows.NOTHING, resample=resample))
