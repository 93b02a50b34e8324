"""A seat that has peeked at or passed a card goes on knowing it, and no other seat learns of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr
from tests.engine.toys import Secrets, secrets, variant

A, B, C = (tr.Card(name) for name in "abc")
ALIKE = secrets(
    variant(tr.replace(Secrets.deck, lambda rules: tr.Deck({A: 8, B: 8, C: 8})), game="secrets")
)
GAME = secrets()
STATE = GAME.start(7)


def faces(place):
    return [card for card in place if not isinstance(card, tr.Unseen)]


def seen_in_hand(hand, seat):
    """What a seat sees of this hand when seat 2 holds it."""
    state = ALIKE.start(7)
    return ALIKE.view(state.evolve(hands=tr.put(state.hands, 2, hand)), seat).table.hands[2]


def seen_in_bag(pile, seat):
    return str(ALIKE.view(ALIKE.start(7).evolve(bag=pile), seat).table.bag)


def shown(cards, *seats):
    return tr.Pile(cards).shown_to(*seats)


@pytest.mark.parametrize("field", ["dossier", "row", "stock", "bag"])
@pytest.mark.parametrize("seat", [0, None])
def test_a_peeked_card_shows_in_the_view_and_stays_put_in_samples(field, seat):
    top, rest = getattr(STATE, field).take(1)
    view = GAME.view(STATE.evolve(**{field: rest.add(top.shown_to(seat))}), seat)
    assert faces(getattr(view.table, field)) == [top.top]
    samples = [GAME.sample(view, seed) for seed in range(10)]
    assert {getattr(sample, field).top for sample in samples} == {top.top}
    assert len({getattr(sample, field) for sample in samples}) > 1
    assert {GAME.view(sample, seat) for sample in samples} == {view}


@pytest.mark.parametrize("seat", [1, 2, None])
def test_the_others_cannot_tell_what_a_seat_was_shown_not_even_of_their_own_cards(seat):
    peeked = STATE.evolve(
        hands=tuple(hand.shown_to(0) for hand in STATE.hands),
        **{name: getattr(STATE, name).shown_to(0) for name in ("face_up", "dossier", "bag")},
    )
    assert GAME.view(peeked, seat) == GAME.view(STATE, seat)


def test_a_passed_card_stays_known_to_its_giver_in_views_and_samples():
    giver, taker, third = STATE.hands
    card = giver.cards[0]
    hands = (giver.remove(card, seen_by=[0, 1]), taker.add(shown([card], 0)), third)
    state = GAME.apply(STATE.evolve(hands=hands), "wait")
    assert [faces(GAME.view(state, seat).table.hands[1]) for seat in (0, 2)] == [[card], []]
    assert all(card in GAME.sample(GAME.view(state, 0), seed).hands[1] for seed in range(10))


def test_a_known_card_stays_known_when_it_is_covered_taken_dealt_or_drawn():
    pile = tr.Pile([C]).add(shown([B], 0)).add(A)
    assert seen_in_bag(pile, 0) == "? b ?"
    assert [seen_in_bag(part, 0) for part in pile.take(1)] == ["?", "b ?"]
    assert [faces(seen_in_hand(hand, 0)) for hand in pile.deal(3, 1)[0]] == [[], [B], []]
    assert seen_in_bag(pile.deal(1, 1)[1], 0) == "b ?"
    assert faces(seen_in_hand(tr.Hand([A]).add(pile).add(C), 0)) == [B]


def test_a_known_card_in_a_hand_does_not_tell_how_the_others_sort_around_it():
    lower, higher = (tr.Hand([other]).add(shown([B], 0)) for other in (A, C))
    assert seen_in_hand(lower, 0).cards == seen_in_hand(higher, 0).cards


def test_nor_does_it_once_that_hand_is_put_on_a_pile():
    lower, higher = (tr.Hand([other]).add(shown([B], 0)) for other in (A, C))
    assert seen_in_bag(tr.Pile().add(lower), 0) == seen_in_bag(tr.Pile().add(higher), 0)


def test_playing_a_known_card_does_not_betray_a_second_copy():
    twins, odd = (tr.Hand([other]).add(shown([B], 0)).remove(B) for other in (B, C))
    assert seen_in_hand(twins, 0) == seen_in_hand(odd, 0) == tr.Hand([tr.Unseen()])


def test_a_seat_that_knew_two_copies_still_knows_one():
    assert faces(seen_in_hand(tr.Hand([C]).add(shown([B, B], 0)).remove(B), 0)) == [B]


def test_each_seat_knows_a_copy_of_its_own():
    hand = tr.Hand().add(shown([B], 0)).add(shown([B], 1))
    assert [faces(seen_in_hand(hand, seat)) for seat in (0, 1)] == [[B], [B]]
    assert [faces(seen_in_hand(hand.remove(B), seat)) for seat in (0, 1)] == [[], []]


@given(st.lists(st.sampled_from([A, B, C]), min_size=1, max_size=6), st.data())
def test_a_card_that_leaves_a_hand_unseen_costs_one_copy_of_each_known_card(cards, data):
    known = cards[: data.draw(st.integers(0, len(cards)))]
    hand = tr.Hand(cards[len(known) :]).add(shown(known, 0))
    sure = tr.Hand(known)
    for card in sure.kinds:
        sure = sure.remove(card)
    for leaving in hand.kinds:
        assert tr.Hand(faces(seen_in_hand(hand.remove(leaving, seen_by=[2]), 0))) == sure


def test_a_seat_that_sees_the_card_leave_keeps_track_of_the_rest():
    hand = tr.Hand([A, B, C]).shown_to(0, 1).remove(B, seen_by=[1, 2])
    assert [faces(seen_in_hand(hand, seat)) for seat in (0, 1)] == [[], [A, C]]
    pile = shown([A, B, C], 0, 1).remove(B, seen_by=[1])
    assert [seen_in_bag(pile, seat) for seat in (0, 1)] == ["? ?", "a c"]
