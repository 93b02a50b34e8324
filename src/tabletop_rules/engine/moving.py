"""Every way of moving cards. Each keeps the marks of who sees them, and adds to the trail."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial, reduce
from operator import and_
from sys import intern
from typing import Any, Final, NamedTuple

from tabletop_rules._speed.accelerator import remembered
from tabletop_rules._speed.fast_copies import copier
from tabletop_rules.components.cards import Card, Deck, listed_cards
from tabletop_rules.components.marks import bits, seats_in, tidy, watchers
from tabletop_rules.components.piles import Hand, Pile, Place, hand_of, pile_of, sorted_hand
from tabletop_rules.description.fields import Fields
from tabletop_rules.engine.locations import Location, Locations
from tabletop_rules.engine.trail import Follower, Tracker, lost_by
from tabletop_rules.errors import PluginError, SetupError, as_whole_number, quote
from tabletop_rules.rules.base import Rules, Where
from tabletop_rules.rules.events import Dealt, Revealed
from tabletop_rules.rules.seats import put
from tabletop_rules.rules.state import State
from tabletop_rules.shapes.places import with_places

ORDER: Final = "order"
"""The stream that orders the cards which leave a secret hand together for a ``top_only`` pile."""


class Route(NamedTuple):
    """How cards get from one place to another."""

    move: Callable[..., Any]
    ends: tuple[str, int | None, str, int | None] | None = None
    """For the accelerator: the field and the index of each end, if no seat learns a card."""


class Mover:
    """The calls of :class:`Rules` that move cards, for one game."""

    def __init__(self, rules: Rules[Any], fields: Callable[[], Fields]) -> None:
        # The fields are read late, since empty_table may count on check_setup. That may move cards.
        self._rules, self._fields = rules, fields
        self._everyone = bits([*rules.seats, None])
        self.routes: Callable[[Where, Where], Route] = remembered(self._route)
        self._remembered: Callable[[Where], Location] = remembered(lambda w: self._at.named(w))

    @cached_property
    def _at(self) -> Locations:
        return Locations(self._fields(), self._rules.players)

    @cached_property
    def tracker(self) -> Tracker:
        """What keeps this game's trails."""
        return Tracker(self._at, self._rules.deck())

    def _named(self, where: Where) -> Location:
        try:
            return self._remembered(where)
        except TypeError:
            raise PluginError(
                f"name a place as 'field' or ('field', seat); got {quote(where)}"
            ) from None

    def _route(self, *ends: Where) -> Route:
        source, target = map(self._at.named, ends)
        general = partial(self._move, source, target)
        is_flat = all(end.field.piece is None and len(end.path) < 2 for end in (source, target))
        is_fixed = source.seers is not None and target.seers is not None and not source.shows_top
        is_flat = is_flat and not (source.cells or target.cells)
        if not (is_flat and is_fixed) or source.field is target.field or target.shows_top:
            return Route(general)
        if (source.seers or 0) & ~(target.seers or 0):
            return Route(general)  # some seat will have something to remember
        store = copier(type(self._rules.empty_table()), source.field.name, target.field.name)
        return _unwatched(source, target, store, general)

    def _move(
        self,
        source: Location,
        target: Location,
        state: State,
        cards: Any,
        at: int,
        under: bool,
        seen_by: Iterable[int | None],
    ) -> State:
        place, shown = source.read(state), 0 if seen_by == () else bits(seen_by)
        cards, at_source = _chosen(place, cards, at), source.seen_by(state)
        if target.shows_top and isinstance(place, Hand) and at_source != self._everyone:
            named = cards.cards if isinstance(cards, Place) else cards
            if len(named) > 1:
                order, chance = state.chance.shuffle(named, stream=ORDER)
                state, cards = state.evolve(chance=chance), tuple(order)

        def moved(at_target: int) -> tuple[State, Place[Any], int]:
            watching = at_source | at_target | shown
            taken, rest = _take(place, cards, at, watching, at_source)
            after = source.write(state, _covered(source, rest, self._everyone))
            if source.shows_top and not at and not isinstance(cards, tuple):
                taken = _covered(source, taken, self._everyone)
            filled = _add(target.read(after), _arriving(taken, target, watching), under)
            return target.write(after, _covered(target, filled, self._everyone)), taken, watching

        # Who sees the target may depend on what lies there.
        at_target = target.seen_by(moved(0)[0]) if target.seers is None else target.seers
        after, taken, watching = moved(at_target)
        old = target.read(state)
        losing = watchers(place._known + old._known) if place._known or old._known else 0
        if taken:
            # Those who saw the cards and will not see them, and those who cannot tell which left.
            knowing = lost_by([place]) | self._everyone * source.shows_top
            losing |= (watching | knowing) & ~at_target & ~target.marks_kept
            is_whole = isinstance(cards, Place) and type(place) is type(old)
            losing |= 0 if is_whole or isinstance(cards, int) else knowing & ~watching
            losing |= 0 if isinstance(place, Hand) or isinstance(cards, int) else knowing
        start = None if isinstance(cards, tuple) else at + len(place) * (at < 0)
        how = source, target, taken.cards, start, under, watching
        return self.tracker.linked(state, after, losing & self._everyone, Follower.moved, *how)

    def rotate(self, state: State, *where: Where) -> State:
        """The state after all the cards of each place have gone to the next, at the same time."""
        locations = list(map(self._named, where))
        if len(set(locations)) < len(locations):
            raise SetupError(f"rotate_cards takes each pile or hand once, not {quote(where)}")
        places = [_covered(each, each.read(state), self._everyone) for each in locations]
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
        at_targets, losing = [each.seen_by(trial) for each in locations], 0
        for at, target in enumerate(locations):
            place, marked = places[at - 1], lost_by([places[at - 1]])
            losing |= (marked | at_sources[at - 1]) & ~at_targets[at] & ~target.marks_kept
            losing |= watchers(place._known) | marked * (type(place) is not type(places[at]))
        how = Follower.rotated, locations
        return self.tracker.linked(state, moved(at_targets), losing & self._everyone, *how)

    def shuffle(self, state: State, where: Where, given: Sequence[Any], stream: str) -> State:
        """The state after the sources have been joined on top of the target, and that shuffled."""
        target, deck = self._named(where), self._rules.deck()
        if len(given) == 1 and isinstance(given[0], Deck) and _is_all(given[0], deck):
            pile, chance = state.chance.shuffle(given[0], stream=stream)
            after = target.write(self._cleared(state), _add(type(target.read(state))(), pile))
            return after.evolve(chance=chance, _trail=None)
        sources = [self._named(each) for each in given if not isinstance(each, Deck)]
        if len(set(sources)) < len(sources):
            raise SetupError(f"shuffle_cards takes each pile or hand once, not {quote(given)}")
        after, losing = state, 0
        for each in {*sources, target}:
            place = each.read(state)
            losing |= lost_by([place]) | (each.seen_by(state) | -each.shows_top) * bool(place)
            after = each.write(after, type(place)())
        named = [card for each in given if isinstance(each, Deck) for card in each]
        own = target.read(state) if target not in sources else Pile()
        if named:
            (after, own), losing = self._gathered(after, named, own), self._everyone
        parts = [
            Pile(each) if isinstance(each, Deck) else self._named(each).read(state)
            for each in given
        ]
        # They are joined as piles, so that exact chance need not draw their cards.
        pile, chance = state.chance.shuffle(
            reduce(_add, [own, *parts[::-1]], Pile()), stream=stream
        )
        after = target.write(after, _add(target.read(after), pile)).evolve(chance=chance)
        if self._is_only_secret(target):
            return after
        how = target, [each for each in sources if each is not target], named
        return self.tracker.linked(state, after, losing & self._everyone, Follower.shuffled, *how)

    def _is_only_secret(self, target: Location) -> bool:
        """Whether all that is unseen lies there, as in a game with one bag."""
        return not target.path and self.tracker.secret == [*target.address] and target.seers == 0

    def _cleared(self, state: State) -> State:
        """The state with every pile and hand empty."""
        changes, pieces = {}, [*state._pieces]
        for field in self._at.fields.card_fields:
            value = with_places(field.read(state), _emptied, None, field.fault)
            if field.piece is None:
                changes[field.name] = value
            else:
                pieces[field.piece] = pieces[field.piece].evolve(**{field.name: value})
        return state.evolve(_pieces=tuple(pieces), **changes)

    def _gathered(
        self, state: State, cards: list[Card], own: Place[Any]
    ) -> tuple[State, Place[Any]]:
        """Take these cards: from off the table, then from public places, then from the others."""
        found = sorted(
            self._at.of_state(state), key=lambda each: bool(each[0].field.visibility.shows)
        )
        lying = Counter([card for _, place in found for card in place]) + Counter(own)
        wanted = Counter(cards) - (Counter(self._rules.deck().cards) - lying)
        for location, place in [*found, (None, own)]:
            if taken := [*(wanted & Counter(place)).elements()]:
                wanted -= Counter(taken)
                place = _take(place, tuple(taken), 0, 0, 0)[1]
                state, own = (location.write(state, place), own) if location else (state, place)
        if wanted:
            raise SetupError(f"the game's deck has no further {next(iter(wanted))} to shuffle")
        return state, own

    def deal(self, state: State, count: int, source: Where, target: Where) -> State:
        """The state after each seat's entry of a field has had cards, and been told which."""
        rules, pile = self._rules, self._named(source).read(state)
        if as_whole_number(count) is None or not 0 <= count * rules.players <= len(pile):
            raise SetupError(
                f"cannot deal {rules.players} hands of {quote(count)} from {len(pile)} cards"
            )
        field = target if isinstance(target, tuple) else (target,)
        for seat in rules.seats:
            before, entry = state, (*field, seat)
            state = Rules.move_cards(rules, state, count, source, entry)
            if state._log is not None:
                sees = self._named(source).seen_by(before) | self._named(entry).seen_by(state)
                cards = self._named(source).read(before).cards[:count]
                told = hand_of(tuple(cards), ()) if sees & bits([seat]) else None
                state = state.emit(Dealt, seat, count, told)
        return state

    def show(self, state: State, where: Where, to: Iterable[int | None] | None, only: Any) -> State:
        """The state after the cards of a place, or some of them, have been shown."""
        location = self._named(where)
        place, seats = location.read(state), self._everyone if to is None else bits(to)
        if seats & ~self._everyone:
            raise SetupError(f"cannot show cards to {quote(to)}: there is no such seat")
        chosen = _chosen(place, place if only is None else only, 0)
        if isinstance(chosen, int) and isinstance(place, Pile):
            chosen = place.take(chosen)[0]
        cards = Hand(chosen)
        after = location.write(state, _marked(place, cards, seats & location.marks_kept))
        # A card that no view can show is still one that its seat's samples leave in place.
        losing = watchers(place._known) | seats & ~location.marks_kept & ~location.seen_by(state)
        after = self.tracker.linked(state, after, losing, Follower.shown, location, cards, seats)
        told = (
            None
            if seats == self._everyone
            else tuple([s for s in seats_in(seats) if s is not None])
        )
        return after.emit(Revealed, location.seat, cards, to=told)


def _is_all(cards: Deck[Any], deck: Deck[Any]) -> bool:
    return cards is deck or (len(cards) == len(deck) and Counter(cards) == Counter(deck))


_NO_CARDS: Final[dict[bool, Place[Any]]] = {False: Pile(), True: Hand()}


def _emptied(place: Place[Any], _: None) -> Place[Any]:
    return _NO_CARDS[isinstance(place, Hand)]


def _marked(place: Place[Any], cards: Iterable[Card], seats: int) -> Place[Any]:
    """A place in which these seats know the first copies of these cards."""
    wanted, marks = Counter(cards), []
    for at, mark in enumerate(place._marks()):
        if is_wanted := wanted.total() and wanted[place.cards[at]] > 0:
            wanted[place.cards[at]] -= 1
        marks.append(mark | seats * bool(is_wanted))
    if wanted.total():
        raise SetupError(f"there is no further {next(iter(+wanted))} in that place to show")
    return place._with_knowledge(tidy(marks))


def _unwatched(
    source: Location, target: Location, store: Callable[..., Any], general: Callable[..., Any]
) -> Route:
    """A move of one card where nobody has, or gets, anything to remember."""
    (out_of, i), (into, j) = [(end.field.name, (*end.path, None)[0]) for end in (source, target)]

    def move(state: Any, card: Any, at: int, under: bool, seen_by: Any) -> Any:
        old_field, new_field = getattr(state, out_of), getattr(state, into)
        try:
            old = old_field if i is None else old_field[i]
            new = new_field if j is None else new_field[j]
            usual = not (at or under or seen_by != () or old._known or new._known or state._trail)
            if type(old) is Hand:
                left = [*old.cards]
                left.remove(card)
                moved, old = card, sorted_hand(tuple(left), ())
            elif usual := usual and type(card) is int and card == 1 and type(old.cards) is tuple:
                moved, old = old.cards[0], pile_of(old.cards[1:], ())
        except (LookupError, AttributeError, ValueError):
            usual = False
        if not usual:
            return general(state, card, at, under, seen_by)
        new = pile_of((moved,) + new.cards, ()) if type(new) is Pile else new.add(moved)
        old = old if i is None else put(old_field, i, old)
        return store(state, old, new if j is None else put(new_field, j, new))

    return Route(move, (intern(out_of), i, intern(into), j))


def _covered(location: Location, place: Place[Any], everyone: int) -> Place[Any]:
    """Everyone knows the top card of a ``top_only`` pile, and will once it is covered."""
    if not (location.shows_top and place):
        return place
    return place._with_knowledge((everyone, *place._marks()[1:]))


def _arriving(taken: Place[Any], target: Location, watching: int) -> Place[Any]:
    """The cards that have left a place, with who will know them at the target."""
    if not (taken._known or watching & target.marks_kept):
        return taken
    return taken._with_knowledge(tidy([(m | watching) & target.marks_kept for m in taken._marks()]))


def _chosen(place: Place[Any], cards: Any, at: int) -> Any:
    """A number of cards, the whole place, or a tuple of the cards that were named."""
    if (count := as_whole_number(cards)) is not None:
        if isinstance(place, Hand):
            raise SetupError(f"a hand has no top to take {count} from: name the cards to move")
        return count
    if at:
        raise SetupError("at= is where to count from, so it needs a number of cards")
    if isinstance(cards, str):
        raise SetupError(f"move a card, such as deck.card({quote(cards)}), not its name")
    if cards is place:
        return place
    named = (cards,) if isinstance(cards, Card) else listed_cards(cards)
    # A list or a new pile of them all has an order, which may be a secret choice.
    has_no_order = len(named) == 1 or type(cards) is type(place) is Hand
    return place if has_no_order and named == place.cards else named


def _take(place: Any, cards: Any, at: int, watching: int, at_source: int) -> tuple[Any, Any]:
    """The cards that leave and the rest. Marks go along only where all can tell which leave."""
    if watchers(place._known):  # the trail takes those marks over
        place = place._with_knowledge(tidy(place._marks()))
    if isinstance(cards, int):
        taken, rest = place.take(cards, at=at)
        return taken, rest
    if isinstance(cards, Place):
        return place, type(place)()
    for card in cards:
        following = watching
        if place._known and isinstance(place, Pile) and card in place:
            # To tell where it lay, a seat must know the pile down to there.
            following &= at_source | reduce(and_, place._marks()[: place.cards.index(card) + 1])
        place = place.remove(card, seen_by=seats_in(following) if place._known else ())
    return pile_of(cards, ()), place


def _add(place: Any, arriving: Place[Any], under: bool = False) -> Any:
    if watchers(place._known):
        place = place._with_knowledge(tidy(place._marks()))
    if under and isinstance(place, Pile):
        return Pile().add(arriving).add(place)
    return place.add(arriving)
