"""A flat dict for each game, and the way back from one to its match."""

import json
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from tabletop_rules.engine.game import Game, R, check_game, description_of
from tabletop_rules.errors import IllegalAction, NotationError, SetupError
from tabletop_rules.records.match import Match
from tabletop_rules.rules.events import GameOver
from tabletop_rules.rules.groups import PASS
from tabletop_rules.simulation.measures import EVENTS, MOVES, OF_PLAY, Values, points, shares
from tabletop_rules.simulation.playing import Outcome, match_of
from tabletop_rules.simulation.titles import title

Row: TypeAlias = dict[str, Any]


def blank_row(games: Sequence[Game], measures: Iterable[str], events: bool) -> Row:
    """Every column that these games need. They are fixed before play, so that rows can stream."""
    seats = range(max([game.players for game in games]))
    by_seat = [f"{what}_{seat}" for what in ("bot", "score", "win") for seat in seats]
    facts = ["game", "seed", "finished", "length", "winners", *by_seat, "score"]
    return dict.fromkeys([*facts, *OF_PLAY, *measures]) | dict.fromkeys(counts(games, events), 0)


def counts(games: Sequence[Game], events: bool) -> list[str]:
    """The names of the counts of moves, and of events, that these games may have."""
    verbs, kinds = list[str](), list[str]()
    for described in map(description_of, games):
        verbs += [*described.moves.verbs, *[PASS.verb] * described.has_several]
        kinds += sorted({cls.kind for cls in described.events if events and cls is not GameOver})
    return [MOVES + verb for verb in verbs] + [EVENTS + kind for kind in kinds]


def row_of(blank: Row, number: int, outcome: Outcome, values: Values) -> Row:
    """One game's row."""
    row = blank | {name: _plain(value) for name, value in values.items() if name in blank}
    row |= {"game": number, "seed": outcome.seed, "finished": bool(outcome.state.over)}
    row["winners"] = " ".join(map(str, outcome.winners))
    for seat, (score, won) in enumerate(zip(points(outcome), shares(outcome), strict=True)):
        row[f"bot_{seat}"], row[f"score_{seat}"] = outcome.bots[seat].name, _plain(score)
        row[f"win_{seat}"] = float(won)
    moves = [f"{seat} {move}" for move, seat in outcome.moves]
    return row | {"actions": json.dumps(moves, ensure_ascii=False, separators=(",", ":"))}


def _plain(value: object) -> object:
    return float(value) if type(value) is Fraction else int(value) if type(value) is bool else value


def replay(game: Game[R], row: Mapping[str, Any]) -> Match[R]:
    """The game of a row, as a :class:`~tabletop_rules.Match`.

    It makes the row's own moves, so it needs no bot.

    Args:
        game: the game that was played.
        row: one of ``rows``, or the same from pandas or from a file that ``--csv`` wrote.

    Raises:
        SetupError: if this is no row, or one of another game.
    """
    check_game(game)
    try:
        words = [each.partition(" ") for each in json.loads(row["actions"])]
        seed, moves = str(row["seed"]), [(move, int(seat)) for seat, _, move in words]
        scores = [float(row[f"score_{seat}"]) for seat in range(game.players)]
        is_finished = str(row["finished"]).lower() == "true"
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise SetupError(
            f"expected one row, with its seed, finished, actions and {game.players} scores "
            f"({type(error).__name__}: {error})"
        ) from None
    try:
        match = match_of(game, seed, moves)
    except (IllegalAction, NotationError, SetupError) as error:
        raise SetupError(f"this row is not of {title(game)}: {error}") from None
    end = match.state
    if [*map(float, game.scores(end))] != scores or game.is_over(end) != is_finished:
        raise SetupError(f"this row is not of {title(game)}: its moves give another result")
    return match
