"""Where an unseen card lies."""

from typing import Any

import attrs


@attrs.frozen
class Spot:
    """The position of one unseen card in a view, as :meth:`Rules.may_lie` gets it."""

    field: str
    """The name of the field, in the state or in a variant's piece."""
    seat: int | None
    """Whose entry it is in, or ``None`` if the field does not go by seat."""
    index: int
    """Its position in its pile or hand as the view shows that, from 0."""
    place: str | tuple[Any, ...]
    """That pile or hand, as :meth:`Rules.move_cards` names it."""
