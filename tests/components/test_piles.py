import pickle
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr

A, B, C, D, E = map(tr.Card, "abcde")
some_cards = st.lists(st.sampled_from([A, B, C, D, E]), max_size=12)
both = pytest.mark.parametrize("place", [tr.Pile, tr.Hand])


def test_a_pile_has_an_order_top_first():
    pile = tr.Pile([B, A, B])
    assert (pile.top, pile.cards, pile.kinds) == (B, (B, A, B), (B, A))
    assert pile != tr.Pile([A, B, B])


def test_a_pile_is_not_a_hand():
    assert tr.Pile([A]) != tr.Hand([A])


@both
def test_a_place_reads_like_a_collection(place):
    cards = place([A, B])
    assert (len(cards), list(cards), str(cards)) == (2, [A, B], "a b")
    assert (A in cards, C in cards, bool(cards), bool(place())) == (True, False, True, False)


@both
def test_a_place_is_frozen_hashable_and_picklable(place):
    cards = place([A, B]).shown_to(1)
    assert {pickle.loads(pickle.dumps(cards))} == {cards}
    with pytest.raises(AttributeError):
        cards.cards = ()


def test_what_is_added_to_a_pile_goes_on_top():
    assert tr.Pile([A]).add(B) == tr.Pile([B, A])
    assert tr.Pile([A]).add(tr.Pile([C, B])) == tr.Pile([C, B, A])


def test_a_pile_gives_up_the_topmost_copy_of_a_card():
    assert tr.Pile([A, B, C, B]).remove(B) == tr.Pile([A, C, B])


def test_a_deal_gives_one_whole_hand_after_another():
    hands, rest = tr.Pile([E, D, C, B, A]).deal(2, 2)
    assert (hands, rest) == ((tr.Hand([D, E]), tr.Hand([B, C])), tr.Pile([A]))


def test_a_hand_lists_numbers_in_rising_order():
    assert str(tr.Hand(map(tr.Card, ["king", "10", "2", "9", "2+"]))) == "2 2+ 9 10 king"


@given(some_cards, st.data())
def test_a_hand_has_no_order(cards, data):
    hand = tr.Hand()
    for card in data.draw(st.permutations(cards)):
        hand = hand.add(card)
    assert {hand} == {tr.Hand(cards)}


@given(some_cards, st.data())
def test_taking_splits_a_pile_in_order(cards, data):
    count = data.draw(st.integers(0, len(cards)))
    taken, rest = tr.Pile(cards).take(count)
    assert (taken, rest) == (tr.Pile(cards[:count]), tr.Pile(cards[count:]))
    assert rest.add(taken) == tr.Pile(cards)


@given(some_cards, st.integers(1, 4))
def test_dealing_conserves_cards(cards, seats):
    hands, rest = tr.Pile(cards).deal(seats, len(cards) // seats)
    assert [len(hand) for hand in hands] == [len(cards) // seats] * seats
    assert Counter(card for place in (*hands, rest) for card in place) == Counter(cards)


@both
@given(some_cards, some_cards)
def test_adding_and_removing_conserves_cards_and_changes_nothing_old(place, cards, more):
    old = place(cards)
    new = old.add(tr.Hand(more))
    assert Counter(new) == Counter(cards + more)
    for card in more:
        new = new.remove(card)
    assert new == old == place(cards)


def test_an_empty_pile_has_no_top():
    with pytest.raises(tr.SetupError, match="empty pile"):
        _ = tr.Pile().top


@both
def test_a_card_that_is_not_there_cannot_be_removed(place):
    with pytest.raises(tr.SetupError, match="no b"):
        place([A]).remove(B)


@pytest.mark.parametrize("count", [-1, 3])
def test_a_pile_gives_no_more_than_it_has(count):
    with pytest.raises(tr.SetupError, match=f"{count} cards from a pile of 2"):
        tr.Pile([A, B]).take(count)


@pytest.mark.parametrize(("seats", "size"), [(2, 2), (-1, 1), (1, -1), (-1, -1)])
def test_a_pile_deals_no_more_than_it_has(seats, size):
    with pytest.raises(tr.SetupError, match="cannot deal"):
        tr.Pile([A, B, C]).deal(seats, size)


@both
@pytest.mark.parametrize("cards", ["ab", [A, None], A], ids=repr)
def test_a_place_holds_only_cards(place, cards):
    with pytest.raises(tr.SetupError):
        place(cards)


@both
@pytest.mark.parametrize("cards", [[A, B], (A, B)], ids=repr)
def test_a_list_of_cards_is_added_card_by_card(place, cards):
    assert place([C]).add(cards) == place([A, B, C])


@both
def test_who_knows_a_card_is_part_of_a_places_value(place):
    cards = place([A, B])
    assert cards.shown_to(0) != cards == cards.shown_to()
    assert cards.shown_to(0) != cards.shown_to(None)
    assert cards.shown_to(0).shown_to(1) == cards.shown_to(1, 0, 1)


@both
def test_a_place_whose_known_cards_have_left_equals_one_never_shown(place):
    assert place([A]).add(tr.Pile([B]).shown_to(1)).remove(B) == place([A])


def test_it_does_not_matter_which_copy_in_a_hand_was_shown():
    shown = tr.Pile([A]).shown_to(1)
    assert tr.Hand([A]).add(shown) == tr.Hand().add(shown).add(A)


@both
@pytest.mark.parametrize("seat", [-1, [0, 1], "0"], ids=repr)
def test_cards_are_shown_only_to_seats(place, seat):
    with pytest.raises(tr.SetupError, match="seat"):
        place([A]).shown_to(seat)


@both
def test_those_who_see_a_card_leave_are_a_list_of_seats(place):
    with pytest.raises(tr.SetupError, match="seat"):
        place([A]).remove(A, seen_by=0)


@pytest.mark.parametrize("place", [tr.Pile, tr.Hand])
def test_cards_are_counted_and_a_name_is_not_taken_for_a_missing_card(place):
    cards = place(map(tr.Card, "aba"))
    assert [cards.count(tr.Card(name)) for name in "abc"] == [2, 1, 0]
    with pytest.raises(tr.SetupError, match="not for its name"):
        cards.count("a")


ONE, TWO, THREE = map(tr.Card, "123")


def test_a_pile_is_read_and_split_by_position():
    pile = tr.Pile([ONE]).add(tr.Pile([TWO]).shown_to(0)).add(THREE)
    assert (pile[0], pile[1], pile[-1]) == (THREE, TWO, ONE)
    assert pile.take(1, at=1) == (tr.Pile([TWO]).shown_to(0), tr.Pile([THREE, ONE]))
    assert pile.take(1, at=-1) == pile.take(1, at=2) == (tr.Pile([ONE]), pile.take(2)[0])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda pile: pile[2], "no position 2"),
        (lambda pile: pile[-3], "no position -3"),
        (lambda pile: pile[:1], "take gives several"),
        (lambda pile: pile.take(2, at=1), "cannot take 2"),
        (lambda pile: pile.take(1, at="1"), "a whole number"),
    ],
)
def test_a_position_that_a_pile_lacks(call, words):
    with pytest.raises(tr.SetupError, match=words):
        call(tr.Pile([ONE, TWO]))


def test_a_missing_position_is_an_index_error_too():
    with pytest.raises(IndexError):
        tr.Pile()[0]


def test_a_hand_loses_several_cards_as_it_would_one_by_one():
    hand = tr.Hand([ONE, ONE, ONE, TWO, THREE]).shown_to(1, 2)
    assert hand.remove([ONE, TWO, ONE], seen_by=[1, 2]) == tr.Hand([ONE, THREE]).shown_to(1, 2)
    one_by_one = hand.remove(TWO, seen_by=[1]).remove(THREE, seen_by=[1])
    assert hand.remove([THREE, TWO], seen_by=iter([1])) == one_by_one
    with pytest.raises(tr.SetupError, match="no 2 in this hand"):
        hand.remove([TWO, TWO])


def test_showing_one_card_shows_one_copy_of_it():
    hand, shown = tr.Hand([ONE, TWO, TWO]), tr.Hand([TWO]).shown_to(1)
    assert hand.shown_to(1, only=TWO) == tr.Hand([ONE, TWO]).add(shown)
    assert hand.shown_to(1, only=TWO).shown_to(1, only=TWO) == hand.shown_to(1, only=TWO)
    assert hand.shown_to(1, only=[TWO, ONE, TWO]) == hand.shown_to(1)
    with pytest.raises(tr.SetupError, match="no further 1 to show"):
        hand.shown_to(1, only=[ONE, ONE])


@pytest.mark.parametrize("cls", [tr.Pile, tr.Hand])
def test_by_default_nobody_can_tell_which_card_has_left(cls):
    place = cls([ONE, TWO, THREE]).shown_to(1)
    assert place.remove(ONE) == cls([TWO, THREE])
    assert place.remove(ONE, seen_by=[1]) == cls([TWO, THREE]).shown_to(1)
