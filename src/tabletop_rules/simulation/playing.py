"""One game between bots."""

import math
from collections.abc import Sequence
from hashlib import blake2b
from random import Random
from typing import Any, NamedTuple

from tabletop_rules.engine.asking import declines, question, questions
from tabletop_rules.engine.game import Game, internals
from tabletop_rules.errors import PluginError, SetupError, described, quote
from tabletop_rules.records.match import Match
from tabletop_rules.registry.bot import Bot, Choose
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.sides import Sides
from tabletop_rules.rules.state import State
from tabletop_rules.rules.views import View
from tabletop_rules.simulation.faults import BotError, SimulationError


class Outcome(NamedTuple):
    """How a game ended, or how it stood at the move limit."""

    length: int
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    sides: Sides | None
    """``None`` in a game that has no teams."""
    finished: bool
    verbs: set[str]


def deal_seed(seed: str, number: int) -> str:
    """The seed of one game of a simulation."""
    return _hashed(f"deal:{number}:{seed}")


def play(game: Game, seated: Sequence[Bot], seed: str, move_limit: int) -> Outcome:
    """Play one game, with a bot in each seat."""
    generators = [_generator(seed, seat) for seat in range(game.players)]
    moves: list[tuple[Action, int]] = []
    move: Action | None = None
    has_several = internals(game).offers.has_several
    try:
        state = game.start(seed)
        while (seat := game.to_move(state)) is not None and len(moves) < move_limit:
            if has_several:
                seat, move = _first_answer(game, state, len(moves), seated, generators)
                state = game.apply(state, move, seat=seat)
            else:
                move = _answer(game, state, game.view(state, seat), seated[seat], generators[seat])
                state = game.apply(state, move)
            moves.append((move, seat))
            move = None
        return _outcome(game, state, moves)
    except BotError as fault:
        fault.record = _record(game, seed, moves)
        raise
    except (Exception, SystemExit) as error:
        where = f"after {len(moves)} moves" if move is None else f"on the move '{move}'"
        broken = SimulationError(
            f"the rules of {title(game)} raised {described(error)} {where}, with the seed '{seed}'"
        )
        broken.record = _record(game, seed, moves)
        raise broken from error


def _first_answer(
    game: Game, state: State, number: int, seated: Sequence[Bot], generators: Sequence[Random]
) -> tuple[int, Action]:
    """The first seat that does not decline to move, and its move."""
    for view in questions(game, state, number):
        seat = view.seat or 0
        move = _answer(game, state, view, seated[seat], generators[seat])
        if not declines(view, move):
            break
    return seat, move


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
    game = match.game
    asked = [view.seat for view in questions(game, match.state, match.move_count)]
    if not asked:
        raise SetupError("this match is over, so no bot is to move")
    if seat not in asked and (seat is not None or asked[1:]):
        raise SetupError(f"the seats that are asked here are {asked}: give one of them as seat=")
    seat = (asked[0] or 0) if seat is None else seat
    choose = load_bot(bot, game) if isinstance(bot, str) else bot
    random, state = _generator(match._seed, seat), match.at(0).state
    for number, move in enumerate(match._plays()):
        for view in questions(game, state, number):
            if view.seat == seat:
                choose(game, view, random)
            if view.seat == move.sender(game, state):
                break
        state = move.applied(game, state)
    return choose(game, question(game, state, seat), random)


def title(game: Game) -> str:
    """A game's name with its variants, and the options that are not as those leave them."""
    options = [f"{k}={quote(v)}" for k, v in internals(game).chosen_options.items()]
    return ", ".join([str(game), *options])


def _outcome(game: Game, state: State, moves: Sequence[tuple[Action, int]]) -> Outcome:
    scores, winners = game.scores(state), game.winners(state)
    if len(scores) != game.players or not all(map(math.isfinite, scores)):
        raise PluginError(f"scores must give a number for each seat, not {quote(scores)}")
    if not set(winners) <= set(range(game.players)):
        raise PluginError(f"winners must give seats, not {quote(winners)}")
    verbs = {move.verb for move, _ in moves}
    sides = game.teams(state) if internals(game).has_teams else None
    return Outcome(len(moves), scores, winners, sides, game.is_over(state), verbs)


def _generator(seed: str, seat: int) -> Random:
    # A Random gives away what it was seeded with, so that must not be the seed of the deal.
    return Random(int(_hashed(f"bot:{seat}:{seed}"), 16))


def _hashed(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()


def _blamed(bot: Bot, seat: int, deed: str) -> BotError:
    fault = BotError(f"the bot {bot.name!r} in seat {seat} {deed}")
    fault.bot, fault.seat = bot.name, seat
    return fault


def _record(game: Game, seed: str, moves: Sequence[tuple[Action, int]]) -> str | None:
    try:
        match = Match.start(game, seed)
        for move, seat in moves:
            match = match.play(move, seat=seat)
        return match.dumps()
    except (Exception, SystemExit):  # rules that cannot even replay must not hide the first fault
        return None
