"""A move tells a seat nothing about what stays secret.

A move may reveal a secret, so a twin of it may well look different. That is a leak only if the
changed secret is still a secret afterwards: the seat's samples can give the twin as well as the
real state, the two differ, and no shuffle has wiped the difference out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from random import Random
from typing import Any, NoReturn

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.marks import bit_of
from tabletop_rules.components.piles import Place
from tabletop_rules.description.fields import Field
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import listing
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision, RuleCall
from tabletop_rules.rules.groups import members
from tabletop_rules.rules.open_moves import a_few
from tabletop_rules.rules.views import View
from tabletop_rules.shapes.places import cards_in
from tabletop_rules.testing.conformance.deals import resampled
from tabletop_rules.testing.conformance.moves import Broken, Move, Note, who
from tabletop_rules.testing.conformance.samples import ASK_EVERYONE, keeps_the_decision
from tabletop_rules.testing.conformance.twin_moves import (
    Pair,
    Sight,
    card_in_text,
    faces,
    moves_cards,
    names,
    pairs_of,
)
from tabletop_rules.testing.conformance.twins import Edit, replayed
from tabletop_rules.testing.conformance.values import differences, first_difference, parts

_IF_MEANT = (
    "If the seat is meant to know, let its view know too: call show_cards, "
    "or keep what it learns in a field that it sees"
)
_ANSWERS = 8
_SAMPLES = 30
_FRESH_TWINS = 12
_NAMED_IN_TURN = 3


def move_keeps_secrets(move: Move) -> Iterator[Note]:
    """Compare the move with its twins, as each seat sees them."""
    if move.state.over:
        return
    outcome, random = replayed(move), move.random()
    for seat in move.observers():
        for pair in pairs_of(move, Sight.of(move.game, outcome, seat), random):
            if pair.is_sampled() and pair.is_possible():
                _judge_agenda(pair)
                if pair.survives():
                    notes = [*_judge_fields(pair)]
                    _judge_events(pair)
                    yield from notes
            yield from _judge_shuffles(pair)
            yield from _judge_turns(pair)


def _judge_shuffles(pair: Pair) -> Iterator[Note]:
    """A seat that is told which cards go into a shuffle knew them, or sees them on their way."""
    real, twin, fields = pair.real, pair.twin, description_of(pair.game).fields
    for ours, theirs in zip(real.outcome.draws, twin.outcome.draws, strict=False):
        went_in = Counter(ours.source)
        is_told = ours.seen_by & bit_of(pair.seat) and went_in != Counter(theirs.source)
        is_all = is_told and pair.shows_alike(fields) and real.told == twin.told
        if is_all and pair.is_possible() and not pair.shows_on_the_way():
            lying = {f.name: Counter(cards_in(f.read(real.state))) for f in fields.card_fields}
            yield Note(
                f"hidden-fact:{max(lying, key=lambda name: (lying[name] & went_in).total())}",
                f"{who(pair.seat)} is in the seen_by of a shuffle, and so learns cards that it was "
                f"never shown: it would know others if {pair.change.text}",
            )


def _judge_agenda(pair: Pair) -> None:
    table, change = pair.twin.view.table, pair.change
    ours, theirs = pair.real.view.table.agenda, table.agenda
    if ours == theirs or _shape(ours) != _shape(theirs):
        return
    same_events = pair.twin.told == pair.real.told
    # The agenda may be the only place where it is kept, and a private event what hides it.
    whole = differences(*[each.outcome.step.all_events for each in (pair.real, pair.twin)])
    is_secret = pair.survives() or (same_events and names(whole, change))
    only_there = same_events and table.evolve(agenda=ours) == pair.real.view.table
    if is_secret and (only_there or names(differences(ours, theirs), change)):
        fix = "The agenda is public: keep the secret in a declared field"
        _fail(pair, "the agenda", ours, theirs, fix)


def _judge_fields(pair: Pair) -> Iterator[Note]:
    """A public field may hold the answer to a question, but not an unseen card itself."""
    for field in description_of(pair.game).fields:
        ours, theirs = pair.values(field)
        if ours == theirs:
            continue
        where = f"the field {field.name}"
        if _names_cards(pair, ours, theirs) or _spells_a_card(pair, field):
            _fail(pair, where, ours, theirs, f"Hide the field. {_IF_MEANT}")
        if not pair.is_deduced(partial(_read, field)) and not _is_spent(pair):
            yield Note(f"hidden-fact:{field.name}", _leak(pair, where, ours, theirs))


def _read(field: Field, view: View[Any]) -> object:
    return field.read(view.table)


def _names_cards(pair: Pair, ours: Any, theirs: Any) -> bool:
    """Whether two values differ by unseen cards that changed places."""
    return moves_cards(pair.change) and names(differences(ours, theirs), pair.change)


def _spells_a_card(pair: Pair, field: Field) -> bool:
    """Whether a text in the field names an unseen card, whichever card is put in its place.

    One twin is not enough, since a count in the text may be a card's name too.
    """

    def card_in(twin: Pair) -> object:
        return card_in_text(*twin.values(field), twin.change)

    if not moves_cards(pair.change) or (card := card_in(pair)) is None or _is_spent(pair):
        return False
    twins = [
        each for n in range(_FRESH_TWINS) for each in pairs_of(pair.move, pair.real, Random(n))
    ]
    named = {c for t in twins if card_in(t) is card for c in (t.change.old, t.change.new)}
    return len(named - {card}) >= _NAMED_IN_TURN


def _judge_events(pair: Pair) -> None:
    """Events may tell what the table shows too, but no more, and never the card itself."""
    real, twin = pair.real, pair.twin
    tell_more = twin.view.table == real.view.table or _names_cards(pair, real.events, twin.events)
    if real.told != twin.told and tell_more and not _is_spent(pair):
        sentences = ([*map(str, real.events)], [*map(str, twin.events)])
        old, new = (real.told, twin.told) if sentences[0] == sentences[1] else sentences
        fix = "leave it out of say, or give it an event whose field is declared with private()"
        _fail(pair, "an event", old, new, f"{_IF_MEANT}. If not, {fix}")


def _is_spent(pair: Pair) -> bool:
    """Whether the secret is cleared away as soon as a few waiting decisions have been made.

    Hands that were shown at scoring lie where they were while a seat decides something.
    """
    if not isinstance(pair.change, Edit) or not pair.real.state.agenda:
        return False
    game, move = pair.game, pair.move
    outcomes = (replayed(move), replayed(move, [pair.change]))
    ours, theirs = [outcome.step.state for outcome in outcomes]
    for _ in range(2 * game.players):
        legal = a_few(game.legal_actions(ours), move.random())
        common = [a for a in legal if not game.explain(theirs, a)]
        if not (ours.agenda and common):
            break
        ours, theirs = game.apply(ours, common[0]), game.apply(theirs, common[0])
        sources = [[draw.source for draw in outcome.draws] for outcome in outcomes]
        if ours.over or sources[0] != sources[1] or not pair.survives((ours, theirs)):
            # A bid is cleared away too, but only once it has had its effect.
            no_effect = game.view(ours, pair.seat) == game.view(theirs, pair.seat)
            return isinstance(pair.change.old, Card) or no_effect
    return False


def _leak(pair: Pair, where: str, real: Any, twin: Any) -> str:
    old, new = first_difference(real, twin)
    return (
        f"{who(pair.seat)} can learn a secret from {where}: {old} would be {new} "
        f"if {pair.change.text}, and that is still hidden after the move"
    )


def _fail(pair: Pair, where: str, real: Any, twin: Any, fix: str) -> NoReturn:
    raise Broken(f"{_leak(pair, where, real, twin)}. {fix}")


def _shape(agenda: Iterable[Any]) -> list[object]:
    """What is to happen and who is to decide. ``_judge_turns`` looks at a difference in that."""
    return [
        (type(entry), entry.rule if isinstance(entry, RuleCall) else getattr(entry, "seat", None))
        for entry in agenda
    ]


def _judge_turns(pair: Pair) -> Iterator[Note]:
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
    if _course(ours) != _course(theirs) and not pair.is_deduced(_course):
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
    if isinstance(change, Edit) and moves_cards(change) and not any(real.outcome.shuffled):
        shown = faces(real.view) - faces(game.view(pair.move.before, pair.seat))
        named = {str(change.old), str(change.new)}
        if named.isdisjoint([*map(str, shown), *_cards_told(real)]):
            return True
    is_alike = pair.hides_alike(resampled(game)) and _laid_out(game, real) == _laid_out(game, twin)
    return is_alike and pair.survives() and _cards_told(real) == _cards_told(twin)


def _laid_out(game: Game, sight: Sight) -> list[list[Card]]:
    """The cards that show in each pile and hand."""
    held = description_of(game).fields.places(sight.view.table)
    return [[card for card in place if type(card) is not Unseen] for place in held]


def _cards_told(sight: Sight) -> list[str]:
    """The cards in the seat's events."""
    values = [value for _, value in parts(sight.events, "")]
    held = [card for value in values if isinstance(value, Place) for card in value]
    return sorted([str(card) for card in (*values, *held) if isinstance(card, Card)])


def _is_cleared_away(pair: Pair) -> bool:
    """Whether the round ends with the waiting decisions, however they are made."""
    outcome = replayed(pair.move)
    start = outcome.step.state
    for answer in _answers(pair.game, start):
        made = len(outcome.shuffled)  # the state's chance goes on noting them
        if not (
            _answered(pair.game, start, answer, Counter()).over or any(outcome.shuffled[made:])
        ):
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
