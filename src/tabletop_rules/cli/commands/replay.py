"""``tabletop replay``."""

from itertools import pairwise
from typing import Annotated

import typer

from tabletop_rules.cli.arguments import Language, Plugins, imported, match_speaker, terminal
from tabletop_rules.records.match import Match
from tabletop_rules.text import SeatNumber, Text


def command(
    path: Annotated[str, typer.Argument(metavar="FILE", help="A saved game.")],
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="Tell only what this seat saw. By default, everything."),
    ] = None,
    plugins: Plugins = None,
    language: Language = None,
) -> None:
    """Tell a saved game move by move."""
    from tabletop_rules.cli.playing.narrator import Narrator, Referee, view_of

    match, console = Match.load(path, plugins=imported(plugins)), terminal()
    game, say = match.game, match_speaker(match, language)
    narrator = Narrator(console, match, say)
    listener = Referee() if seat is None else seat
    last_view = view_of(match, listener)
    positions = [match]
    while positions[-1].move_count:
        positions.append(positions[-1].undo())
    eyes = Text("with nothing hidden") if seat is None else Text("as seat {seat} saw it", seat=seat)
    title = say.text(
        "{game} for {count:seat|seats}, {eyes}", game=game, count=game.players, eyes=eyes
    )
    console.print(title, style="bold")
    narrator.tell(positions[-1], listener, None)
    for (before, after), action in zip(pairwise(reversed(positions)), match.actions, strict=True):
        mover = after._last_seat()
        # Another seat's notation may hold a secret, such as a bid. Its events say what was seen.
        notation = f": {action}" if seat in (None, mover) else ""
        heading = say.text("Move {number}, seat {seat}", number=after.move_count, seat=mover)
        console.print(heading + notation, style="bold")
        if not narrator.tell(after, listener, before):
            narrator.show(view_of(after, listener))
    if last_view.to_move is not None:
        narrator.show(last_view)
        if len(movers := list(map(SeatNumber, last_view.movers))) > 1:
            ending = say.text("The game is not over: seats {movers} are to move.", movers=movers)
        else:
            ending = say.text("The game is not over: seat {movers} is to move.", movers=movers)
        console.print(f"\n{ending}", style="bold")
