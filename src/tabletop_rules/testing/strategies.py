"""Hypothesis strategies for any game: set-ups, and positions that legal play reaches.

Play is random in many styles, so that late and rare positions come up. Examples shrink towards
the fewest seats, the default options and the start of the game.
"""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import PluginError, SetupError
from tabletop_rules.extras import needs_extra
from tabletop_rules.records.match import Match
from tabletop_rules.registry.loading import Named
from tabletop_rules.rules.base import Rules
from tabletop_rules.testing.play.novelty import traits
from tabletop_rules.testing.play.setups import setups_of
from tabletop_rules.testing.play.styles import Style

with needs_extra("testing"):
    from hypothesis import strategies as st

__all__ = ["finished_matches", "matches", "setups", "states"]

_SEEDS = st.integers(0, 2**32)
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
    """The loaded games that :func:`~tabletop_rules.testing.check` plays for these arguments."""
    return st.sampled_from(setups_of(name, variants, players, options, plugins))


def finished_matches(game: Game | st.SearchStrategy[Game]) -> st.SearchStrategy[Match]:
    """Whole games, played to the end. Give one game, or a strategy such as :func:`setups`."""
    if not isinstance(game, Game | st.SearchStrategy):
        raise SetupError("expected a game from tabletop_rules.load, or a strategy such as setups")
    return st.builds(_played, st.just(game) if isinstance(game, Game) else game, _SEEDS)


def matches(game: Game | st.SearchStrategy[Game]) -> st.SearchStrategy[Match]:
    """Matches stopped at any point, from before the first move to after the last."""
    return finished_matches(game).flatmap(_positions)


def states(game: Game) -> st.SearchStrategy[Any]:
    """The states of :func:`matches`."""
    return matches(game).map(lambda match: match.state)


def _positions(finished: Match) -> st.SearchStrategy[Match]:
    """Any position, or as often one of the few at which the game first had some trait."""
    every = [finished]
    while every[-1].move_count:
        every.append(every[-1].undo())
    firsts = {trait: match for match in every for trait in traits(match.game, match.state)}
    turning_points = sorted({match.move_count for match in firsts.values()})
    numbers = st.sampled_from(range(len(every))) | st.sampled_from(turning_points)
    return numbers.map(lambda number: every[-1 - number])


def _played(game: Game, seed: int) -> Match:
    match, random = Match.start(game, seed), Random(seed)
    for stretch in range(_MOST_MOVES // _MOVES_IN_ONE_STYLE):
        # A style may put the end off for ever, so uniform play takes over in between.
        style = Style(game, random, {} if stretch % 2 else None)
        for _ in range(_MOVES_IN_ONE_STYLE):
            if match.state.over:
                return match
            play = style.choose(match.state)
            match = match.play(play.action, seat=play.by)
    raise PluginError(f"{game} is not over after {_MOST_MOVES:,} moves: run `tabletop check`")
