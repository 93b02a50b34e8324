"""Decisions that several seats are asked at once."""

from collections.abc import Iterable
from itertools import compress
from operator import not_
from typing import Any, Final, Self

import attrs

from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.seats import put
from tabletop_rules.rules.visibility import HIDDEN, Hidden

PASS: Final = Action("pass")

Answer = Action | Hidden | None
"""What a seat has chosen, ``HIDDEN`` in another seat's view, or ``None`` while it has not."""


@attrs.frozen(init=False, repr=False)
class Group(Decision[Any, Any]):
    """What the two kinds have in common. Its ``seat`` is the first that has yet to answer."""

    decisions: tuple[Decision[Any, Any], ...]
    """A decision for each seat that is asked."""
    _answers: tuple[Answer, ...]

    def __init__(self, *decisions: Decision[Any, Any]) -> None:
        name, seats = type(self).__name__, []
        for decision in decisions:
            if not isinstance(decision, Decision) or isinstance(decision, Group):
                raise PluginError(
                    f"{name} takes a decision for each seat, as in {name}(*map(Pick, seats)), "
                    f"not {quote(decision)}"
                )
            if decision.seat in seats:
                raise PluginError(
                    f"a {name} has seat {decision.seat} twice: give each seat one decision, or "
                    f"schedule two of {name}, one after the other"
                )
            seats.append(decision.seat)
        self._fill(decisions, (None,) * len(decisions))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.decisions))})"

    @classmethod
    def actions(cls, rules: Any) -> Iterable[Action]:
        """None of its own: each of its decisions has those of its class."""
        return ()

    @property
    def _pairs(self) -> list[tuple[Decision[Any, Any], Answer]]:
        return list(zip(self.decisions, self._answers, strict=True))

    @property
    def _waiting(self) -> dict[int, Decision[Any, Any]]:
        """The decisions that have no answer yet, by seat."""
        return {each.seat: each for each in compress(self.decisions, map(not_, self._answers))}

    def _answer_of(self, seat: int | None) -> Answer:
        return next((answer for each, answer in self._pairs if each.seat == seat), None)

    def _answered(self, seat: int, answer: Answer) -> Self:
        at = [each.seat for each in self.decisions].index(seat)
        return self._with(self.decisions, put(self._answers, at, answer))

    @classmethod
    def _of(cls, pairs: Iterable[tuple[Decision[Any, Any], Answer]]) -> Self:
        return cls._with(*(tuple(zip(*pairs, strict=True)) or ((), ())))

    @classmethod
    def _with(cls, decisions: tuple[Decision[Any, Any], ...], answers: tuple[Answer, ...]) -> Self:
        return object.__new__(cls)._fill(decisions, answers)

    def _fill(self, decisions: tuple[Decision[Any, Any], ...], answers: tuple[Answer, ...]) -> Self:
        object.__setattr__(self, "decisions", decisions)
        object.__setattr__(self, "_answers", answers)
        object.__setattr__(
            self, "seat", decisions[answers.index(None)].seat if None in answers else 0
        )
        return self


class Together(Group):
    """Decisions that seats make at the same time. Schedule it, and list the class in ``decisions``.

    Each seat answers once, in any order, judged on the table as it was. Who has answered is public,
    and the answers are secret. When the last is in, they are applied in the order listed, and then
    what they have scheduled happens in that order too. A decision that offers nothing is left out.
    """

    __slots__ = ()

    def _seen_by(self, seat: int | None) -> Self:
        return self._of(
            (each, answer if answer is None or each.seat == seat else HIDDEN)
            for each, answer in self._pairs
        )


class Window(Group):
    """A chance for several seats to react. Schedule it, and list the class in ``decisions``.

    Each seat may answer its decision or ``pass``, in any order. The first answer that is not
    ``pass`` is applied, and closes the window. So does the last ``pass``. A seat whose decision
    offers nothing must still pass, so that the others cannot tell.
    """

    __slots__ = ()


GROUPS: Final = (Together, Window)


def members(entry: object) -> tuple[Decision[Any, Any], ...]:
    """The decisions of a group, and none for any other entry of the agenda."""
    return entry.decisions if isinstance(entry, Group) else ()
