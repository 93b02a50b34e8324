"""The same calls give the same results and the same errors, with the accelerator and without."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.speed import grammar
from tests.speed.interpreter import Interpreter


@pytest.fixture(scope="module")
def both(accelerator):
    pure, compiled = Interpreter(pure=True), Interpreter(pure=False)
    with pure.process, compiled.process:
        assert [each.status.startswith("pure") for each in (pure, compiled)] == [True, False]

        def evaluate(expression):
            pure.ask(expression)
            compiled.ask(expression)
            return pure.answer(), compiled.answer()

        yield evaluate


def assert_same(both, expression):
    # Twice, since the accelerator takes a route or an offer only once Python has seen it.
    for _ in range(2):
        pure, compiled = both(expression)
        assert compiled == pure, expression


@pytest.mark.slow
@pytest.mark.parametrize("kind", grammar.KINDS)
@settings(max_examples=10 * settings().max_examples)
@given(data=st.data())
def test_any_call_has_one_outcome(both, kind, data):
    assert_same(both, data.draw(grammar.expressions(kind)))


def test_calls_drawn_evenly_have_one_outcome(both):
    """Hypothesis favours the first forms of each kind."""
    for expression in grammar.seeded(Random(0), 1000):
        assert_same(both, expression)


@pytest.mark.parametrize(
    "offered", ["None", "Once([ACT])", "[ACT, []]", "[ACT, 1]", "{ACT}", "'a'"]
)
def test_an_odd_offer_has_one_outcome(both, offered):
    assert_same(both, f"rigged(toy(), 0, ACT, lambda r, s: s, lambda: {offered})")
    assert_same(both, f"rigged(toy(), 0, ACT, lambda r, s: s.schedule(Ask(0, {offered})))")


@pytest.mark.parametrize("under", [False, True])
@pytest.mark.parametrize(
    "moved", ["1", "2", "a", "s.stock", "s.hands[0]", "[*s.stock][::-1]", "()"]
)
def test_each_route_moves_cards_one_way(both, moved, under):
    places = """["stock", "discards", ("hands", 0), ("won", 1), ("spread", 0), "kitty", "box"]"""
    move = f"g.rules.move_cards(s, {moved}, *ends, under={under})"
    routes = f"[(one, other) for one in {places} for other in {places}]"
    assert_same(
        both, f"at(toy(), 1, 0, lambda g, s, m: [outcome(lambda: {move}) for ends in {routes}])"
    )


def test_cards_that_wander_leave_each_seat_one_knowledge(both):
    for seed in range(60):
        assert_same(both, f"wandered({seed}, 12)")
        assert both(f"len(wandered({seed}, 12)[0])") == ("int 13", "int 13")


@pytest.mark.parametrize("times", [30, 31, 32, 33, 99_998, 99_999])
def test_a_chain_of_tasks_has_one_limit(both, times):
    chain = f"rigged(toy(), 0, ACT, lambda r, s: s.schedule(Again({times})))[0].points"
    pure, compiled = both(chain)
    assert compiled == pure
    assert ("never stops scheduling" in str(pure)) == (times == 99_999)


def test_each_length_of_key_and_size_of_pile_gives_the_shuffle_that_hashlib_does(both):
    assert_same(both, "[shuffled([*range(9)], 's' * n, 'x', 10**8) for n in range(180)]")
    assert_same(both, "[shuffled([*range(n)], str(n), 'x', n) for n in range(260)]")


@pytest.mark.slow
def test_a_full_cache_goes_on_giving_right_results(both):
    assert_same(both, "[Purse(COINS).take(n % 5000).value for n in range(12_000)]")
