"""A shuffle or a roll moves its stream on, and the seed decides the deal."""

from collections.abc import Iterator

from tabletop_rules.components.piles import Pile
from tabletop_rules.engine.game import description_of
from tabletop_rules.engine.sampling.gaps import secret_places
from tabletop_rules.testing.errors import Broken, Note
from tabletop_rules.testing.play.moves import Move
from tabletop_rules.testing.twins.changes import Draw
from tabletop_rules.testing.twins.replaying import Rigged, replayed

_OTHER_SEEDS = 5
_FEWEST_KINDS = 4


def chance_is_kept(move: Move) -> None:
    """Each stream that the move drew from is further on afterwards."""
    if move.state.over:
        return
    before = dict(move.before.chance._used) if move.plays else {}
    after = dict(move.state.chance._used)
    # legal_actions has nowhere to store it. Its look at the future is a leak, and found as one.
    peeks = list[Draw]()
    for state in filter(None, (move.before, move.state)):
        move.game.legal_actions(state.evolve(chance=Rigged(state.chance, (), peeks)))
    for draw in replayed(move, ()).draws:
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
    piles = [
        secret_places(description_of(game).fields, game.view(each, None), each) for each in states
    ]
    for (_, pile, spots), *others in zip(*piles, strict=False):
        is_fixed = isinstance(pile, Pile) and all(pile.cards == each[1].cards for each in others)
        if is_fixed and len({pile.cards[spot.index] for spot in spots}) >= _FEWEST_KINDS:
            text = f"the face-down cards of {spots[0].field} have one order whatever the seed"
            yield Note(f"unshuffled:{spots[0].field}", text)
