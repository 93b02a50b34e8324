"""What all the figures share: their colours, their frame, and how they are saved and shown."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from tabletop_rules.errors import SetupError, listing

# Told apart with any kind of colour blindness. The first two are in grey too.
COLOURS: Final = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#111111")
CLEAR, FAINT, NOTE = "#111111", "#858585", "#555555"


class _Picture(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=90)
        return picture.getvalue()


def canvas(height: float, heading: str) -> Figure:
    """An empty figure with its heading."""
    figure = _Picture(figsize=(11, height), layout=ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.12))
    figure.suptitle(literal(heading), fontsize="x-large", fontweight="bold", wrap=True)
    return figure


def shape(panels: int, most_across: int) -> tuple[int, int]:
    """How many rows and columns to lay some panels out in, evenly."""
    rows = -(-panels // most_across)
    return rows, -(-panels // rows)


def panels(figure: Figure | SubFigure, labels: Sequence[str], most_across: int) -> list[Any]:
    """A panel with each of these titles."""
    grid = figure.add_gridspec(*shape(len(labels), most_across))
    made = [figure.add_subplot(grid[at]) for at in range(len(labels))]
    for axes, label in zip(made, labels, strict=True):
        axes.set_title(literal(label[:1].upper() + label[1:]), fontweight="bold")
        axes.spines[["top", "right"]].set_visible(False)
    return made


def literal(text: object) -> str:
    """Text that matplotlib will not read as mathematics."""
    return str(text).replace("$", r"\$")


def check_path(path: str | os.PathLike[str]) -> None:
    """Refuse a file that a figure could not be saved as."""
    file, kinds = Path(path), FigureCanvasBase.get_supported_filetypes()
    if file.suffix[1:].lower() not in kinds:
        endings = listing([f".{kind}" for kind in sorted(kinds)])
        raise SetupError(f"cannot save a plot as {str(file)!r}: end its name with {endings}")
    if not file.parent.is_dir():
        raise SetupError(f"cannot save a plot as {str(file)!r}: there is no such folder")


def saved(figure: Figure, path: str | os.PathLike[str] | None) -> Figure:
    """The figure, after saving it if there is a path."""
    if path is not None:
        check_path(path)
        try:
            figure.savefig(path, dpi=130)
        except (OSError, RuntimeError) as error:
            raise SetupError(f"cannot save a plot as {str(path)!r}: {error}") from error
    return figure
