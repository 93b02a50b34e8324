import pickle
from itertools import combinations_with_replacement

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr

WHITE, BLACK, PINK = tr.Token("white", 1), tr.Token("black", 10), tr.Token("pink", 20)
EMPTY = tr.Purse([WHITE, BLACK])


@pytest.mark.parametrize(
    ("name", "value"), [("red", 0), ("red", -1), ("red", 1.5), ("red", True), ("dark red", 1)]
)
def test_a_token_has_a_one_word_name_and_a_whole_positive_worth(name, value):
    with pytest.raises(tr.SetupError):
        tr.Token(name, value)


def test_a_purse_starts_empty():
    assert (EMPTY.value, len(EMPTY), EMPTY.tokens, str(EMPTY)) == (0, 0, (), "no tokens")


def test_taking_points_exchanges_for_the_fewest_tokens():
    purse = EMPTY.take(9).take(3)
    assert (purse.tokens, purse.value) == ((BLACK, WHITE, WHITE), 12)
    assert str(purse) == "1 black, 2 white"


def test_a_purse_counts_each_kind_largest_first():
    purse = tr.Purse([WHITE, PINK, BLACK]).take(43)
    assert (purse.counts, purse.held, len(purse)) == ((2, 0, 3), (PINK, WHITE), 5)
    assert (purse.count(WHITE), EMPTY.count(PINK)) == (3, 0)


def test_added_tokens_are_exchanged_only_on_request():
    purse = EMPTY.add(*[WHITE] * 11)
    assert purse.tokens == (WHITE,) * 11
    assert purse.exchange().tokens == (BLACK, WHITE)


def test_returning_a_token_removes_one_of_its_kind():
    assert EMPTY.take(21).remove(BLACK).tokens == (BLACK, WHITE)


def test_a_token_that_is_not_held_cannot_be_returned():
    with pytest.raises(tr.SetupError, match="no white token"):
        EMPTY.take(10).remove(WHITE)


def test_a_purse_takes_only_the_tokens_of_its_supply():
    with pytest.raises(tr.SetupError, match="black or white tokens, not pink"):
        EMPTY.add(PINK)


@pytest.mark.parametrize("kinds", [[1, 10], [WHITE, tr.Token("white", 5)]], ids=repr)
def test_a_supply_is_tokens_with_names_of_their_own(kinds):
    with pytest.raises(tr.SetupError):
        tr.Purse(kinds)


@pytest.mark.parametrize("points", [-1, 1.5])
def test_a_purse_takes_only_whole_points_from_zero(points):
    with pytest.raises(tr.SetupError, match="points"):
        EMPTY.take(5).take(points)


def test_points_that_the_tokens_cannot_make_are_refused():
    with pytest.raises(tr.SetupError, match="15 points cannot be made"):
        tr.Purse([BLACK, PINK]).take(15)


def test_the_supply_never_runs_out():
    assert str(EMPTY.take(10_007)) == "1000 black, 7 white"


def test_a_purse_is_a_frozen_value_without_an_order():
    purse = tr.Purse([BLACK, WHITE], [WHITE, BLACK])
    assert {purse, pickle.loads(pickle.dumps(purse))} == {EMPTY.take(11)}
    with pytest.raises(AttributeError):
        purse.tokens = ()


@given(st.lists(st.integers(0, 40), max_size=6))
def test_a_purse_is_worth_all_that_it_took(takings):
    purse = tr.Purse([WHITE, BLACK, PINK])
    for points in takings:
        purse = purse.take(points)
    assert purse.value == sum(token.value for token in purse.tokens) == sum(takings)


@pytest.mark.parametrize("values", [(1, 3, 4), (1, 5, 6, 9), (1, 10, 25), (3, 5), (2, 7, 8)])
def test_no_choice_of_tokens_is_fewer_even_where_largest_first_fails(values):
    fewest = {}
    for count in range(21):
        for choice in combinations_with_replacement(values, count):
            fewest.setdefault(sum(choice), count)
    empty = tr.Purse([tr.Token(f"t{value}", value) for value in values])
    purses = {points: empty.take(points) for points in fewest}
    assert {purse.value: len(purse) for purse in purses.values()} == fewest
