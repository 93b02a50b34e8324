"""A shuffle or a roll moves its stream on."""

from tabletop_rules.testing.errors import Broken
from tabletop_rules.testing.play.moves import Move
from tabletop_rules.testing.twins.changes import Draw
from tabletop_rules.testing.twins.replaying import Rigged, replayed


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
