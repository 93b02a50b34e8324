"""One game between bots, and the faults that can stop it."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from random import Random
from typing import Any, NamedTuple

from tabletop_rules.engine.asking import declines, for_a_glance, only_glances, question, questions
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import (
    PluginError,
    SetupError,
    TabletopError,
    described,
    quote,
    wrong_type,
)
from tabletop_rules.records.match import Match
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.registry.offers import Bot, Choose
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.rules.sides import Sides
from tabletop_rules.rules.state import State
from tabletop_rules.rules.views import View
from tabletop_rules.simulation.titles import title


class SimulationError(TabletopError):
    """A simulation could not finish: the rules raised, or a worker or the cluster was lost."""

    record: str | None = None
    """If one game caused it, its record up to the error, for ``Match.loads``."""


class BotError(SimulationError):
    """A bot raised, or chose an illegal move. :func:`reproduce` makes it do so again."""

    bot: str
    """The bot's name."""
    seat: int
    """Where it sat."""


class Outcome(NamedTuple):
    """How a game went, to its end or to the move limit."""

    game: Game
    bots: Sequence[Bot]
    seed: str
    moves: list[tuple[Action, int]]
    """Each action, with its seat."""
    choices: list[int]
    """How many actions the seat had at each move. An open move is one."""
    standings: list[tuple[int, ...]]
    """The scores at the start, and after each move."""
    asked: list[tuple[View[Any], Action]]
    """With ``views``, each that a bot was shown, and its answer. That may decline to move."""
    events: list[Event]
    winners: tuple[int, ...]
    sides: Sides | None
    """``None`` in a game that has no teams."""
    state: State


def deal_seed(seed: str, number: int) -> str:
    """The seed of one game of a simulation."""
    return _hashed(f"deal:{number}:{seed}")


def play(
    game: Game, bots: Sequence[Bot], seed: str, limit: int, *, events: bool, views: bool = False
) -> Outcome:
    """Play one game, with a bot in each seat. It is quicker without keeping events and views."""
    generators = [generator(seed, seat) for seat in range(game.players)]
    moves: list[tuple[Action, int]] = []
    choices, standings, asked, move = [], [], [], None
    has_several = description_of(game).has_several
    is_sampled = not all(only_glances(bot.choose) for bot in bots)
    try:
        step = game.opening(seed) if events else None
        state, heard = (step.state, [*step.all_events]) if step else (game.start(seed), [])
        while (seat := game.to_move(state)) is not None and len(moves) < limit:
            seen = state if is_sampled else for_a_glance(state)
            shown = questions(game, seen, len(moves)) if has_several else (game.view(seen, seat),)
            for view in shown:
                seat = view.seat or 0
                answer = _answer(game, state, view, bots[seat], generators[seat])
                if views:
                    asked.append((view, answer))
                if not (has_several and declines(view, answer)):
                    break
            move = answer
            if events:
                step = game.step(state, move, seat=seat)
                state = step.state
                heard += step.all_events
            else:
                state = game.apply(state, move, seat=seat)
            moves.append((move, seat))
            choices.append(len(offered(view.legal_actions)))
            standings.append(view.scores)
            move = None
        standings.append(scores := game.scores(state))
        if len(scores) != game.players or not all(map(math.isfinite, scores)):
            raise PluginError(f"scores must give a number for each seat, not {quote(scores)}")
        if not set(winners := game.winners(state)) <= set(range(game.players)):
            raise PluginError(f"winners must give seats, not {quote(winners)}")
        sides = game.teams(state) if description_of(game).has_teams else None
    except BotError as fault:
        raise with_record(fault, game, seed, moves) from fault.__cause__
    except (Exception, SystemExit) as error:
        where = f"after {len(moves)} moves" if move is None else f"on the move '{move}'"
        raise rules_fault(error, where, game, seed, moves) from error
    return Outcome(game, bots, seed, moves, choices, standings, asked, heard, winners, sides, state)


def _answer(game: Game, state: State, view: View[Any], bot: Bot, random: Random) -> Action:
    """A bot's choice, if it is among the view's legal actions."""
    try:
        move = bot.choose(game, view, random)
    except (Exception, SystemExit) as error:
        raise _blamed(bot, view.seat or 0, f"raised {described(error)}") from error
    if type(move) is Action and move in view.legal_actions:
        return move
    if declines(view, move):
        return PASS
    if refusal := game.explain(state, move, seat=view.seat):
        raise _blamed(bot, view.seat or 0, f"moved illegally, {quote(move)}: {refusal}")
    return game.parse_action(str(move))


def reproduce(match: Match, bot: str | Choose, *, seat: int | None = None) -> Action:
    """Ask a bot for the next move of a simulated game, exactly as the simulation asked it.

    The bot is first asked for each earlier move of that seat, which brings its generator to the
    same state. What it raises is not caught, so a debugger stops in the bot, and what it
    returns is not checked.

    Args:
        match: the game, such as ``Match.loads(error.record)`` for a :class:`BotError`.
        bot: the bot that was to move, or its name.
        seat: its seat, which is needed where several seats are asked: ``error.seat``.
    """
    if not isinstance(match, Match):
        raise wrong_type("expected a Match, such as Match.loads(error.record)", match)
    if not isinstance(bot, str) and not callable(bot):
        raise wrong_type("a bot is a name, a Bot or a function", bot)
    game = match.game
    asked = [view.seat for view in questions(game, match.state, match.move_count)]
    if not asked:
        raise SetupError("this match is over, so no bot is to move")
    if seat not in asked and (seat is not None or asked[1:]):
        raise SetupError(f"the seats that are asked here are {asked}: give one of them as seat=")
    seat = (asked[0] or 0) if seat is None else seat
    choose = load_bot(bot, game) if isinstance(bot, str) else bot
    random, state = generator(match._seed, seat), match.at(0).state
    for number, move in enumerate(match._plays()):
        for view in questions(game, state, number):
            if view.seat == seat:
                choose(game, view, random)
            if view.seat == move.sender(game, state):
                break
        state = move.applied(game, state)
    return choose(game, question(game, state, seat), random)


def generator(seed: str, seat: int) -> Random:
    """What the bot in a seat is given for its chance, in the game with this seed."""
    # A Random gives away what it was seeded with, so that must not be the seed of the deal.
    return Random(int(_hashed(f"bot:{seat}:{seed}"), 16))


def _hashed(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()


def _blamed(bot: Bot, seat: int, deed: str) -> BotError:
    fault = BotError(f"the bot {bot.name!r} in seat {seat} {deed}")
    fault.bot, fault.seat = bot.name, seat
    return fault


def rules_fault(
    error: BaseException, where: str, game: Game, seed: str, moves: Sequence[tuple[Action, int]]
) -> SimulationError:
    """The error for rules that raised."""
    words = f"the rules of {title(game)} raised {described(error)} {where}, with the seed '{seed}'"
    return with_record(SimulationError(words), game, seed, moves)


def match_of(game: Game, seed: str, moves: Iterable[tuple[Action | str, int]]) -> Match:
    """A game that has been played, with its history."""
    match = Match.start(game, seed)
    for move, seat in moves:
        match = match.play(move, seat=seat)
    return match


def with_record(
    fault: SimulationError, game: Game, seed: str, moves: Sequence[tuple[Action, int]]
) -> SimulationError:
    """The fault, with the record of its game."""
    with suppress(Exception, SystemExit):  # rules that cannot replay must not hide the first fault
        fault.record = match_of(game, seed, moves).dumps()
    return fault
