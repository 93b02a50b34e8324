"""In games generated from the card calls, no knowledge is false and none leaks."""

import pickle
from collections import defaultdict
from random import Random
from typing import NamedTuple
from unittest import mock

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_rules.components.marks import bit_of
from tabletop_rules.engine.trail import Tracker
from tabletop_rules.engine.whereabouts import Contradiction
from tabletop_rules.testing.conformance.deals import is_dealt
from tests.engine import oracle
from tests.engine.card_table import allows, load, played, position_of
from tests.engine.oracle import EVERYONE, Deal, Move, Rotate, Show, Shuffle, Turn

DECKS = ["aabb", "abcd", "aabbc", "aaabbc", "aaBBc"]
MOST_HISTORIES = 12
# To shrink a game takes minutes, and the steps that are noted are few anyway.
unshrunk = settings(phases=[Phase.generate])
pytestmark = pytest.mark.slow


class History(NamedTuple):
    position: dict
    state: tr.State
    seen: tuple
    """All that the seat under test has seen."""


@st.composite
def steps(draw, places, position, deck, by_hand):
    place, flag = st.sampled_from(places), st.booleans()
    some = st.lists(place, unique=True, max_size=3).map(tuple)
    seats = st.lists(st.sampled_from(EVERYONE), unique=True).map(tuple)
    source = draw(st.sampled_from([each for each in oracle.PLACES if each in position]))
    count, by_hand = draw(st.integers(1, len(position[source]))), by_hand and draw(flag)
    picks = oracle.is_hand(source) or draw(flag)
    match draw(st.sampled_from([Move] * 6 + [Shuffle, Shuffle, Rotate, Show, Deal, Turn])):
        case oracle.Move:
            at = None if picks else draw(st.integers(0, len(position[source]) - count))
            seen_by = draw(st.just(()) | seats)
            blind = oracle.is_hand(source) and not by_hand and draw(flag)
            return Move(source, draw(place), count, at, draw(flag), seen_by, by_hand, blind)
        case oracle.Shuffle if by_hand:
            return Shuffle(draw(place), draw(some), "", draw(seats), True)
        case oracle.Shuffle:
            return Shuffle(
                draw(place), draw(some), deck[: draw(st.sampled_from([0, 0, 0, 1, 3, 9]))]
            )
        case oracle.Rotate:
            return Rotate(draw(some), by_hand)
        case oracle.Show:
            return Show(
                source, draw(seats), count, oracle.is_hand(source) or picks > by_hand, by_hand
            )
        case oracle.Deal if not oracle.is_hand(source):
            return Deal(source, draw(st.sampled_from(oracle.BY_SEAT)), 1)
    return Turn(draw(st.sampled_from(oracle.SEATS)))


def advanced(game, deck, histories, step, number, seat, random):
    """Some ways in which the step can go, with those that the seat cannot tell apart together."""
    alike = defaultdict(list)
    for history in histories:
        for choice, position, saw in oracle.outcomes(step, history.position, deck):
            alike[(*history.seen, saw(seat))].append((history.state, choice, position))
    groups = sorted(alike.items(), key=lambda item: -len(item[1]) * random.random())
    ways = [(seen, way) for seen, each in groups for way in random.sample(each, len(each))]
    return [
        History(position, played(game, state, step, choice, number), seen)
        for seen, (state, choice, position) in ways[:MOST_HISTORIES]
    ]


def generated(data, seat, by_hand):
    """The game and some of its histories after each step. The caller may change the list."""
    deck, random = data.draw(st.sampled_from(DECKS)), Random(data.draw(st.integers(0, 99)))
    places = data.draw(
        st.lists(st.sampled_from(oracle.PLACES), min_size=3, max_size=5, unique=True)
    )
    game, cut = load(deck), data.draw(st.sampled_from([0, 0, 1, 3]))
    histories = [History({oracle.TURN: 0}, game.start(0), ())]
    opening = [Shuffle(places[0], named=deck[:cut]), Shuffle(places[1], named=deck[cut:])]
    for number in range(12):
        position = histories[0].position
        step = opening[number] if number < 2 else data.draw(steps(places, position, deck, by_hand))
        note(step)
        histories = advanced(game, deck, histories, step, number, seat, random)
        if number:
            yield game, histories


@pytest.fixture(autouse=True, scope="module")
def _no_fresh_starts():
    with mock.patch.object(Contradiction, "__init__", side_effect=AssertionError("contradiction")):
        yield


@pytest.mark.parametrize("by_hand", [False, True])
@unshrunk
@given(data=st.data(), seat=st.sampled_from(EVERYONE))
def test_the_true_deal_is_allowed_and_a_view_tells_only_what_the_seat_saw(data, seat, by_hand):
    for game, histories in generated(data, seat, by_hand):
        then = data.draw(st.sampled_from(["look", "look", "go on", "sample", "pickle"]))
        views = {}
        for at, (position, state, seen) in enumerate(histories if then != "go on" else ()):
            assert position_of(state) == position
            view = game.view(state, seat)
            assert allows(game, view, state)
            assert is_dealt(game, view, state)
            sample = game.sample(view, 0)
            assert views.setdefault(seen, (view, sample)) == (view, sample)
            assert game.view(sample, seat) == view
            if trail := view.table._trail:
                assert [*trail.link.known] == [bit_of(seat)]
                assert (trail.after, trail.tracker, trail.link.previous) == (None,) * 3
                assert trail.link.step == ()
            if then == "sample":
                histories[at] = History(position_of(sample), sample, seen)
            elif then == "pickle" and not at:
                copy = pickle.loads(pickle.dumps(state))
                assert (copy, hash(copy), game.view(copy, seat)) == (state, hash(state), view)
                assert pickle.loads(pickle.dumps([copy, view])) == [state, view]
                histories[at] = History(position, copy, seen)


@unshrunk
@given(data=st.data(), seat=st.sampled_from(EVERYONE))
def test_a_seat_that_loses_no_card_would_learn_nothing_from_a_trail(data, seat):
    bit, losses, linked = bit_of(seat), [], Tracker.linked

    def always_linked(tracker, before, after, losing, step):
        losses.append(losing & bit)
        return linked(tracker, before, after, losing | bit, step)

    with mock.patch.object(Tracker, "linked", always_linked):
        for game, histories in generated(data, seat, by_hand=False):
            del histories[1:]
            if any(losses):
                return
            assert game.view(histories[0].state, seat).table._trail is None
