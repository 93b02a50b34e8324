"""The one look of the command's tables."""

from rich import box
from rich.table import Column, Table


def table(title: str, *headers: str) -> Table:
    """An empty table whose cells fold in a narrow terminal, so that no name is cut short."""
    return Table(
        *[Column(header, overflow="fold") for header in headers],
        title=title,
        title_justify="left",
        title_style="bold",
        box=box.SIMPLE_HEAD,
    )
