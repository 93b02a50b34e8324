"""Every sentence of hosting that a player may read. None holds a secret. The codes are stable."""

from typing import Final

from tabletop_rules.errors import Refusal

UNKNOWN_TOKEN: Final = Refusal("unknown-token", "this link is wrong, or its table is gone")
USED_LINK: Final = Refusal("used-link", "this link has been used or replaced: ask for another")
TOO_MANY_TABLES: Final = Refusal("too-many-tables", "there is no room for another table now")
BAD_CLOCK: Final = Refusal("bad-clock", "the time for a turn must be a number above zero")
EMPTY_NAME: Final = Refusal("empty-name", "a name needs a letter, a digit or a symbol")
BAD_NAME: Final = Refusal("bad-name", "a name cannot have control or invisible characters")
NAME_TAKEN: Final = Refusal("name-taken", "someone at this table has that name already")
TABLE_FULL: Final = Refusal("table-full", "all the seats are taken, but you can watch")
SEAT_NOT_FREE: Final = Refusal("seat-not-free", "that seat is not free")
NOBODY_THERE: Final = Refusal("nobody-there", "no person has that seat")
SPECTATOR: Final = Refusal("spectator", "only a player with a seat can do that")
NOT_OPENER: Final = Refusal("not-opener", "only whoever opened the table can do that")
SEAT_IN_USE: Final = Refusal("seat-in-use", "that seat is not lost: its player is still there")
NOTHING_TO_UNDO: Final = Refusal("nothing-to-undo", "there is no move to take back")
TOO_MANY_TAKEBACKS: Final = Refusal("nothing-to-undo", "this game has had too many takebacks")
ALREADY_ASKED: Final = Refusal("already-asked", "a takeback has been asked for already")
NOT_ASKED: Final = Refusal("stale", "that request is no longer open")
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
    "rules-failed", "that could not be done, because of a fault in the game's code"
)
RULES_HUNG: Final = Refusal(
    "rules-hung",
    "this table is closed, because the game's code did not finish: correct that and restart the "
    "server, and the table will be back as it was",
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
