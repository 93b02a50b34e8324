"""``Rules.move_cards`` and ``rotate_cards``: they move cards, and work out who then knows them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial, reduce
from operator import and_
from sys import intern
from typing import Any, NamedTuple, Self

import attrs

from tabletop_rules._speed.accelerator import remembered
from tabletop_rules._speed.fast_copies import copier
from tabletop_rules.components.cards import Card, listed_cards
from tabletop_rules.components.knowledge import bits, seats_in, tidy
from tabletop_rules.components.piles import Hand, Pile, Place, pile_of, sorted_hand
from tabletop_rules.components.pools import turned_over
from tabletop_rules.description.fields import Field, Fields
from tabletop_rules.errors import PluginError, SetupError, as_whole_number, quote, unknown
from tabletop_rules.rules.base import Rules, Where
from tabletop_rules.rules.seats import put
from tabletop_rules.rules.state import State
from tabletop_rules.rules.visibility import Shows, is_owner
from tabletop_rules.shapes.places import entry_at, with_entry


@attrs.frozen
class Location:
    """A field that holds cards, and the indices that lead from it to a pile or a hand."""

    field: Field
    path: tuple[int, ...]
    everyone: tuple[int | None, ...]

    @classmethod
    def of(cls, where: Where, fields: Fields, players: int) -> Self:
        """The location that a rule named."""
        words = list(where) if isinstance(where, tuple) else [where]
        piece = None
        if words and isinstance(words[0], type):
            if (named := words.pop(0)) not in fields.pieces:
                raise PluginError(f"cannot move cards: {quote(named)} is no piece of this game")
            piece = fields.pieces.index(named)
        name, *indices = words or [None]
        of_cards = {f.name: f for f in fields if f.holds_cards and f.piece == piece}
        if not isinstance(name, str) or name not in of_cards:
            raise PluginError(f"cannot move cards: {unknown('field of cards', name, of_cards)}")
        # Routes are remembered by equality, so an index counts by its value alone.
        path = [hash(at) for at in indices if at == hash(at) and at >= 0]
        if len(path) < len(indices):
            raise of_cards[name].fault(f"takes indices from 0; got {quote(where)}")
        if of_cards[name].visibility.per_seat and not path:
            raise of_cards[name].fault(f"has an entry for each seat: write ({name!r}, seat)")
        return cls(of_cards[name], tuple(path), (*range(players), None))

    @cached_property
    def seers(self) -> int | None:
        """The bits of those who see the faces here, or ``None`` if that depends on the state."""
        declared = self.field.visibility
        if declared.shows is None:
            return bits(self.everyone)
        if declared.sees is is_owner:
            return bits(self.path[:1])
        return None if declared.sees else 0

    @cached_property
    def marks_kept(self) -> int:
        """No seat remembers a card that is public, or that lies in a pile of unknown size.

        Nor one in a public place that a variant has hidden, since that is the variant's point.
        """
        forgets = self.field.was_public or self.field.visibility.shows in (None, Shows.NOTHING)
        return 0 if forgets else -1

    def seen_by(self, state: State) -> int:
        """The bits of those who see the faces here in this state."""
        if self.seers is not None:
            return self.seers
        sees, owner = self.field.visibility.shows_faces, next(iter(self.path), None)
        return bits([seat for seat in self.everyone if sees(state, seat, owner)])

    def read(self, state: State) -> Place[Any]:
        """The pile or the hand."""
        value = entry_at(self.field.read(state), self.path)
        if not isinstance(value, Place):
            where = quote((self.field.name, *self.path) if self.path else self.field.name)
            problem = "needs a further index in" if isinstance(value, tuple) else "has nothing at"
            raise self.field.fault(f"{problem} {where}: name one pile or hand")
        return value

    def write(self, state: State, place: Place[Any]) -> State:
        """The state with another pile or hand here."""
        field = self.field
        change = {field.name: with_entry(field.read(state), self.path, place)}
        if field.piece is None:
            return state.evolve(**change)
        return state.with_piece(state._pieces[field.piece].evolve(**change))


class Route(NamedTuple):
    """How cards get from one place to another."""

    move: Callable[..., Any]
    ends: tuple[str, int | None, str, int | None] | None = None
    """The field and the index of each end, if no seat learns a card that it must remember."""


def routes(rules: Rules[Any], fields: Callable[[], Fields]) -> Callable[[Where, Where], Route]:
    """A function that gives the route for a source and a target."""
    return remembered(lambda *ends: _route(rules, fields(), ends))


def _route(rules: Rules[Any], fields: Fields, ends: tuple[Where, ...]) -> Route:
    source, target = [Location.of(where, fields, rules.players) for where in ends]
    careful = partial(_move, source, target)
    is_plain = all(end.field.piece is None and len(end.path) < 2 for end in (source, target))
    if not is_plain or source.field is target.field or source.seers is None or target.seers is None:
        return Route(careful)
    if source.seers & ~target.seers & target.marks_kept:
        return Route(careful)  # some seat will have something to remember
    store = copier(type(rules.empty_table()), source.field.name, target.field.name)
    return _quick(source, target, store, careful)


def _quick(
    source: Location, target: Location, store: Callable[..., Any], careful: Callable[..., Any]
) -> Route:
    """The usual case: one card moves, nobody has been shown any, and nobody learns one."""
    (out_of, i), (into, j) = [(end.field.name, (*end.path, None)[0]) for end in (source, target)]

    def move(state: Any, card: Any, at: int, under: bool, seen_by: Any) -> Any:
        old_field, new_field = getattr(state, out_of), getattr(state, into)
        try:
            old = old_field if i is None else old_field[i]
            new = new_field if j is None else new_field[j]
            usual = not (at or under or seen_by != () or old._known or new._known)
            if type(old) is Hand:
                left = [*old.cards]
                left.remove(card)
                moved, old = card, sorted_hand(tuple(left), ())
            elif usual := usual and type(card) is int and card == 1 and type(old.cards) is tuple:
                moved, old = old.cards[0], pile_of(old.cards[1:], ())
        except (LookupError, AttributeError, ValueError):
            usual = False
        if not usual:
            return careful(state, card, at, under, seen_by)
        new = pile_of((moved,) + new.cards, ()) if type(new) is Pile else new.add(moved)
        old = old if i is None else put(old_field, i, old)
        return store(state, old, new if j is None else put(new_field, j, new))

    return Route(move, (intern(out_of), i, intern(into), j))


def _move(
    source: Location,
    target: Location,
    state: State,
    cards: Any,
    at: int,
    under: bool,
    seen_by: Iterable[int | None],
) -> State:
    place, shown = source.read(state), bits(seen_by)
    cards = _chosen(place, cards, at)
    at_source = source.seen_by(state)

    def moved(at_target: int) -> State:
        watching = at_source | at_target | shown
        taken, rest = _take(place, cards, at, watching, at_source)
        after = source.write(state, rest)
        arriving = _arriving(taken, target, watching)
        return target.write(after, _add(target.read(after), arriving, under))

    # Who sees the target may depend on what lies there.
    return moved(target.seen_by(moved(0)) if target.seers is None else target.seers)


def rotated(fields: Callable[[], Fields], players: int, state: State, *where: Where) -> State:
    """The state after all the cards of each place have gone to the next, at the same time."""
    locations = [Location.of(each, fields(), players) for each in where]
    if len({(id(each.field), each.path) for each in locations}) < len(locations):
        raise SetupError(f"rotate_cards takes each pile or hand once, not {quote(where)}")
    places = [each.read(state) for each in locations]
    at_sources = [each.seen_by(state) for each in locations]

    def moved(at_targets: Sequence[int]) -> State:
        after = state
        for at, target in enumerate(locations):
            arriving = _arriving(places[at - 1], target, at_sources[at - 1] | at_targets[at])
            after = target.write(after, _add(type(places[at])(), arriving))
        return after

    # Who sees a place may depend on what lies there.
    is_fixed = all(each.seers is not None for each in locations)
    trial = state if is_fixed else moved([0] * len(locations))
    return moved([each.seen_by(trial) for each in locations])


def _arriving(taken: Place[Any], target: Location, watching: int) -> Place[Any]:
    """The cards that have left a place, with who will know them at the target."""
    # A seat that always sees the target needs no mark to know what is there.
    learning = watching & ~(target.seers or 0)
    marks = [(mark | learning) & target.marks_kept for mark in taken._marks()]
    shares = turned_over(taken._shares, taken.cards, [watching] * len(taken))
    return taken._with_knowledge(tidy(marks, shares))


def _chosen(place: Place[Any], cards: Any, at: int) -> int | Place[Any] | tuple[Card, ...]:
    """A number of cards, the whole place, or the cards that were named."""
    if (count := as_whole_number(cards)) is not None:
        if isinstance(place, Hand):
            raise SetupError(f"a hand has no top to take {count} from: name the cards to move")
        return count
    if at:
        raise SetupError("at= is where to count from, so it needs a number of cards")
    if isinstance(cards, str):
        raise SetupError(f"move a card, such as deck.card({quote(cards)}), not its name")
    named = (cards,) if isinstance(cards, Card) else listed_cards(cards)
    # A list or a new pile of them all has an order, which may be a secret choice.
    has_no_order = len(named) == 1 or type(cards) is type(place) is Hand
    is_all = cards is place or (has_no_order and named == place.cards)
    return place if is_all else named


def _take(
    place: Any, cards: int | Place[Any] | tuple[Card, ...], at: int, watching: int, at_source: int
) -> tuple[Place[Any], Place[Any]]:
    """The cards that leave and the rest. Marks go along only where all can tell which leave."""
    if isinstance(cards, int):
        taken, rest = place.take(cards, at=at)
        return taken, rest
    if isinstance(cards, Place):
        return place, type(place)()
    for card in cards:
        following = watching
        if isinstance(place, Pile) and card in place:
            # To tell where it lay, a seat must know the pile down to there.
            following &= at_source | reduce(and_, place._marks()[: place.cards.index(card) + 1])
        place = place.remove(card, seen_by=seats_in(following))
    return Pile(cards), place


def _add(place: Any, arriving: Place[Any], under: bool = False) -> Any:
    if under and isinstance(place, Pile):
        return Pile().add(arriving).add(place)
    return place.add(arriving)
