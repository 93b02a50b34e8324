"""Every way of moving cards. Each keeps the marks of who sees them, and adds to the trail.

A seat *loses* a card when it knows more of it than marks can say. From then on it has a trail.
Whether it does must depend only on what that seat saw.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial, reduce
from operator import and_
from sys import intern
from typing import Any, Final, NamedTuple

from tabletop_rules._speed.accelerator import remembered
from tabletop_rules._speed.fast_copies import copier
from tabletop_rules.components.cards import Card, Deck, listed_cards
from tabletop_rules.components.chance import Chance
from tabletop_rules.components.marks import bit_of, bits, knowers, seats_in, tidy, watchers
from tabletop_rules.components.piles import Hand, Pile, Place, hand_of, pile_of, sorted_hand
from tabletop_rules.description.fields import Fields, with_values
from tabletop_rules.engine.following import BLIND, Follower, Leg, Places
from tabletop_rules.engine.locations import Location, Locations, emptied, written
from tabletop_rules.engine.trail import Tracker
from tabletop_rules.errors import PluginError, SetupError, as_whole_number, quote
from tabletop_rules.rules.base import Rules, Where
from tabletop_rules.rules.events import Dealt, Revealed
from tabletop_rules.rules.seats import put
from tabletop_rules.rules.state import State
from tabletop_rules.shapes.places import entry_at

ORDER: Final = "order"
"""The stream that orders a hand: to take cards blindly, or lay several on a ``top_only`` pile."""

_move_cards: Final = Rules.move_cards  # a game may have its own member of that name


class Route(NamedTuple):
    """How cards get from one place to another."""

    move: Callable[..., Any]
    source: object
    """This and the next are each end's ``plan``, for the accelerator."""
    target: object
    tracker: Tracker
    fields: tuple[str, ...]
    is_plain: bool
    """Whether it joins two fields of the state, and no seat learns a card to remember."""


class Mover:
    """The calls of :class:`Rules` that move cards, for one game."""

    def __init__(self, rules: Rules[Any], fields: Callable[[], Fields]) -> None:
        # The fields are read late, since empty_table may count on check_setup. That may move cards.
        self._rules, self._fields = rules, fields
        self._everyone = bits([*rules.seats, None])
        self.routes: Callable[[Where, Where], Route] = remembered(self._route)
        self.clearings: Callable[[Where], Any] = remembered(self._clearing)
        self.deals: Callable[[Where, Where], Any] = remembered(self._deal)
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
        move: Callable[..., Any] = partial(self._move, source, target)
        is_plain = source.field is not target.field and not source.always & ~target.always
        for end in (source, target):
            is_flat = end.piece is None and len(end.path) < 2 and not end.cells
            is_plain &= is_flat and end.seers is not None and not end.shows_top
        if is_plain:
            store = copier(type(self._at.fields.first), source.name, target.name)
            move = _unmarked(source, target, store, self.tracker, move)
        return Route(
            move,
            source.plan,
            source is not target and target.plan,
            self.tracker,
            self.tracker.fields,
            is_plain,
        )

    def _clearing(self, where: Where) -> object:
        """The deck, the target's field and all those with cards, if all are the state's own."""
        fields, target = self._at.fields.card_fields, self._named(where)
        if target.path or any(field.piece is not None for field in fields):
            return None
        return self._rules.deck(), intern(target.field.name), *[intern(f.name) for f in fields]

    def _deal(self, source: Where, target: Where) -> object:
        """The two fields and the number of seats, if no seat gets a card to remember."""
        if (
            type(source) is str
            and type(target) is str
            and self.routes(source, (target, 0)).is_plain
        ):
            return intern(source), intern(target), self._rules.players
        return None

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
        watching = source.seen_by(state) | target.always | (0 if seen_by == () else bits(seen_by))
        old, new = source.read(state), target.read(state)
        if isinstance(old, Hand) and not at and (count := as_whole_number(cards)) is not None:
            if not 0 <= count <= len(old):
                raise SetupError(f"cannot take {count} cards from a hand of {len(old)}")
            state, order = in_random_order(state, old.cards)
            chosen: tuple[tuple[Card, ...], int | None] = order[:count], BLIND
        else:
            chosen = _chosen(old, cards, at)
        kinds = isinstance(old, Hand), isinstance(new, Hand)
        leg = Leg(source, target, *chosen, bool(under and new.cards), watching, *kinds)
        return self._carry(state, [leg])

    def rotate(self, state: State, *where: Where) -> State:
        """The state after all the cards of each place have gone to the next, at the same time."""
        ends = list(map(self._named, where))
        if len(set(ends)) < len(ends):
            raise SetupError(f"rotate_cards takes each pile or hand once, not {quote(where)}")
        legs = [_whole(state, ends[at - 1], target) for at, target in enumerate(ends)]
        return self._carry(state, legs)

    def _carry(self, state: State, legs: list[Leg]) -> State:
        for number, leg in enumerate(legs):
            is_secret = leg.target.shows_top and ~leg.watching & self._everyone
            if is_secret and len(leg.cards) > 1 and leg.from_hand and leg.at != BLIND:
                state, cards = in_random_order(state, leg.cards)
                legs[number] = leg._replace(cards=cards, at=None)
        after, losing = _carried(state, legs)
        is_seen_more = False
        for number, leg in enumerate(legs):  # who sees a target may depend on what lies there
            if (seers := leg.target.seen_by(after)) & ~leg.watching:
                legs[number], is_seen_more = Leg(*leg[:5], leg.watching | seers, *leg[6:]), True
        if is_seen_more:
            after, losing = _carried(state, legs)
        if not (losing or state._trail):
            return after
        legs = [Leg(*leg[:8], leg.source.face_up(after), leg.target.face_up(after)) for leg in legs]
        return self.tracker.linked(state, after, losing & self._everyone, (Follower.moved, *legs))

    def shuffle(self, state: State, where: Where, given: Sequence[Any], stream: str) -> State:
        """The state after the sources have been joined on top of the target, and that shuffled."""
        target = self._named(where)
        if not isinstance(stream, str):
            raise SetupError(f"the name of a stream is text, not {quote(stream)}")
        if len(given) == 1 and type(given[0]) is Deck and self._is_all(given[0].cards):
            pile, chance = _mixed(state, given[0], target, stream)
            if (plan := self.clearings(where)) and type(getattr(state, plan[1])) is Pile:
                empty = {name: emptied(getattr(state, name)) for name in plan[2:]}
                return state.evolve(chance=chance, _trail=None, **empty | {plan[1]: pile})
            state = self._at.cleared(state, chance=chance, _trail=None)
            return written(state, {target: emptied(target.read(state)).add(pile)})
        parts: list[Any] = [*map(self._source, given)]
        if target not in parts:
            parts.append(target)
        named = [card for each in parts if type(each) is not Location for card in each.cards]
        if named:
            state = self._gathered(state, named, target)
        joined, places, legs, losing = None, Places(), [], self._everyone if named else 0
        into_hand = isinstance(into := target.read(state), Hand)
        for at in parts:
            place = into if at is target else at.read(state) if type(at) is Location else at
            # They are joined as piles, so that exact chance need not draw their cards.
            pile = pile_of(place.cards, ())
            joined = pile if joined is None else pile.add(joined) if pile.cards else joined
            if place is at:
                continue
            if at in places:
                raise SetupError(f"shuffle_cards takes each pile or hand once, not {quote(given)}")
            places[at] = emptied(place)
            if place.cards:
                seers, from_hand = at.seen_by(state), isinstance(place, Hand)
                legs.append(Leg(at, target, place.cards, 0, False, seers, from_hand, into_hand))
                losing |= seers | knowers(place._known) | -at.shows_top
        pile, chance = _mixed(state, joined, target, stream)
        places[target] = result = pile if type(into) is Pile else emptied(into).add(pile)
        after = written(state, places, chance=chance)
        if target.address == self._at.only_secret and target.seers == 0:
            # No seat knows more than its view shows.
            return after._with_trail(None) if after._trail else after
        step = Follower.shuffled, target, result, legs, named
        return self.tracker.linked(state, after, losing & self._everyone, step)

    def _is_all(self, cards: tuple[Card, ...]) -> bool:
        """Whether these are the whole deck, after whose shuffle nobody knows anything."""
        deck = self._rules.deck().cards
        return cards is deck or (len(cards) == len(deck) and Hand(cards) == Hand(deck))

    def _source(self, given: Any) -> Location | Deck[Any]:
        if type(given) not in (str, tuple) and isinstance(given, Place | Card | list):
            raise SetupError(
                f"shuffle_cards takes the name of a place, or cards in a Deck, not {quote(given)}"
            )
        return given if isinstance(given, Deck) else self._named(given)

    def _gathered(self, state: State, cards: list[Card], target: Location) -> State:
        """Take these cards off the table, unless they are: from public places first."""
        places = dict(self._at.of_state(state))
        lying = Counter([card for place in places.values() for card in place])
        wanted, changed = Counter(cards) - (Counter(self._rules.deck().cards) - lying), {}
        for at in sorted(places, key=lambda at: (at is target, at.always != self._everyone)):
            for card in [*(wanted & Counter(places[at])).elements()] if wanted.total() else ():
                wanted[card] -= 1
                changed[at] = places[at] = places[at]._less(card, 0)
        if wanted.total():
            raise SetupError(f"the game's deck has no further {next(iter(+wanted))} to shuffle")
        return written(state, changed)

    def deal(self, state: State, count: int, source: Where, target: Where) -> State:
        """The state after each seat's entry of a field has had cards, and been told which."""
        rules, field = self._rules, target if isinstance(target, tuple) else (target,)
        if (after := self._dealt_plainly(state, count, source, target)) is not None:
            return after
        stock, last = self._named(source), self._named((*field, rules.players - 1))
        size = len((pile := stock.read(state)).cards)
        if as_whole_number(count) is None or not 0 <= count * rules.players <= size:
            raise SetupError(
                f"cannot deal {rules.players} hands of {quote(count)} from {size} cards"
            )
        if (entries := last.field.read(state)) == () and last.field.shape.entry.is_place:
            entries = (last.field.shape.entry.cls(),) * rules.players  # `()` was its first value
            state = state.evolve(**with_values(state, [(last.field, entries)]))
        if not isinstance(entry_at(entries, last.path), Place):
            raise SetupError(
                f"deal to a field with a pile or a hand for each seat, not to {quote(target)}"
            )
        if isinstance(pile, Hand):
            raise SetupError("a hand has no top to deal from: shuffle its cards into a pile")
        dealt = [pile.cards[seat * count : (seat + 1) * count] for seat in rules.seats]
        after = state
        for seat in rules.seats:
            after = _move_cards(rules, after, count, source, (*field, seat))
        for seat, cards in enumerate(dealt) if state._log is not None else ():
            sees = (stock.seen_by(state) | self._named((*field, seat)).seen_by(after)) & bit_of(
                seat
            )
            after = after.emit(Dealt, seat, int(count), hand_of(tuple(cards), ()) if sees else None)
        return after

    def _dealt_plainly(self, state: State, count: int, source: Any, target: Any) -> State | None:
        """The usual deal, in one step: to empty hands, with no card to remember and no events."""
        is_named = type(source) is type(target) is str and not (state._trail or state._log)
        if not is_named or not (plan := self.deals(source, target)):
            return None
        pile, hands = getattr(state, source), getattr(state, target)
        if (
            type(pile) is not Pile
            or pile._known
            or type(hands) is not tuple
            or len(hands) != plan[2]
        ):
            return None
        if type(count) is not int or not 0 <= count * len(hands) <= len(pile.cards):
            return None
        for hand in hands:
            if type(hand) is not Hand or hand.cards:
                return None
        hands, pile = pile.deal(len(hands), count)
        return state.evolve(**{source: pile, target: hands})

    def show(self, state: State, where: Where, to: Iterable[int | None] | None, only: Any) -> State:
        """The state after the cards of a place, or some of them, have been shown."""
        location = self._named(where)
        place, seats = location.read(state), self._everyone if to is None else bits(to)
        if seats & ~self._everyone:
            raise SetupError(f"cannot show cards to {quote(to)}: there is no such seat")
        cards, at = _chosen(place, place if only is None else only, 0)
        positions = _positions(place, cards) if at is None else range(len(cards))
        shown = seats & location.marks_kept
        marks = [mark | shown * (at in positions) for at, mark in enumerate(place._marks())]
        after = written(state, {location: place._with_knowledge(tidy(marks))})
        losing = (watchers(place._known) | seats & location.forgets) & self._everyone
        after = self.tracker.linked(
            state, after, losing, (Follower.shown, location, place, positions, seats)
        )
        told = None if seats == self._everyone else tuple(seats_in(seats & ~bit_of(None)))
        return after.emit(Revealed, location.seat, Hand(cards), to=told)  # type: ignore[arg-type]


def _mixed(state: State, cards: Any, target: Location, stream: str) -> tuple[Pile[Any], Chance]:
    """A hand has no order, so cards for one use up no chance, and no entry of a script."""
    if isinstance(target.read(state), Hand):
        return pile_of(cards.cards, ()), state.chance
    return state.chance.shuffle(cards, stream=stream)


def in_random_order(state: State, cards: tuple[Card, ...]) -> tuple[State, tuple[Card, ...]]:
    """Cards of a hand in an order, and the state that has drawn that."""
    order, chance = state.chance.shuffle(cards, stream=ORDER)
    return state.evolve(chance=chance), order.cards


def _chosen(place: Place[Any], cards: Any, at: int) -> tuple[tuple[Card, ...], int | None]:
    """The cards that a rule means, and the position of the first, unless it picks them by name."""
    if not isinstance(cards, Card | Place) and (count := as_whole_number(cards)) is not None:
        if not isinstance(place, Pile):
            raise SetupError(f"a hand has no top to take {count} from: name the cards")
        return place.take(count, at=at)[0].cards, at + len(place) * (at < 0)
    if at:
        raise SetupError("at= is where to count from, so it needs a number of cards")
    if isinstance(cards, str):
        raise SetupError(f"give a card, such as deck.card({quote(cards)}), not its name")
    if cards is place:
        return place.cards, 0
    named = (cards,) if isinstance(cards, Card) else listed_cards(cards)
    # A list or a new pile of them all has an order, which may be a secret choice.
    has_no_order = len(named) == 1 or type(cards) is type(place) is Hand
    return named, 0 if has_no_order and named == place.cards else None


def _positions(place: Place[Any], cards: Iterable[Card]) -> set[int]:
    """Those of the first copies of these cards."""
    found: set[int] = set()
    for card in cards:
        copies = (at for at in range(len(place)) if at not in found and place.cards[at] is card)
        if (at := next(copies, None)) is None:
            raise SetupError(f"there is no {'further ' * (card in place)}{card} there to show")
        found.add(at)
    return found


def _whole(state: State, source: Location, target: Location) -> Leg:
    """The leg of all the cards of a place."""
    old, watching = source.read(state), source.seen_by(state) | target.always
    kinds = isinstance(old, Hand), isinstance(target.read(state), Hand)
    return Leg(source, target, old.cards, 0, False, watching, *kinds)


def _carried(state: State, legs: Sequence[Leg]) -> tuple[State, int]:
    """The state after the cards of all legs have left and then arrived, and who loses any."""
    places: Places = {}
    losing, moving = 0, []
    for leg in legs:
        for end in (leg.source, leg.target):
            place = end.read(state)
            if place._known and (watched := watchers(place._known)):  # the trail takes those over
                place, losing = place._with_knowledge(tidy(place._marks())), losing | watched
            places[end] = end.with_top_known(place) if end.shows_top else place
    for leg in legs:
        taken, places[leg.source], lost = _lifted(state, places[leg.source], leg)
        moving.append(taken)
        losing |= lost
    for leg, taken in zip(legs, moving, strict=True):
        _, target, cards, _, under, watching = leg[:6]
        old: Any = places[target]
        if cards and (taken._known or watching & ~target.always):
            marks = [mark | watching for mark in taken._marks()]
            losing |= knowers(marks) & target.forgets
            if isinstance(taken, Hand) and isinstance(
                old, Pile
            ):  # it has no order to keep marks in
                losing |= knowers(marks) & ~reduce(and_, marks)
            taken = taken._with_knowledge(tidy([mark & target.marks_kept for mark in marks]))
        is_under = under and isinstance(old, Pile)
        places[target] = Pile().add(taken).add(old) if is_under else old.add(taken)
    for end in places:
        if end.shows_top:
            places[end] = end.with_top_known(places[end])
    return written(state, places), losing


def _lifted(state: State, place: Any, leg: Leg) -> tuple[Place[Any], Place[Any], int]:
    """The cards that leave, the rest, and who can no longer place a card that they knew there."""
    if leg.at is not None and leg.at != BLIND:
        if isinstance(place, Hand):
            return place, sorted_hand((), ()), 0
        taken, rest = place.take(len(leg.cards), at=leg.at)
        return taken, rest, 0
    losing = 0
    if leg.at == BLIND and place._known:  # to those who do not see the cards, it is a shuffle
        losing = knowers(place._known) & ~leg.watching
        place = place._with_knowledge(tidy([mark & leg.watching for mark in place._marks()]))
    for card in leg.cards:
        following = leg.watching
        if place._known and isinstance(place, Pile) and card in place:
            # To tell where it lay, a seat must see the pile or know it down to there.
            above = place._marks()[: place.cards.index(card) + 1]
            following &= leg.source.seen_by(state) | reduce(and_, above)
        losing |= knowers(place._known) & ~following
        place = place._less(card, following)
    return pile_of(leg.cards, ()), place, losing


def _unmarked(
    source: Location,
    target: Location,
    store: Callable[..., Any],
    tracker: Tracker,
    general: Callable[..., Any],
) -> Callable[..., Any]:
    """The commonest move, several times quicker: one card, no marks, and no seat that gets any."""
    (out_of, i), (into, j) = [(end.name, (*end.path, None)[0]) for end in (source, target)]

    def move(state: Any, card: Any, at: int, under: bool, seen_by: Any) -> Any:
        old = old_field = getattr(state, out_of)
        new = new_field = getattr(state, into)
        moved = None
        try:
            if i is not None:
                old = old[i]
            if j is not None:
                new = new[j]
            if at or under or seen_by != () or old._known or new._known:
                pass
            elif type(old) is Hand:
                left = [*old.cards]
                left.remove(card)
                moved, old = card, sorted_hand(tuple(left), ())
            elif type(card) is int and card == 1 and type(cards := old.cards) is tuple:
                moved, old = cards[0], pile_of(cards[1:], ())
        except (LookupError, AttributeError, ValueError):
            pass
        if moved is None:
            return general(state, card, at, under, seen_by)
        new = pile_of((moved,) + new.cards, ()) if type(new) is Pile else new.add(moved)
        after = store(
            state,
            old if i is None else put(old_field, i, old),
            new if j is None else put(new_field, j, new),
        )
        if state._trail is None:
            return after
        kinds = isinstance(old, Hand), isinstance(new, Hand)
        leg = Leg(
            source, target, (moved,), None if moved is card else 0, False, target.always, *kinds
        )
        return tracker.linked(state, after, 0, (Follower.moved, leg))

    return move
