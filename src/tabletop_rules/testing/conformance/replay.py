"""One seed and one list of moves give one game, and all its chance comes from that seed."""

import pickle
import random
from collections.abc import Iterator
from functools import lru_cache

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError
from tabletop_rules.records.draws import Draw, NotingChance
from tabletop_rules.records.match import Match
from tabletop_rules.testing.conformance.deals import gaps_of
from tabletop_rules.testing.conformance.moves import Broken, Move, Note
from tabletop_rules.testing.conformance.twins import replayed
from tabletop_rules.testing.conformance.values import fresh_hash

_REPEATS = 30
_FIX = (
    "take chance from state.chance, and keep all else that changes in the state. Do not read "
    "a module's variable or the clock"
)
_OTHER_SEEDS = 5
_FEWEST_KINDS = 4


def is_portable(game: Game) -> bool:
    """Whether its plugins have import paths. Those defined in a function cannot be pickled."""
    return _can_be_pickled(game, id(game))  # equal games may have their plugins from other places


@lru_cache(maxsize=32)
def _can_be_pickled(game: Game, identity: int) -> bool:
    """Finding a variant's import path may take a look through every module."""
    try:
        pickle.dumps(game)
    except PluginError:
        return False
    return True


def same_again(move: Move) -> None:
    """The move leaves the global generator alone, and gives one state, with events or without."""
    generator = random.getstate()
    again = move.applied()
    what = f"'{move.plays[-1]}'" if move.plays else "setting up"
    if random.getstate() != generator:
        raise Broken(f"{what} uses the module random's global generator: {_FIX}", check="replay")
    if again == move.state:
        return
    if any(move.applied() != again or move.stepped().state != move.state for _ in range(_REPEATS)):
        raise Broken(f"{what} gives another state when it is repeated: {_FIX}", check="replay")
    raise Broken(
        f"apply and step give different states for {what}: a rule must do the same whether or "
        "not its events are read",
        check="actions",
    )


def same_after_pickling(move: Move) -> None:
    """The move gives the same events each time, and from a copy of the state that was pickled."""
    game = move.game
    if move.stepped() != move.step:
        raise Broken(f"the move gives other events when it is made again: {_FIX}")
    if not is_portable(game):
        return
    for name, value in (("state", move.state), ("view", game.view(move.state, 0))):
        copy = pickle.loads(pickle.dumps(value))
        if copy != value or fresh_hash(copy) != fresh_hash(value):
            raise Broken(f"the {name} is not equal to its pickled copy: compare all parts by value")
    if move.plays:
        before, play = pickle.loads(pickle.dumps((move.before, move.plays[-1])))
        if game.step(before, play.action, seat=play.by) != move.step:
            raise Broken(f"the move gives another result from a pickled copy of the state: {_FIX}")


def same_from_a_record(move: Move) -> None:
    """The whole game comes out the same in a pickled copy of the game, and from its record."""
    game = pickle.loads(pickle.dumps(move.game)) if is_portable(move.game) else move.game
    match = Match.start(game, move.seed)
    for play in move.plays:
        match = match.play(play.action, seat=play.by)
    if match.state != move.state:
        raise Broken(f"the same seed and moves give another game when played again: {_FIX}")
    if Match.loads(match.dumps(), plugins=description_of(game).origin.plugins).state != move.state:
        raise Broken(f"the game's record opens to another state: {_FIX}")


def chance_is_kept(move: Move) -> None:
    """Each stream that the move drew from is further on afterwards."""
    if move.state.over:
        return
    before = dict(move.before.chance._used) if move.plays else {}
    after = dict(move.state.chance._used)
    # legal_actions has nowhere to store it. Its look at the future is a leak, and found as one.
    peeks = list[Draw]()
    for state in filter(None, (move.before, move.state)):
        move.game.legal_actions(state.evolve(chance=NotingChance(state.chance, peeks)))
    for draw in replayed(move).draws:
        if after.get(draw.stream) == before.get(draw.stream) and draw not in peeks:
            raise Broken(
                f"the stream {draw.stream!r} was used but has not moved on, so its next result "
                "will be the same: store the chance that you get back, with evolve(chance=chance)"
            )


def piles_are_shuffled(move: Move) -> Iterator[Note]:
    """No face-down pile has one order in every game, which a player could learn."""
    if move.plays:
        return
    game = move.game
    states = [move.state, *[game.start(f"{move.seed}:{n}") for n in range(_OTHER_SEEDS)]]
    deals = [gaps_of(game, game.view(each, None), each) for each in states]
    for location in dict.fromkeys([gap.location for gap in deals[0] if not gap.hand]):
        first, *others = [[gap.card for gap in deal if gap.location is location] for deal in deals]
        if len(set(first)) >= _FEWEST_KINDS and all(first == each for each in others):
            name = location.field.name
            text = f"the face-down cards of {name} have one order whatever the seed"
            yield Note(f"unshuffled:{name}", text)
