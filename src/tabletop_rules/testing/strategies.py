"""Hypothesis strategies for any game: set-ups, and positions that legal play reaches.

Play is in many styles, so that late and rare positions come up. Hypothesis draws the first 200
moves, and examples shrink towards the fewest seats, the default options and few, plain moves.
A failing example is reported with the call of :func:`~tabletop_rules.testing.scripted` that
plays it again.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from random import Random
from typing import Any

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError
from tabletop_rules.extras import needs_extra
from tabletop_rules.records.match import Match
from tabletop_rules.registry.loading import Named
from tabletop_rules.rules.base import Rules
from tabletop_rules.testing.machine import MatchMachine
from tabletop_rules.testing.picks import SEEDS, after, after_run, games, note_moves, runs
from tabletop_rules.testing.play.novelty import traits
from tabletop_rules.testing.play.setups import setups_of, with_default
from tabletop_rules.testing.play.styles import Style

with needs_extra("testing"):
    from hypothesis import strategies as st

__all__ = ["MatchMachine", "finished_matches", "matches", "setups", "states"]

_KEPT = 7
_RUNS = runs(200)
# With fewer picks, Hypothesis is dropping moves, and random ones must not take their place.
_ENOUGH_PICKS = 190
_MOVES_IN_ONE_STYLE = 500
_MOST_MOVES = 20_000


def setups(
    name: str | type[Rules[Any]],
    *,
    variants: Iterable[Named] = (),
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    plugins: Iterable[object] = (),
) -> st.SearchStrategy[Game]:
    """The loaded games that :func:`~tabletop_rules.testing.check` plays for these arguments.

    Now and then an option is put back to its default, so that a failure can shed it.
    """
    played = setups_of(name, variants, players, options, plugins)
    plainer = cache(partial(with_default, usual=played[0]))

    @st.composite
    def drawn(draw: st.DrawFn) -> Game:
        game = draw(st.sampled_from(played))
        for option in game.options:
            game = game if draw(st.integers(0, _KEPT)) else plainer(game, option)
        return game

    return drawn()


def finished_matches(game: Game | st.SearchStrategy[Game]) -> st.SearchStrategy[Match]:
    """Whole games, played to the end. Give one game, or a strategy such as :func:`setups`."""
    return _finished_matches(games(game))


def matches(game: Game | st.SearchStrategy[Game]) -> st.SearchStrategy[Match]:
    """Matches stopped at any point, from before the first move to after the last."""
    return _matches(games(game))


def states(game: Game) -> st.SearchStrategy[Any]:
    """The states of :func:`matches`."""
    return matches(game).map(lambda match: match.state)


@st.composite
def _finished_matches(draw: st.DrawFn, games: st.SearchStrategy[Game]) -> Match:
    match, _ = _drawn(draw, games)
    if not match.state.over:
        # A race between the verbs gives a short ending, in any game.
        tastes = [{}, *[{verb: 1000.0} for verb in description_of(match.game).moves.verbs]]
        race = zip(*[_onwards(match, Random(0), verbs) for verbs in tastes], strict=False)
        match = next(each for level in race for each in level if each.state.over)
    note_moves(match)
    return match


@st.composite
def _matches(draw: st.DrawFn, games: st.SearchStrategy[Game]) -> Match:
    match, is_shrunk = _drawn(draw, games)
    numbers = _turning_points(match) if draw(st.booleans()) else range(match.move_count + 1)
    # An index stays valid when moves before it are dropped: past the end, it means the end.
    index = draw(st.sampled_from(range(_MOST_MOVES if is_shrunk else len(numbers))))
    if index < len(numbers):
        match = match.at(numbers[index])
    note_moves(match)
    return match


def _drawn(draw: st.DrawFn, games: st.SearchStrategy[Game]) -> tuple[Match, bool]:
    """A whole game, or only its drawn moves if these have been shrunk. Also, whether they have."""
    game, seed, run = draw(games), draw(SEEDS), draw(_RUNS)
    match = after_run(Match.start(game, seed), run)
    if len(run.picks) < _ENOUGH_PICKS:
        return match, True
    onwards = _onwards(match, Random(run.style), None)
    return next(each for each in onwards if each.state.over), False


def _onwards(match: Match, random: Random, verbs: Mapping[str, float] | None) -> Iterator[Match]:
    """This match and those after each random move, for a caller that stops at the end."""
    yield match
    for stretch in range(_MOST_MOVES // _MOVES_IN_ONE_STYLE):
        # A style may put the end off for ever, so uniform play takes over in between.
        style = Style(match.game, random, {} if stretch % 2 else verbs)
        for _ in range(_MOVES_IN_ONE_STYLE):
            match = after(match, style.choose(match.state))
            yield match
    raise PluginError(f"{match.game} is not over after {_MOST_MOVES:,} moves: run `tabletop check`")


def _turning_points(match: Match) -> list[int]:
    """The few positions at which the game first had some trait."""
    every = [match]
    while every[-1].move_count:
        every.append(every[-1].undo())
    firsts = {trait: each.move_count for each in every for trait in traits(each.game, each.state)}
    return sorted(set(firsts.values()))
