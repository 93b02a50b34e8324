"""How the suite says that something is wrong."""

from typing import NamedTuple

from tabletop_rules.errors import TabletopError


class ConformanceError(TabletopError, AssertionError):
    """A game breaks a property that every game must have.

    If a rule raised an exception, that is the ``__cause__``, with its traceback.
    """

    check: str
    """The name of the check that failed, such as ``"secrets"``, or of the note."""
    problem: str
    """What went wrong, and how to fix it."""
    moves: tuple[str, ...]
    """The moves that lead to it."""
    reproduction: str
    """The source of a test that fails in the same way."""

    def __init__(
        self, message: str, check: str, problem: str, moves: tuple[str, ...], reproduction: str
    ) -> None:
        super().__init__(message, check, problem, moves, reproduction)
        self.check, self.problem = check, problem
        self.moves, self.reproduction = moves, reproduction

    def __str__(self) -> str:
        return str(self.args[0])


class Broken(Exception):
    """Raised by a check, with a sentence that says what is wrong."""

    def __init__(self, problem: str, *, check: str | None = None) -> None:
        """``check`` names the promise that is broken, if the check has come upon another's."""
        super().__init__(problem)
        self.check = check


class Note(NamedTuple):
    """Yielded by a check, for what may be a fault or may be meant."""

    name: str
    """Its kind, and after a colon the field or the event that it is about."""
    text: str


def raised(error: BaseException) -> str:
    """An exception, in a sentence."""
    return f"it raised {type(error).__name__}: {error}"
