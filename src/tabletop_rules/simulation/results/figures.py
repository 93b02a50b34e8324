"""What all the figures share. Importing this does not need matplotlib: drawing does."""

import io
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from tabletop_rules.errors import SetupError, listing
from tabletop_rules.extras import needs_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure, SubFigure


# Told apart with any kind of colour blindness. The first two are in grey too.
COLOURS: Final = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#111111")
CLEAR, FAINT, NOTE = "#111111", "#858585", "#555555"


def canvas(height: float, heading: str) -> "Figure":
    """An empty figure with its heading."""
    with needs_extra("plot"):
        from matplotlib.figure import Figure
        from matplotlib.layout_engine import ConstrainedLayoutEngine

    figure = Figure(figsize=(11, height), layout=ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.12))
    figure.suptitle(literal(heading), fontsize="x-large", fontweight="bold", wrap=True)
    # So a notebook shows it even if pyplot was never imported.
    vars(figure)["_repr_png_"] = partial(png, figure)
    return figure


def png(figure: "Figure") -> bytes:
    """The picture for a notebook."""
    figure.savefig(picture := io.BytesIO(), format="png", dpi=90)
    return picture.getvalue()


def shape(panels: int, most_across: int) -> tuple[int, int]:
    """How many rows and columns to lay some panels out in, evenly."""
    rows = -(-panels // most_across)
    return rows, -(-panels // rows)


def panels(figure: "Figure | SubFigure", labels: Sequence[str], most_across: int) -> list[Any]:
    """A panel with each of these titles."""
    grid = figure.add_gridspec(*shape(len(labels), most_across))
    made = [figure.add_subplot(grid[at]) for at in range(len(labels))]
    for axes, label in zip(made, labels, strict=True):
        axes.set_title(literal(label[:1].upper() + label[1:]), fontweight="bold")
        axes.spines[["top", "right"]].set_visible(False)
    return made


def as_percent(axis: Any, decimals: int | None = None) -> None:
    """Label an axis of fractions in per cent."""
    from matplotlib.ticker import PercentFormatter

    axis.set_major_formatter(PercentFormatter(1, decimals))


def literal(text: object) -> str:
    """Text that matplotlib will not read as mathematics."""
    return str(text).replace("$", r"\$")


def check_path(path: str | os.PathLike[str]) -> None:
    """Refuse a file that a figure could not be saved as, or say that the extra is missing."""
    file, kinds = Path(path), canvas(1, "").canvas.get_supported_filetypes()
    if file.suffix[1:].lower() not in kinds:
        endings = listing([f".{kind}" for kind in sorted(kinds)])
        raise SetupError(f"cannot save a plot as {str(file)!r}: end its name with {endings}")
    if not file.parent.is_dir():
        raise SetupError(f"cannot save a plot as {str(file)!r}: there is no such folder")


def save(figure: "Figure", path: str | os.PathLike[str]) -> None:
    """Write a figure to a file, in the format that its name ends with."""
    check_path(path)
    try:
        figure.savefig(path, dpi=130)
    except (OSError, RuntimeError) as error:
        raise SetupError(f"cannot save a plot as {str(path)!r}: {error}") from error
