"""Dice."""

from collections.abc import Iterable

import attrs

from tabletop_rules.components.cards import check_word
from tabletop_rules.errors import SetupError, quote


def _names(faces: Iterable[str | int]) -> tuple[str, ...]:
    if isinstance(faces, set | frozenset) or not isinstance(faces, Iterable):
        raise SetupError(f"a die takes a list of faces, such as range(1, 7), not {quote(faces)}")
    names = tuple(faces.split() if isinstance(faces, str) else map(str, faces))
    if not names:
        raise SetupError("a die needs at least one face")
    for name in names:
        check_word("die's face", name)
    return names


@attrs.frozen
class Die:
    """A fair die. Its faces are names, and may repeat: ``Die(range(1, 7))``, ``Die("a a b")``."""

    faces: tuple[str, ...] = attrs.field(converter=_names)
