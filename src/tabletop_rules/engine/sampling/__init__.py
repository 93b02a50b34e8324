"""From a view back to a full state: the unseen cards are dealt afresh."""

from collections import Counter
from typing import Any

from tabletop_rules._speed.exact import types_in
from tabletop_rules.components.cards import Card
from tabletop_rules.components.chance import Chance, shuffled
from tabletop_rules.components.piles import Hand, Pile
from tabletop_rules.description.fields import Field, admitted, with_values
from tabletop_rules.description.whole import Description
from tabletop_rules.engine.masking import BLANK, face_down
from tabletop_rules.engine.sampling.dealing import Dealer, NoDeal
from tabletop_rules.engine.sampling.gaps import (
    Holding,
    Limits,
    Supply,
    Tally,
    filled,
    in_words,
    tally,
)
from tabletop_rules.engine.trail import Tracker
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.state import State
from tabletop_rules.rules.views import View
from tabletop_rules.rules.visibility import HIDDEN, Shows
from tabletop_rules.shapes.places import with_places
from tabletop_rules.shapes.tree import Kind

_REMEMBERED_VIEWS = 4


class Sampler:
    """Fills in the secrets of a view's table."""

    def __init__(self, described: Description, tracker: Tracker) -> None:
        fields, rules = described.fields, described.rules
        self._name, self._fields, self._rules = described.moves.name, fields, rules
        self.may_lie = rules.may_lie if described.stack.defines("may_lie") else None
        self._counts: dict[Card, int] = dict(Counter(rules.deck().cards))
        self._face_down = face_down(rules.deck())
        # The pile of unknown size comes last, and takes what is left.
        self._card_fields = sorted(
            fields.card_fields,
            key=lambda field: field.visibility.shows is Shows.NOTHING,
        )
        self._dealt = [field for field in self._card_fields if field.visibility.shows]
        self.tracker, self.admitted = tracker, admitted(fields, rules.deck())
        """The kinds of card that each field may hold, by its number among those that hold cards."""
        numbers = {id(field): number for number, field in enumerate(fields.card_fields)}
        self._limited = {(n := numbers[id(field)]): self.admitted[n] for field in self._dealt}
        self._is_typed = any(len(kinds) < len(self._counts) for kinds in self._limited.values())
        self._takes_rest = any(field.visibility.shows is Shows.NOTHING for field in self._dealt)
        self._resampled = [field for field in fields if field.visibility.resample]
        self._recent: tuple[tuple[View[Any], tuple[Tally, Dealer | None]], ...] = ()

    def state(self, view: View[Any], seed: str, game: str) -> State:
        """A state that masks to this view's table, as a function of the view and the seed alone."""
        table, chance = view.table, Chance(f"sample:{seed}")
        (unseen, gaps), dealer = self._prepared(view)
        if dealer:
            supply = dict.fromkeys([BLANK, *gaps], iter(dealer.deal(seed)))
        else:
            supply = self._supply(unseen, gaps, seed)
        dealt = [(field, _dealt(field, field.read(table), supply)) for field in self._dealt]
        state: State = table._unchecked(
            chance=chance, _game=game, _trail=None, **with_values(table, dealt)
        )
        for field in self._resampled:
            state = state._unchecked(
                **with_values(state, [(field, self._fresh(field, state, seed))])
            )
        return self.tracker.of_sample(state, table._trail) if table._trail else state

    def _prepared(self, view: View[Any]) -> tuple[Tally, Dealer | None]:
        """A search samples one view again and again, and one with limits is slow to read."""
        if not (self.may_lie or view.table._trail or self._is_typed):
            return self._unseen(view.table), None
        for earlier, prepared in self._recent:
            if earlier is view or (earlier == view and types_in(earlier) == types_in(view)):
                return prepared
        prepared = self._unseen(view.table), self._dealer(view)
        self._recent = ((view, prepared), *self._recent)[:_REMEMBERED_VIEWS]
        return prepared

    def holdings(
        self, view: View[Any], *, follows: bool = True
    ) -> tuple[list[Card], list[Holding]]:
        """The unseen cards of a view, and each place that can be secret with what may lie there."""
        unseen, trail = self._unseen(view.table)[0], view.table._trail
        limits = Limits(view, unseen, self.tracker.copies)
        known = next(iter(trail.link.known.values())) if trail and follows else None
        held = limits.holdings(self._fields, self._limited, self._face_down, self.may_lie, known)
        return limits.cards, held

    def _dealer(self, view: View[Any]) -> Dealer | None:
        """``None`` if any unseen card may lie anywhere."""
        # Only a table that was changed after it was seen can fit no whereabouts.
        for follows in (True, False):
            unseen, held = self.holdings(view, follows=follows)
            takes = [each for holding in held for each in holding.takes]
            try:
                is_free = takes.count((1 << len(unseen)) - 1) == len(takes)
                return None if is_free else Dealer(unseen, takes)
            except NoDeal as error:
                spot = [spot for holding in held for spot in holding.spots][error.args[0]]
        where = f"{in_words(spot)}, in the view of "
        where += "a spectator" if view.seat is None else f"seat {view.seat}"
        if self.may_lie:
            raise PluginError(
                f"the rule may_lie of {self._name} leaves no card for {where}: it must allow the "
                "cards that truly lie there (`tabletop check` finds the move)"
            )
        if self._is_typed:
            raise PluginError(
                f"the annotations of {self._name} leave no card for {where}: a field must name "
                "the class of each card that can lie there (`tabletop check` finds the move)"
            )
        raise self._miscount()

    def _unseen(self, table: State) -> Tally:
        if found := tally(self._counts, [field.read(table) for field in self._card_fields]):
            spare = len(found[0]) - sum(found[1].values())
            if spare == 0 or (spare > 0 and self._takes_rest):
                return found
        raise self._miscount()

    def _supply(self, unseen: list[Card], gaps: dict[Card, int], seed: str) -> Supply:
        """The quick deal, where all that is known of the unseen cards is their backs."""
        by_back: dict[Card, list[Card]] = {gap: [] for gap in gaps if gap is not BLANK}
        if not by_back:
            return {BLANK: iter(shuffled(unseen, seed, "sample", 0))}
        supply: Supply = {}
        rest: list[Card] = []
        for card in unseen:
            by_back.get(self._face_down[card], rest).append(card)
        for number, (gap, count) in enumerate(gaps.items(), 1):
            if gap is not BLANK:
                fitting = shuffled(by_back[gap], seed, "sample", number)
                if len(fitting) < count:
                    raise self._miscount()
                supply[gap] = iter(fitting[:count])
                rest += fitting[count:]
        supply[BLANK] = iter(shuffled(rest, seed, "sample", 0))
        return supply

    def _miscount(self) -> PluginError:
        return PluginError(
            f"{self._name} has lost or gained a card, so its views cannot be sampled: every card "
            "of the deck must lie in exactly one pile or hand (`tabletop check` finds the move)"
        )

    def _fresh(self, field: Field, state: State, seed: str) -> Any:
        value, declared = field.read(state), field.visibility
        if declared.resample is None or not (
            HIDDEN in value if declared.per_seat else value is HIDDEN
        ):
            return value
        from random import Random

        random = Random(f"{field.owner}:{field.name}:{seed}".encode("utf-8", "surrogatepass"))
        fresh: Any = declared.resample(self._rules, state, random)
        if not declared.per_seat:
            return fresh
        if not isinstance(fresh, tuple | list) or len(fresh) != len(value):
            raise field.fault("needs its resampler to return an entry for each seat")
        return tuple([new if old is HIDDEN else old for old, new in zip(value, fresh, strict=True)])


def _dealt(field: Field, value: Any, supply: Supply) -> Any:
    if value is HIDDEN:
        return (Hand if field.shape.kind is Kind.HAND else Pile)(supply[BLANK])
    return with_places(value, filled, supply, field.fault)
