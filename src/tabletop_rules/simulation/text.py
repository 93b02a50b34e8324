"""How reports write their numbers and tables."""

from collections.abc import Sequence

from tabletop_rules.simulation.intervals import Interval


def span(interval: Interval | None, form: str) -> str:
    """An interval as ``1.0 to 2.0``, with each end in this format."""
    return "" if interval is None else f"{interval[0]:{form}} to {interval[1]:{form}}"


def counted(number: int, noun: str) -> str:
    """``1 game`` or ``2,000 games``."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table: the first column to the left, and the others to the right."""
    first, *widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "   ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in rows
    ]
