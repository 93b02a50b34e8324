"""From a view back to a full state: the unseen cards are dealt afresh."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, repeat
from typing import Any

from tabletop_rules.assembly.fields import Field, Layout, bare, places, with_values
from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.chance import Chance, shuffled
from tabletop_rules.components.piles import Hand, Pile, Place, hand_of, pile_of
from tabletop_rules.engine.masking import BLANK, face_down
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.state import State
from tabletop_rules.rules.visibility import HIDDEN, Shows

Supply = dict[Card, Iterator[Card]]
"""The cards to deal in place of each kind of unseen card."""


class Sampler:
    """Fills in the secrets of a view's table."""

    def __init__(self, name: str, layout: Layout, rules: Rules[Any]) -> None:
        self._name = name
        self._rules = rules
        self._counts: dict[Card, int] = dict(Counter(rules.deck().cards))
        self._face_down = face_down(rules.deck())
        self._card_fields = [field for field in layout.fields if field.holds_cards]
        secret = [field for field in self._card_fields if field.visibility.shows]
        # The pile of unknown size comes last, and takes what is left.
        self._dealt = sorted(secret, key=lambda field: field.visibility.shows is Shows.NOTHING)
        self._takes_rest = any(field.visibility.shows is Shows.NOTHING for field in secret)
        self._resampled = [field for field in layout.fields if field.visibility.resample]

    def state(self, table: State, seed: str, game: str) -> State:
        """A state that masks to this table, as a function of the table and the seed alone."""
        supply = self._supply(table, seed)
        dealt = [(field, _dealt(field, field.read(table), supply)) for field in self._dealt]
        chance = Chance(f"sample:{seed}")
        state = table._unchecked(chance=chance, _game=game, **with_values(table, dealt))
        for field in self._resampled:
            state = state._unchecked(
                **with_values(state, [(field, self._fresh(field, state, seed))])
            )
        return state

    def _supply(self, table: State, seed: str) -> Supply:
        left = self._counts.copy()
        gaps: dict[Card, int] = {}
        for field in self._card_fields:
            for place in places(field.read(table)):
                cards = place.cards
                if blanks := cards.count(BLANK) if cards and cards[-1] is BLANK else 0:
                    gaps[BLANK] = gaps.get(BLANK, 0) + blanks
                    cards = (
                        () if blanks == len(cards) else tuple([c for c in cards if c is not BLANK])
                    )
                for card in cards:
                    if left.get(card):
                        left[card] -= 1
                    elif type(card) is Unseen:
                        gaps[card] = gaps.get(card, 0) + 1
                    else:
                        raise self._miscount()
        pool: list[Card] = list(chain.from_iterable(map(repeat, left, left.values())))
        spare = len(pool) - sum(gaps.values())
        if spare < 0 or (spare and not self._takes_rest):
            raise self._miscount()
        supply: Supply = {}
        looks = self._face_down
        for number, (gap, count) in enumerate(gaps.items(), 1):
            if gap is not BLANK:
                fitting = shuffled([c for c in pool if looks[c] is gap], seed, "sample", number)
                if len(fitting) < count:
                    raise self._miscount()
                supply[gap] = iter(fitting[:count])
                pool = [card for card in pool if looks[card] is not gap] + list(fitting[count:])
        supply[BLANK] = iter(shuffled(pool, seed, "sample", 0))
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
        hint = bare(field.hint)
        cls = Hand if issubclass(getattr(hint, "__origin__", hint), Hand) else Pile
        return cls(supply[BLANK])
    if not isinstance(value, Place):
        return tuple([_dealt(field, entry, supply) for entry in value])
    cards = value.cards
    if cards and cards[0] is BLANK and cards.count(BLANK) == len(cards):
        cards = tuple(islice(supply[BLANK], len(cards)))
    else:
        cards = tuple([next(supply[card]) if card in supply else card for card in cards])
    return hand_of(cards, value._known) if isinstance(value, Hand) else pile_of(cards, value._known)
