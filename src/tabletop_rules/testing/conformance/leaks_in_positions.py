"""A position shows a seat nothing that depends on what the seat cannot know.

And a spectator sees no more than each seat does, or a player could cheat by watching.
"""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from typing import Any

import attrs

from tabletop_rules.components.cards import Unseen
from tabletop_rules.components.chance import Chance
from tabletop_rules.engine.game import Game, description_of, referee_of, speaker
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.rules.state import State
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.shapes.places import places
from tabletop_rules.testing.conformance.actions import attempts
from tabletop_rules.testing.conformance.moves import Broken, Move, Note, who
from tabletop_rules.testing.conformance.samples import HOW_TO_LIMIT
from tabletop_rules.testing.conformance.twin_moves import moves_cards
from tabletop_rules.testing.conformance.twins import (
    Change,
    edited,
    hidden_changes,
    noticed,
    other_draws,
    replayed,
)
from tabletop_rules.testing.conformance.values import first_difference, parts
from tabletop_rules.testing.conformance.wording import shown

_OTHER_SEED = Change("the shuffles and rolls to come were others", None, None)
_FORGOTTEN = (
    ". If the seat has seen those cards, move them with move_cards or rotate_cards, "
    "so that it remembers them"
)


def no_seed_or_state(move: Move) -> None:
    """No view or event carries the game's chance, or a whole state."""
    for seat in move.observers():
        view = move.game.view(move.state, seat)
        told = [part for e in move.step.events(seat) for part in parts(e, type(e).__name__)]
        for path, value in [*parts(view, "view"), *told]:
            if isinstance(value, Chance | State) and value is not view.table:
                raise Broken(f"{who(seat)} gets a {type(value).__name__} in {path}: leave it out")


def position_keeps_secrets(move: Move) -> None:
    """Each seat's view and refusals are the same in twins of the position."""
    random = move.random()
    for seat in () if move.state.over else move.observers():
        _keeps_secrets_from(move.game, move.state, seat, random)


def _keeps_secrets_from(game: Game, state: Any, seat: int | None, random: Random) -> None:
    batches = hidden_changes(game, state, seat, random)
    batches[0].append(_OTHER_SEED)
    tried = attempts(game, state, offered(game.legal_actions(state, seat=seat)), random)
    chance = Chance(str(random.random()))

    def look(changes: Sequence[Change]) -> dict[str, Any]:
        twin = edited(game, state, changes)
        if _OTHER_SEED in changes:
            twin = twin.evolve(chance=chance)
        return _sight(game, seat, tried, twin)

    real = look(())
    for changes in batches:
        for change, seen in noticed(changes, look, real):
            # A twin that skips the waiting decision is one that the seat could rule out.
            if seen["agenda"] == real["agenda"]:
                what = next(what for what in real if seen[what] != real[what])
                old, new = first_difference(real[what], seen[what])
                limit = f". If it can rule that out, {HOW_TO_LIMIT}" * moves_cards(change)
                raise Broken(
                    f"{who(seat)} can learn a secret from {what}: {old} would be {new} "
                    f"if {change.text}. Work it out from what that seat sees{limit}"
                )


def drawn_from_the_view_alone(move: Move) -> None:
    """A rendering and hints are given only a view, so they could leak only by spying on the rules.

    If they do, they change for one and the same view once the rules have run on a twin.
    """
    game, random = move.game, move.random()
    seat = random.choice(move.observers())
    real = replayed(move)
    view = game.view(real.step.state, seat)
    events = real.step.events(seat)

    def told() -> list[str]:
        has_layout = description_of(game).stack.defines("layout")
        zones = game.rules.layout(view, events) if has_layout else None
        # Game.narrate remembers its texts, so the rule is asked itself.
        narrated = [speaker(game).lines(game.rules.narrate(event)) for event in events]
        return [*shown(game, view), *narrated, *map(repr, zones or ())]

    lines = told()
    earlier = hidden_changes(game, move.before, seat, random) if move.plays else []
    now = [*chain(*hidden_changes(game, move.state, seat, random))]
    for run_on_a_twin in (
        lambda: replayed(move, [*chain(*earlier, other_draws(real.draws, random))]),
        lambda: game.view(edited(game, move.state, now), seat),
    ):
        with contextlib.suppress(Exception):  # a twin that play cannot reach
            run_on_a_twin()
        if (again := told()) != lines:
            old, new = first_difference(lines, again)
            raise Broken(
                f"{who(seat)} can learn a secret from the rendering or the hints: {old} became "
                f"{new} once the rules had seen other cards. Work them out from the view alone"
            )


def _sight(game: Game, seat: int | None, tried: Sequence[Action], state: Any) -> dict[str, Any]:
    # Settled once, or each call below would work out the legal actions again.
    state = referee_of(game).own(state)
    view = game.view(state, seat)
    sight: dict[str, Any] = {
        "the scores": view.scores,
        "its legal actions": tuple(map(str, offered(view.legal_actions))),
        "its open moves": [each.to_json() for each in view.open_moves],
        "agenda": view.table.agenda,
    }
    for field in description_of(game).fields:
        sight[f"the field {field.name} of {field.owner}"] = field.read(view.table)
    if seat in view.movers or view.open_moves:
        refusals = [game.explain(state, action, seat=seat) for action in tried]
        sight["a refusal"] = [
            refusal and f"{action}: {refusal.message} ({refusal.code})"
            for action, refusal in zip(tried, refusals, strict=True)
        ]
    return sight


def spectator_sees_least(move: Move) -> Iterator[Note]:
    """Compare the spectator's fields and events with each seat's."""
    game, state = move.game, move.state
    if state.over:
        return
    watched = game.view(state, None).table
    secret = [field for field in description_of(game).fields if field.visibility.shows]
    for seat in range(game.players):
        table = game.view(state, seat).table
        for field in secret:
            if _shows_more(ours := field.read(watched), theirs := field.read(table)):
                text = f"a spectator sees {field.name} as {ours!r}, and seat {seat} as {theirs!r}"
                yield Note(f"spectator:{field.name}", text + _FORGOTTEN * field.holds_cards)
    for event in move.step.all_events:
        heard = event.as_seen_by(None)
        for seat in range(game.players) if heard is not None else ():
            if _tells_more(heard, event.as_seen_by(seat)):
                text = f"a spectator is told {str(heard)!r}, and seat {seat} is told less"
                yield Note(f"spectator:{event.kind}", text)


def _shows_more(ours: Any, theirs: Any) -> bool:
    if ours is HIDDEN or theirs is HIDDEN:
        return ours is not HIDDEN
    if held := places(ours):
        more = [Counter(a) - Counter(b) for a, b in zip(held, places(theirs), strict=False)]
        return any(type(card) is not Unseen for cards in more for card in cards)
    return isinstance(ours, tuple) and any(map(_shows_more, ours, theirs))


def _tells_more(ours: Any, theirs: Any) -> bool:
    if type(theirs) is not type(ours):
        return theirs is None
    values = zip(*[attrs.astuple(each, recurse=False) for each in (ours, theirs)], strict=True)
    return any(one is not None and other is None for one, other in values)
