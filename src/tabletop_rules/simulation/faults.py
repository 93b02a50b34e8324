"""What can stop a simulation."""

import importlib
import traceback
from types import ModuleType

from tabletop_rules.errors import SetupError, TabletopError


class SimulationError(TabletopError):
    """A simulation could not finish: the rules raised, or a worker or the cluster was lost."""

    record: str | None = None
    """If one game was at fault, its record up to the fault, for :meth:`Match.loads`."""


class BotError(SimulationError):
    """A bot raised, or chose an illegal move. :func:`reproduce` makes it do so again."""

    bot: str
    """The bot's name."""
    seat: int
    """Where it sat."""


def described(error: BaseException) -> str:
    """An exception in one line, with the place where it was raised."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    detail = f": {error}" if str(error) else ""
    return f"{type(error).__name__}{detail} (at {frame.filename}:{frame.lineno})"


def extra(module: str, name: str, purpose: str) -> ModuleType:
    """A module that one of the project's extras brings, or an error that says what to install."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise SetupError(
            f"{purpose} needs {module.partition('.')[0]}, which comes with the extra {name!r}: "
            f'run pip install ".[{name}]" in a clone of tabletop_rules ({error})'
        ) from error
