"""``Rules.move_cards`` and ``rotate_cards``: they move cards, and work out who then knows them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from operator import and_
from sys import intern
from typing import Any, NamedTuple

from tabletop_rules._speed.accelerator import remembered
from tabletop_rules._speed.fast_copies import copier
from tabletop_rules.components.cards import Card, listed_cards
from tabletop_rules.components.knowledge import bits, seats_in, tidy
from tabletop_rules.components.piles import Hand, Pile, Place, pile_of, sorted_hand
from tabletop_rules.components.pools import turned_over
from tabletop_rules.description.fields import Fields
from tabletop_rules.engine.locations import Location
from tabletop_rules.errors import SetupError, as_whole_number, quote
from tabletop_rules.rules.base import Rules, Where
from tabletop_rules.rules.seats import put
from tabletop_rules.rules.state import State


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
