"""What can stop a simulation."""

from tabletop_rules.errors import TabletopError


class SimulationError(TabletopError):
    """A simulation could not finish: the rules raised, or a worker or the cluster was lost."""

    record: str | None = None
    """If one game caused it, its record up to the error, for ``Match.loads``."""


class BotError(SimulationError):
    """A bot raised, or chose an illegal move. :func:`reproduce` makes it do so again."""

    bot: str
    """The bot's name."""
    seat: int
    """Where it sat."""
