"""A table with every kind of place, on which the library plays the oracle's steps."""

from collections import Counter
from functools import cache

import attrs

import tabletop_rules as tr
from tabletop_rules.engine.game import sampler_of
from tests.engine import oracle
from tests.engine.toys import variant


def has_the_turn(state, seat):
    return seat == state.turn


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only()
    packs: tr.PerSeat[tr.Hand] = tr.owner_only()
    rows: tr.PerSeat[tr.Pile] = tr.owner_only()
    racks: tr.PerSeat[tr.Pile] = tr.each_seen_by(lambda _, seat, owner: seat not in (owner, None))
    decks: tr.PerSeat[tr.Pile] = tr.count_only()
    discards: tr.PerSeat[tr.Pile] = tr.public()
    heaps: tr.PerSeat[tr.Pile] = tr.top_only()
    stock: tr.Pile = tr.count_only()
    bag: tr.Hand = tr.count_only()
    shop: tr.Hand = tr.public()
    box: tr.Pile = tr.nobody()
    dossier: tr.Pile = tr.seen_by(has_the_turn)
    folder: tr.Hand = tr.seen_by(has_the_turn)
    grid: tuple[tuple[tr.Pile, ...], ...] = tr.backs_only(((tr.Pile(), tr.Pile()),))
    fan: tr.Pile = tr.top_back_only()
    covered: tr.Pile = tr.public()  # the variant hides it


@attrs.frozen
class Luggage(tr.Piece):
    pouches: tr.PerSeat[tr.Hand] = tr.owner_only()
    chest: tr.Pile = tr.count_only()


@cache
def _card(letter):
    return tr.Card(letter.lower(), back="gold" * letter.isupper())


def cards(letters):
    return [*map(_card, letters)]


def letters(place):
    return "".join([card.name.upper() if card.back else card.name for card in place])


@cache
def load(deck):
    class CardTable(tr.Rules[Table]):
        name, player_counts = "card-table", (3,)

        def deck(self):
            return tr.Deck(cards(deck))

        def legal_actions(self, state):
            return [tr.Action("wait")]

        @tr.action("wait")
        def wait(self, state):
            return state

        def scores(self, state):
            return (0, 0, 0)

    hiding = variant(tr.redeclare("covered", tr.count_only()), game="card-table", piece=Luggage)
    return tr.load(CardTable, players=3, variants=[hiding])


def where(place):
    return (Luggage, *place) if hasattr(Luggage, place[0]) else place


def read(state, place):
    value = getattr(state.piece(Luggage) if hasattr(Luggage, place[0]) else state, place[0])
    for index in place[1:]:
        value = value[index]
    return value


def write(state, place, value):
    if place[1:]:
        return state.with_entry(*where(place), value)
    if hasattr(Luggage, place[0]):
        return state.with_piece(state.piece(Luggage).evolve(**{place[0]: value}))
    return state.evolve(**{place[0]: value})


def position_of(state):
    found = {place: letters(held) for place in oracle.PLACES if (held := read(state, place)).cards}
    return found | {oracle.TURN: state.turn}


def _fixed(state, stream, *orders):
    script = tr.Script(streams={stream: [cards(order) for order in orders]})
    return state.evolve(chance=tr.Chance(0, script=script))


def played(game, state, step, choice, number):
    """The state after a step of the oracle has gone this way."""
    rules, stream = game.rules, f"step-{number}"
    if getattr(step, "by_hand", False):
        return _by_hand(state, step, choice, stream)
    match step:
        case oracle.Move(source, target, _, at, under, seen_by):
            picked, held = cards(choice[0]), read(state, source)
            moved = len(picked) if at is not None else tr.Hand(picked)
            order, ends = choice[1], (where(source), where(target))
            if step.blind:
                moved, order = len(picked), order + oracle._less(letters(held), order)
            state = _fixed(state, "order", order)
            at = min(at or 0, len(held))
            return rules.move_cards(state, moved, *ends, at=at, under=under, seen_by=seen_by)
        case oracle.Deal(source, field, count):
            ends = where(source), where((field,))
            return rules.deal_cards(state, count, *ends) if choice else state
        case oracle.Shuffle(target, sources, named):
            given = [*map(where, sources), *[tr.Deck(cards(named))] * bool(named)]
            state = _fixed(state, stream, choice)
            return rules.shuffle_cards(state, where(target), *given, stream=stream)
        case oracle.Rotate(places):
            return rules.rotate_cards(_fixed(state, "order", *choice), *map(where, places))
        case oracle.Show(place, to, _, picks):
            only = cards(choice) if picks else len(choice)
            return rules.show_cards(state, where(place), to=to, only=only)
    return state.with_turn(step.seat)


def _by_hand(state, step, choice, stream):
    """The same with the calls of piles and hands, and ``evolve``."""
    match step:
        case oracle.Move(source, target, _, at, under, seen_by):
            rest, taken = read(state, source), cards(choice[0])
            if at is not None:
                taken, rest = rest.take(len(taken), at=min(at, len(rest)))
            elif len(taken) == len(rest) and isinstance(rest, tr.Hand):
                taken, rest = rest, tr.Hand()
            else:
                for card in taken:
                    rest = rest.remove(card, seen_by=seen_by)
            old = read(state := write(state, source, rest), target)
            is_under = under and isinstance(old, tr.Pile)
            return write(
                state, target, tr.Pile().add(taken).add(old) if is_under else old.add(taken)
            )
        case oracle.Shuffle(target, sources, _, seen_by):
            for place in {*sources, target}:
                state = write(state, place, type(read(state, place))())
            chance = _fixed(state, stream, choice).chance
            pile, _ = chance.shuffle(cards(sorted(choice)), stream=stream, seen_by=seen_by)
            return write(state, target, read(state, target).add(pile))
        case oracle.Rotate(places):
            held = [read(state, place) for place in places]
            for at, place in enumerate(places):
                state = write(state, place, type(held[at])().add(held[at - 1]))
            return state
    held = read(state, step.place)
    if isinstance(held, tr.Hand):
        return write(state, step.place, held.shown_to(*step.to, only=cards(choice)))
    top, rest = held.take(len(choice))
    return write(state, step.place, rest.add(top.shown_to(*step.to)))


def allows(game, view, state):
    """Whether a view's whereabouts let each unseen card lie where it does in a state."""
    unseen, holdings = sampler_of(game).holdings(view)
    options = []
    for holding in holdings:
        location = sampler_of(game).tracker.locations[holding.address]
        true = location.read(state)
        if is_hand := isinstance(true, tr.Hand):
            hidden = [*(Counter(true) - Counter(location.read(view.table))).elements()]
        for spot, allowed in zip(holding.spots, holding.takes, strict=True):
            options.append((allowed, hidden if is_hand else [true[spot.index]]))
    return _fits(sorted(options, key=lambda each: each[0].bit_count()), dict(enumerate(unseen)))


def _fits(options, unseen):
    """Whether each spot can have a copy that it takes of a card that its place still wants."""
    if not options:
        return not unseen
    (allowed, wanted), *rest = options
    # Copies that the same spots take are as good as each other.
    different = {
        (card, *[each >> at & 1 for each, _ in options]): at for at, card in unseen.items()
    }
    for at in different.values():
        if allowed >> at & 1 and unseen[at] in wanted:
            wanted.remove(unseen[at])
            fits = _fits(rest, {i: each for i, each in unseen.items() if i != at})
            wanted.append(unseen[at])
            if fits:
                return True
    return False
