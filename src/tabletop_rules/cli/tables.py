"""The one look of the command's tables."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

_NARROWEST_FOLDED = 10
_PADDING = 3


def table(title: str, *headers: str) -> Table:
    """An empty table whose cells fold in a narrow terminal, so that no name is cut short."""
    return Table(
        *[Column(header, overflow="fold") for header in headers],
        title=title,
        title_justify="left",
        title_style="bold",
        box=box.SIMPLE_HEAD,
    )


def show(console: Console, listed: Table) -> None:
    """Print a table, wider than the terminal if the columns that may not fold need that."""
    widths = [
        max(len(str(cell)) for cell in (column.header, *column.cells))
        if column.no_wrap
        else _NARROWEST_FOLDED
        for column in listed.columns
    ]
    width = console.width
    console.width = max(width, sum(widths) + _PADDING * len(widths) + 1)
    console.print(listed)
    console.width = width
