"""Every sentence of hosting that a player may read. None holds a secret. The codes are stable."""

from typing import Final

from tabletop_rules.errors import Refusal

UNKNOWN_TOKEN: Final = Refusal("unknown-token", "this link is wrong, or its table has expired")
TOO_MANY_TABLES: Final = Refusal("too-many-tables", "there is no room for another table now")
BAD_CLOCK: Final = Refusal("bad-clock", "the time for a turn must be a number above zero")
EMPTY_NAME: Final = Refusal("empty-name", "a name needs a letter, a digit or a symbol")
BAD_NAME: Final = Refusal("bad-name", "a name cannot have control or invisible characters")
NAME_TAKEN: Final = Refusal("name-taken", "someone at this table has that name already")
TABLE_FULL: Final = Refusal("table-full", "all the seats are taken, but you can watch")
SEAT_NOT_FREE: Final = Refusal("seat-not-free", "that seat is not free")
NOBODY_THERE: Final = Refusal("nobody-there", "no person has that seat")
SPECTATOR: Final = Refusal("spectator", "only a player with a seat can do that")
NOT_STARTED: Final = Refusal("not-started", "play starts when all the seats are taken")
NOT_OVER: Final = Refusal("not-over", "the game is not over yet")
STALE: Final = Refusal("stale", "that move was for another position, or has been made already")
BAD_CURSOR: Final = Refusal("bad-cursor", "this table has not reached that point: load it again")
CLOSED: Final = Refusal("closed", "the server is stopping")
STORE_FAILED: Final = Refusal("store-failed", "the server cannot read or save this table just now")
UNREADABLE: Final = Refusal(
    "unreadable-table", "this table no longer opens: it is damaged, or a later version stored it"
)
RULES_EDITED: Final = Refusal(
    "unreadable-table",
    "this table no longer opens, because its rules have been edited or removed since it was "
    "played: undo that and restart the server, and the table will be back as it was",
)
RULES_FAILED: Final = Refusal(
    "rules-failed", "a move could not be made, because of a fault in the game's code"
)
BOT_FAILED: Final = Refusal(
    "bot-failed", "a bot has failed or is too slow, so its moves are now chosen at random"
)


def long_name(most: int) -> Refusal:
    """For a name past the limit."""
    return Refusal("long-name", "a name may have up to {most:character|characters}", most=most)


def bot_budget(iterations: int, seconds: float) -> Refusal:
    """For a search that is given too much."""
    return Refusal(
        "bot-budget",
        "a bot may search for up to {iterations:iteration|iterations} or {seconds:second|seconds}",
        iterations=iterations,
        seconds=seconds,
    )
