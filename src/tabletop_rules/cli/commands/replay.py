"""``tabletop replay``."""

from itertools import pairwise
from typing import Annotated

import typer

from tabletop_rules.cli.arguments import Plugins, imported, terminal
from tabletop_rules.cli.playing.story import Narrator, Referee, view_of
from tabletop_rules.engine.judging import to_move_in_words
from tabletop_rules.records.match import Match


def command(
    path: Annotated[str, typer.Argument(metavar="FILE", help="A saved game.")],
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="Tell only what this seat saw. By default, everything."),
    ] = None,
    plugins: Plugins = None,
) -> None:
    """Tell a saved game move by move."""
    match, console = Match.load(path, plugins=imported(plugins)), terminal()
    game, narrator = match.game, Narrator(console, match)
    listener = Referee() if seat is None else seat
    last_view = view_of(match, listener)
    positions = [match]
    while positions[-1].move_count:
        positions.append(positions[-1].undo())
    eyes = "with nothing hidden" if seat is None else f"as seat {seat} saw it"
    console.print(f"{game} for {game.players} seats, {eyes}", style="bold")
    narrator.tell(positions[-1], listener, None)
    for (before, after), action in zip(pairwise(reversed(positions)), match.actions, strict=True):
        mover = after._last_seat()
        # Another seat's notation may hold a secret, such as a bid. Its events say what was seen.
        notation = f": {action}" if seat in (None, mover) else ""
        console.print(f"Move {after.move_count}, seat {mover}{notation}", style="bold")
        if not narrator.tell(after, listener, before):
            narrator.show(view_of(after, listener))
    if last_view.to_move is not None:
        narrator.show(last_view)
        console.print(
            f"\nThe game is not over: {to_move_in_words(last_view.movers)}.", style="bold"
        )
