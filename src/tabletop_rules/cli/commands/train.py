"""``tabletop train``."""

import os
import shlex
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from statistics import fmean
from typing import Annotated, Any, Final

import typer

from tabletop_rules.cli import arguments as shared
from tabletop_rules.components.chance import seed_text
from tabletop_rules.description.whole import fixed_teams
from tabletop_rules.engine.asking import only_glances
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import SetupError, listing
from tabletop_rules.registry.discovery import catalog, usual_bot, usual_players
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.sides import wins
from tabletop_rules.rules.views import View

_MOST_DEALS: Final = 500
_MOVE_LIMIT: Final = 2000
_ROW: Final = "{:<20}{:>6}{:>7}{:>12}{:>8}   {:<18}{}"


class _TimeIsUp(BaseException):
    """It is no fault of the bot that raises it, so nothing may report it as one."""


def command(
    name: shared.GameName,
    out: Annotated[str, typer.Option(metavar="FILE", help="Where to save the policy.")],
    players: Annotated[
        int | None, typer.Option(metavar="N", help="The number of seats. By default the fewest.")
    ] = None,
    variants: shared.Variants = None,
    options: shared.Options = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="The CPU time to train for. By default 120.")
    ] = None,
    decisions: Annotated[
        int | None,
        typer.Option(metavar="N", help="A budget in choices. One seed then gives one policy."),
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="By default one is drawn.")] = None,
    match_seconds: Annotated[
        float, typer.Option(metavar="N", min=0, help="The time for each closing match. 0 is none.")
    ] = 30,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let --out replace a file that exists.")
    ] = False,
    plugins: shared.Plugins = None,
) -> None:
    """Train a bot by self-play, and see how it fares against the others."""
    modules, seed = shared.imported(plugins), seed_text(seed)
    from tabletop_rules.learning import train
    from tabletop_rules.simulation.titles import counted, shown_seed, title

    shared.note_unused(name, variants, modules)
    players = usual_players(name, 2, modules) if players is None else players
    game = shared.load_game(name, players, variants, options, modules)
    _check_out(out, overwrite)
    print(f"{title(game)}, {counted(players, 'seat')}, seed {shown_seed(seed)}", flush=True)
    with _progress() as progress:
        policy = train(game, seconds=seconds, decisions=decisions, seed=seed, progress=progress)
    policy.save(out)
    print(f"Learnt from {policy.decisions:,} decisions. Seat it as {shlex.quote(f'trained:{out}')}")
    if not match_seconds:
        return
    names = dict.fromkeys(["random", usual_bot(catalog(plugins=modules), game.name), "ismcts"])
    print("\n" + _ROW.format("Against", "games", "wins", "their wins", "edge", "95% interval", ""))
    signs = {n: _match(game, policy, n, load_bot(n, game), seed, match_seconds) for n in names}
    late = policy.halfway and _match(
        game, policy, "itself at half-time", policy.halfway, seed, match_seconds
    )
    print("\nWins are for each seat. The edge is its mean payoff less theirs.")
    if 0 in signs.values():
        print("To tell more, play more games with --match-seconds or tabletop simulate.")
    if stronger := [name for name, sign in signs.items() if sign < 0]:
        print(f"It loses to {listing(stronger, 'and')}.")
    if signs["random"] == 0:
        print("It has not shown that it plays better than at random.")
    if late and late > 0:
        print("It was still improving, so a larger budget should give a stronger bot.")


def _check_out(path: str, overwrite: bool) -> None:
    """Find out now, and not when the training is done."""
    if os.path.lexists(path) and not overwrite:
        raise SetupError(f"{path} exists: choose another name, or add --overwrite")
    try:
        tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path))).close()
    except OSError as error:
        raise SetupError(f"cannot save to {path}: {error.strerror}") from error
    if not path or (
        os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK))
    ):
        raise SetupError(f"cannot save to {path!r}: it is no file that can be written")


@contextmanager
def _progress() -> Iterator[Callable[[float], object]]:
    if not sys.stderr.isatty():
        told = {0}

        def tell(share: float) -> None:
            if (tenths := int(share * 10)) not in told:
                told.add(tenths)
                print(f"Training: {tenths}0%", file=sys.stderr, flush=True)

        yield tell
        return
    from rich.progress import Progress

    with Progress(console=shared.terminal(stderr=True), transient=True) as bar:
        task = bar.add_task("Training", total=1)
        yield lambda share: bar.update(task, completed=share)


def _match(game: Game, policy: Bot, name: str, rival: Bot, seed: str, seconds: float) -> int:
    """Print a row, and return 1 if the policy is better beyond noise, -1 if worse, or else 0.

    On each deal it plays each side in turn. Where all are one side, each bot plays the deal alone.
    """
    from tabletop_rules.simulation.intervals import Moments, of_mean
    from tabletop_rules.simulation.playing import deal_seed, play

    seats = tuple(range(game.players))
    sides: Sequence[tuple[int, ...]] = fixed_teams(game.rules) or [(seat,) for seat in seats]
    sides = sides if game.teams(game.start(0))[1:] else [seats, ()]
    edges, won = list[float](), dict[bool, list[float]]({True: [], False: []})
    until, unfinished = time.process_time() + seconds, 0

    def in_time(game: Game, view: View[Any], random: Random) -> Action:
        if time.process_time() > until:
            raise _TimeIsUp
        return rival(game, view, random)

    if only_glances(rival.choose):  # or every view would follow the unseen cards for nobody
        vars(in_time)["_only_glances"] = True
    timed = Bot(rival.name, in_time)
    while len(edges) < _MOST_DEALS:
        paid: dict[bool, list[float]] = {True: [], False: []}
        seatings = [[policy if seat in side else timed for seat in seats] for side in sides]
        try:
            deal = deal_seed(seed, len(edges))
            ends = [play(game, bots, deal, _MOVE_LIMIT, events=False).state for bots in seatings]
        except _TimeIsUp:
            break
        for side, state in zip(sides, ends, strict=True):
            unfinished += not game.is_over(state)
            shared_by = wins(game.teams(state), game.winners(state))
            for seat, payoff, share in zip(seats, game.payoffs(state), shared_by, strict=True):
                paid[seat in side].append(payoff)
                won[seat in side].append(share and 1 / share)
        edges.append(fmean(paid[True]) - fmean(paid[False]))
    if not edges:
        print(_ROW.format(name, 0, *[""] * 4, "too slow for a deal"), flush=True)
        return 0
    low, high = interval = of_mean(Moments.of(edges)).interval or (0, 0)
    if not any(interval) and len(edges) > 5 and edges[0]:  # the same result in every deal
        low = high = edges[0]
    sign, rates = (low > 0) - (high < 0), [f"{fmean(won[own]):.0%}" for own in (True, False)]
    verdict = ("cannot tell", "better", "worse")[sign]
    verdict += f", {unfinished} unfinished" if unfinished else ""
    span = f"{low:+.2f} to {high:+.2f}" if any(interval) else ""
    games = len(edges) * len(sides)
    print(_ROW.format(name, games, *rates, f"{fmean(edges):+.2f}", span, verdict), flush=True)
    return sign
