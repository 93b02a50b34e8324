"""A move tells a seat nothing about what stays secret.

A move may reveal a secret, so a twin of it may well look different. That is a leak only if the
changed secret is still a secret afterwards: the seat's view of the piles, hands and secret fields
is the same in both, the real contents differ, and no shuffle has wiped the difference out.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from tabletop_rules.assembly.fields import places
from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.engine.game import internals
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.agenda import RuleCall
from tabletop_rules.rules.json_values import plain
from tabletop_rules.rules.views import View
from tabletop_rules.testing.errors import Broken
from tabletop_rules.testing.play.moves import Move, who
from tabletop_rules.testing.twins.changes import (
    Change,
    Edit,
    OtherMove,
    hidden_edits,
    other_draws,
    other_moves,
)
from tabletop_rules.testing.twins.differences import differences, first_difference
from tabletop_rules.testing.twins.replaying import Outcome, edited, forgotten, replayed

_IF_MEANT = (
    "If the seat is meant to know, let its view know too: mark the cards with shown_to, "
    "or keep what it learns in a field that it sees"
)


def move_keeps_secrets(move: Move) -> None:
    """Compare the move with its twins, as each seat sees them."""
    game, random = move.game, move.random()
    if move.state.over:
        return
    real = replayed(move, ())
    for seat in move.observers():
        view = game.view(real.step.state, seat)
        watcher = _Watcher(move, seat, real, view, _told(real, seat))
        watcher.search(list(other_draws(real.draws, random)))
        if not move.plays:
            continue
        watcher.search(hidden_edits(game, move.before, seat, random))
        if seat != move.mover:
            legal = game.legal_actions(move.before, seat=move.mover)
            for other in other_moves(move.plays[-1].action, legal, random):
                watcher.search([other])


def _told(outcome: Outcome, seat: int | None) -> list[dict[str, Any]]:
    return [event.to_json() for event in outcome.step.events(seat)]


@attrs.frozen
class _Watcher:
    """One seat, with what it was shown of the real move."""

    move: Move
    seat: int | None
    real: Outcome
    view: View[Any]
    told: list[dict[str, Any]]

    def search(self, changes: Sequence[Change]) -> None:
        """Make all the changes at once, and halve them wherever the seat could notice."""
        if not changes:
            return
        try:
            twin = replayed(self.move, changes)
            view = self.move.game.view(twin.step.state, self.seat)
        except Exception:  # the move is not legal in this twin, or play cannot reach it
            self._halve(changes)
            return
        events = [each.step.events(self.seat) for each in (self.real, twin)]
        if view == self.view and events[0] == events[1] and _told(twin, self.seat) == self.told:
            return
        if len(changes) > 1:
            self._halve(changes)
        elif isinstance(changes[0], OtherMove) and self._only_known_cards_differ(twin, view):
            raise Broken(
                f"{who(self.seat)} can tell a secret choice from the cards that it knew: it would "
                f"see others left if {changes[0].text}. Where a card leaves unseen, say who sees "
                "it go: remove(card, seen_by=[seat])"
            )
        elif self._is_same_but_for_a_secret(twin, view, changes[0]):
            self._judge_agenda(twin, view.table, changes[0])
            if self._survives(self.real.step.state, twin.step.state, changes[0]):
                self._judge_fields(view.table, changes[0])
                self._judge_events(twin, view.table, changes[0])

    def _halve(self, changes: Sequence[Change]) -> None:
        if half := len(changes) // 2:
            self.search(changes[:half])
            self.search(changes[half:])

    def _only_known_cards_differ(self, twin: Outcome, view: View[Any]) -> bool:
        """Whether all that shows is which of the cards that the seat had been shown have left."""
        game, seat = self.move.game, self.seat
        if _told(twin, seat) != self.told:
            return False
        known = Counter(game.view(self.move.before, seat).cards)
        ours, theirs = Counter(self.view.cards), Counter(view.cards)
        learnt = [card for card in (ours | theirs) - known if type(card) is not Unseen]
        bare = [game.view(forgotten(game, o.step.state), seat) for o in (self.real, twin)]
        return ours != theirs and not learnt and bare[0] == bare[1]

    def _is_same_but_for_a_secret(self, twin: Outcome, view: View[Any], change: Change) -> bool:
        game, before = self.move.game, self.move.before
        secret = [f for f in internals(game).layout.fields if f.holds_cards or f.visibility.shows]
        if any(f.read(view.table) != f.read(self.view.table) for f in secret):
            return False
        if twin.step.state.over or not _same_sources(self.real, twin):
            return False
        if isinstance(change, Edit):
            start = edited(before, [change])
            possible = not list(game.rules.broken_invariants(start))
            return possible and game.view(start, self.seat) == game.view(before, self.seat)
        return not isinstance(change, OtherMove) or not self._turns_cards_over()

    def _turns_cards_over(self) -> bool:
        """Whether cards that the seat saw go face down, as a trick does with its last card."""
        views = (self.move.game.view(self.move.before, self.seat), self.view)
        before, after = [sum([type(card) is not Unseen for card in v.cards]) for v in views]
        return after < before

    def _judge_agenda(self, twin: Outcome, table: Any, change: Change) -> None:
        ours, theirs = self.view.table.agenda, table.agenda
        if ours == theirs or _shape(ours) != _shape(theirs):
            return
        same_events = _told(twin, self.seat) == self.told
        # The agenda may be the only place where it is kept, and a private event what hides it.
        whole_events = differences(self.real.step.all_events, twin.step.all_events)
        is_secret = self._survives(self.real.step.state, twin.step.state, change) or (
            same_events and _names(whole_events, change)
        )
        only_there = same_events and table.evolve(agenda=ours) == self.view.table
        if is_secret and (only_there or _names(differences(ours, theirs), change)):
            mend = "The agenda is public: keep the secret in a declared field"
            self._fail("the agenda", ours, theirs, change, mend)

    def _judge_fields(self, table: Any, change: Change) -> None:
        """A public field may hold the answer to a question, but not an unseen card itself."""
        for field in internals(self.move.game).layout.fields:
            ours, theirs = field.read(self.view.table), field.read(table)
            if _names_cards(ours, theirs, change):
                mend = f"Hide the field. {_IF_MEANT}"
                self._fail(f"the field {field.name}", ours, theirs, change, mend)

    def _judge_events(self, twin: Outcome, table: Any, change: Change) -> None:
        """Events may tell what the table shows too, but no more, and never the card itself."""
        ours, theirs = [each.step.events(self.seat) for each in (self.real, twin)]
        told = (self.told, _told(twin, self.seat))
        tell_more = table == self.view.table or _names_cards(ours, theirs, change)
        if told[0] != told[1] and tell_more and not self._is_spent(change):
            sentences = ([*map(str, ours)], [*map(str, theirs)])
            old, new = told if sentences[0] == sentences[1] else sentences
            mend = f"{_IF_MEANT}. If not, declare the event's field with private()"
            self._fail("an event", old, new, change, mend)

    def _survives(self, real: Any, twin: Any, change: Change) -> bool:
        """Whether the change still makes a difference to the secrets of these two states."""
        for field in internals(self.move.game).layout.fields:
            ours, theirs = field.read(real), field.read(twin)
            if not field.holds_cards:
                if field.visibility.shows and _names(differences(ours, theirs), change):
                    return True
            elif isinstance(change.old, Card) and any(
                one.cards != other.cards
                for one, other in zip(places(ours), places(theirs), strict=False)
            ):
                return True
        return False

    def _is_spent(self, change: Change) -> bool:
        """Whether the secret is cleared away as soon as a few waiting decisions have been made.

        Hands that were shown at scoring lie where they were while a seat decides something.
        """
        if not isinstance(change, Edit):
            return False
        game, pair = self.move.game, (replayed(self.move, ()), replayed(self.move, [change]))
        ours, theirs = [outcome.step.state for outcome in pair]
        for _ in range(2 * game.players):
            common = [a for a in game.legal_actions(ours) if not game.explain(theirs, a)]
            if not (ours.agenda and common):
                break
            ours, theirs = game.apply(ours, common[0]), game.apply(theirs, common[0])
            if ours.over or not (_same_sources(*pair) and self._survives(ours, theirs, change)):
                # A bid is cleared away too, but only once it has had its effect.
                no_effect = game.view(ours, self.seat) == game.view(theirs, self.seat)
                return isinstance(change.old, Card) or no_effect
        return False

    def _fail(self, where: str, real: Any, twin: Any, change: Change, mend: str) -> None:
        old, new = first_difference(real, twin)
        raise Broken(
            f"{who(self.seat)} can learn a secret from {where}: {old} would be {new} "
            f"if {change.text}, and that is still hidden after the move. {mend}"
        )


def _same_sources(real: Outcome, twin: Outcome) -> bool:
    """Whether both shuffled the same cards in the same order. If not, a changed one went in."""
    return [draw.source for draw in real.draws] == [draw.source for draw in twin.draws]


def _names(pairs: Iterable[tuple[Any, Any]], change: Change) -> bool:
    """Whether one of these differences is the change itself."""
    secret = {_word(change.old), _word(change.new)}
    # Cards may be named as numbers are, and a count that differs is not the card.
    kinds = (Card, str) if isinstance(change.old, Card) else object
    return any(isinstance(old, kinds) and {_word(old), _word(new)} == secret for old, new in pairs)


def _names_cards(ours: Any, theirs: Any, change: Change) -> bool:
    """Whether two values differ by unseen cards that changed places. A move may name its own."""
    moved = isinstance(change.old, Card) and not isinstance(change, OtherMove)
    return moved and _names(differences(ours, theirs), change)


def _word(value: object) -> str:
    try:
        return str(plain(value))
    except PluginError:  # a secret that no seat ever sees needs no JSON
        return str(value)


def _shape(agenda: Iterable[Any]) -> list[object]:
    """What is to happen and who is to decide, which a secret may rightly settle."""
    return [
        (type(entry), entry.rule if isinstance(entry, RuleCall) else getattr(entry, "seat", None))
        for entry in agenda
    ]
