"""Who is asked to move, and whether play goes on, tell a seat nothing that stays secret."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Place
from tabletop_rules.description.fields import places
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import listing
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.groups import members
from tabletop_rules.rules.views import View
from tabletop_rules.testing.checks.samples import ASK_EVERYONE, keeps_the_decision
from tabletop_rules.testing.errors import Broken, Note
from tabletop_rules.testing.play.moves import who
from tabletop_rules.testing.twins.changes import Draw, Edit
from tabletop_rules.testing.twins.differences import parts
from tabletop_rules.testing.twins.replaying import replayed
from tabletop_rules.testing.twins.watching import Pair, Sight, faces

_ANSWERS = 8
_SAMPLES = 30


def judge_turns(pair: Pair) -> Iterator[Note]:
    """A decision that only a secret brings about is a leak. Another turn may be meant."""
    ours, theirs = pair.real.view, pair.twin.view
    extra = _questions(ours.table) - _questions(theirs.table)
    if not (extra or _course(ours) != _course(theirs)):
        return
    if not _stays_hidden(pair) or not pair.is_possible() or _is_cleared_away(pair):
        return
    unless = f"if {pair.change.text}, and that is still hidden after the move"
    if extra and not theirs.table.over and _is_all_that_tells(pair):
        for seed in range(_SAMPLES):
            keeps_the_decision(pair.game, ours, pair.game.sample(ours, seed))
        raise Broken(
            f"{who(pair.seat)} can learn a secret from who is asked: the decision "
            f"{next(iter(extra)).__name__} would not be waiting {unless}. {ASK_EVERYONE}. "
            "If everyone is meant to learn the fact, keep it in a public field"
        )
    if _course(ours) != _course(theirs) and not pair.is_deduced():
        yield Note(
            "hidden-turn",
            f"{who(pair.seat)} can learn a secret from how play goes on: {_course(ours)}, but "
            f"{_course(theirs)} {unless}",
        )


def _course(view: View[Any]) -> str:
    if view.movers[1:]:
        return f"seats {listing(view.movers, 'and')} are to move"
    return f"seat {view.to_move} is to move" if view.movers else "the game is over"


def _questions(table: Any) -> Counter[type]:
    asked = [each for entry in table.agenda for each in members(entry) or [entry]]
    return Counter([type(each) for each in asked if isinstance(each, Decision)])


def _stays_hidden(pair: Pair) -> bool:
    """Whether the real move neither showed the seat what was changed, nor shuffled it away."""
    game, change, real, twin = pair.game, pair.change, pair.real, pair.twin
    shuffles = _any_shuffle(real.outcome.draws)
    if isinstance(change, Edit) and isinstance(change.old, Card) and not shuffles:
        shown = faces(real.view) - faces(game.view(pair.move.before, pair.seat))
        named = {str(change.old), str(change.new)}
        if named.isdisjoint([*map(str, shown), *_cards_told(real)]):
            return True
    secret = [f for f in description_of(game).fields if f.visibility.resample]
    is_alike = all(f.read(real.view.table) == f.read(twin.view.table) for f in secret)
    is_alike = is_alike and _laid_out(game, real) == _laid_out(game, twin) and pair.shuffles_alike()
    return is_alike and pair.survives() and _cards_told(real) == _cards_told(twin)


def _laid_out(game: Game, sight: Sight) -> list[list[Card]]:
    """The cards that show in each pile and hand."""
    fields = description_of(game).fields.card_fields
    held = [place for field in fields for place in places(field.read(sight.view.table))]
    return [[card for card in place if type(card) is not Unseen] for place in held]


def _cards_told(sight: Sight) -> list[str]:
    """The cards in the seat's events."""
    values = [value for _, value in parts(sight.events, "")]
    held = [card for value in values if isinstance(value, Place) for card in value]
    return sorted([str(card) for card in (*values, *held) if isinstance(card, Card)])


def _any_shuffle(draws: Iterable[Draw]) -> bool:
    return any(isinstance(card, Card) for draw in draws for card in draw.source[:1])


def _is_cleared_away(pair: Pair) -> bool:
    """Whether the round ends with the waiting decisions, however they are made."""
    outcome = replayed(pair.move, ())
    draws, start = outcome.draws, outcome.step.state
    for answer in _answers(pair.game, start):
        made = len(draws)  # the state's chance goes on noting them
        if not (_answered(pair.game, start, answer, Counter()).over or _any_shuffle(draws[made:])):
            return False
    return bool(start.agenda)


def _is_all_that_tells(pair: Pair) -> bool:
    """Whether the table is as the twin's, at once or after an answer such as to decline.

    If not, a field says why the question is asked, and the plugin has meant to show that.
    """
    game, state, rest = pair.game, pair.real.state, _questions(pair.twin.view.table)
    later = [_answered(game, state, answer, rest) for answer in _answers(game, state)]
    tables = [game.view(each, pair.seat).table for each in (state, *later)]
    fields, theirs = description_of(game).fields, pair.twin.view.table
    return any(all(f.read(table) == f.read(theirs) for f in fields) for table in tables)


def _answers(game: Game, state: Any) -> list[Action]:
    legal = game.legal_actions(state) if state.agenda else ()
    return list(dict.fromkeys([*legal[:_ANSWERS], *legal[-_ANSWERS:]]))


def _answered(game: Game, state: Any, answer: Action, rest: Counter[type]) -> Any:
    """The state once each question but those of ``rest`` has had this answer, or else its last."""
    for _ in range(4 * game.players):
        if not _questions(state) - rest:
            break
        legal = game.legal_actions(state)
        state = game.apply(state, answer if answer in legal else legal[-1])
    return state
