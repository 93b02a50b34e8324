import pytest

import tabletop_rules as tr
from tests.engine.toys import Race, race, texts, variant

GAME = race()


def with_swap(**how):
    """The race with `swap a b`, which leaves its arguments on the trail."""

    @tr.action("swap", choices=lambda rules: [("a", "B"), ("a", "c")], **how)
    def swap(rules, state, one, other):
        return rules.note(state, one + other)

    @tr.refine(Race.legal_actions)
    def offer(rules, previous, state):
        return [tr.Action("swap", "a", "B"), *previous(state)]

    return race(variant(swap, offer))


def test_an_action_is_a_verb_and_its_arguments():
    action = tr.Action("play", tr.Card("ace"), 2)
    assert (action.verb, action.args, str(action)) == ("play", (tr.Card("ace"), 2), "play ace 2")
    assert {action} == {tr.Action("play", tr.Card("ace"), 2)}


def test_actions_with_arguments_that_python_holds_equal_keep_their_own_notation():
    actions = [tr.Action("bid", value) for value in (1, True, 1.0)]
    assert texts(actions) == ["bid 1", "bid True", "bid 1.0"]


def test_an_actions_verb_is_text():
    with pytest.raises(tr.SetupError):
        tr.Action(3)


def test_every_actions_text_parses_back_to_it():
    game = with_swap()
    assert tuple(game.parse_action(str(action)) for action in game.actions) == game.actions


@pytest.mark.parametrize("text", ["ADD 2", "  add   2 ", "Add\t2\n"])
def test_parsing_forgives_letter_case_and_extra_spaces(text):
    assert GAME.parse_action(text) == tr.Action("add", 2)


@pytest.mark.parametrize("text", ["add", "add2", "add 2 2", "2 add", "pass 1", " ", "add 02"])
def test_parsing_forgives_nothing_else(text):
    with pytest.raises(tr.NotationError):
        GAME.parse_action(text)


def test_unknown_text_lists_the_valid_actions_and_suggests_the_nearest():
    with pytest.raises(tr.NotationError, match=r"'pas'.*mean 'pass'.*add 1, add 2, add 3 or pass"):
        GAME.parse_action("pas")


def test_the_message_stays_short_for_very_long_text():
    with pytest.raises(tr.NotationError) as caught:
        GAME.parse_action("add " * 10_000)
    assert len(str(caught.value)) < 200


def test_a_variants_actions_come_after_the_games_and_leave_their_ids_alone():
    assert texts(with_swap().actions) == [*texts(GAME.actions), "swap a B", "swap a c"]


def test_arguments_may_come_in_any_order_only_where_the_action_says_so():
    assert with_swap(any_order=True).parse_action("swap b A") == tr.Action("swap", "a", "B")
    with pytest.raises(tr.NotationError):
        with_swap().parse_action("swap b a")


@pytest.mark.parametrize(("ends_turn", "mover"), [(True, 1), (False, 0)])
def test_an_action_gets_its_arguments_and_ends_the_turn_unless_it_says_not(ends_turn, mover):
    game = with_swap(ends_turn=ends_turn)
    state = game.apply(game.start(), "swap a b")
    assert (state.trail, game.to_move(state)) == (("aB",), mover)


def test_legal_actions_stay_right_through_thousands_of_different_offers():
    bid = tr.action("bid", choices=lambda rules: range(13))(lambda rules, state, number: state)

    def bids(points):
        return tuple(tr.Action("bid", bit) for bit in range(13) if (points + 1) & 2**bit)

    game = race(
        variant(bid, tr.replace(Race.legal_actions, lambda _, state: bids(state.points[0])))
    )
    start = game.start()
    for points in (*range(5000), 0):
        assert game.legal_actions(start.evolve(points=(points, 0, 0))) == bids(points)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "bid x",
            "unknown action 'bid x': choose from bid 0, bid 1666, bid 3332, bid 4999 or 4,996 more",
        ),
        ("bd 7", "unknown action 'bd' (did you mean 'bid'?): choose from add, pass or bid"),
        (
            "bid 7",
            "'bid 7' is not possible now: choose 'bid 8', 'bid 338', 'bid 668', 'bid 999' or "
            "988 more",
        ),
    ],
)
def test_a_refusal_stays_short_among_thousands_of_actions(text, message):
    bid = tr.action("bid", choices=lambda rules: range(5000))(lambda rules, state, number: state)
    bids = [tr.Action("bid", number) for number in range(8, 1000)]
    game = race(variant(bid, tr.replace(Race.legal_actions, lambda rules, state: bids)))
    assert game.explain(game.start(), text).message == message
