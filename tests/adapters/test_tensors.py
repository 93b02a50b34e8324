import copy
import pickle
import warnings

import pytest

import tabletop_rules as tr
from tests.adapters.stacks import HARD_CASES, SHIPPED, load, states

np = pytest.importorskip("numpy")

from tabletop_rules.adapters.tensors import Encoder  # noqa: E402


def entries(game, state, seat, prefix=""):
    """The entries that are not zero, by label."""
    encoder = Encoder(game)
    pairs = zip(encoder.labels, encoder.encode(game.view(state, seat)).tolist(), strict=True)
    return {name.removeprefix(prefix): n for name, n in pairs if n and name.startswith(prefix)}


def dealt(game, top):
    rest = game.deck.remove(*map(game.deck.card, top.split()))
    return game.start(0, script=tr.Script(shuffles=[[*top.split(), *rest]]))


def first(game, test):
    return next(state for seed in range(50) for state in states(game, seed) if test(state))


def test_a_tensor_says_all_that_the_view_says():
    game = tr.load("llama", players=3, options={"hand_size": 3})
    state = dealt(game, "2 2 3  1 1 llama  4 5 6  1")
    state = state.evolve(purses=tr.put(state.purses, 2, state.purses[2].take(12)))
    state = game.apply(game.apply(state, "play 2"), "quit")
    assert entries(game, state, 1) == {
        "to_move=me+1": 1,
        "turn=me+1": 1,
        "scores[me+1]": 12,
        "table.round": 1,
        "table.hands[me].size": 3,
        "table.hands[me].count[1]": 2,
        "table.hands[me].count[llama]": 1,
        "table.hands[me+1].size": 3,
        "table.hands[me+2].size": 2,
        "table.has_quit[me]": 1,
        "table.purses[me+1].value": 12,
        "table.purses[me+1].count[black]": 1,
        "table.purses[me+1].count[white]": 2,
        "table.draw_pile.size": 46,
        "table.discard_pile.size": 2,
        "table.discard_pile.count[1]": 1,
        "table.discard_pile.count[2]": 1,
        "table.discard_pile.top[2]": 1,
        "table.discard_pile.order[1]": 0.25,
        "table.discard_pile.order[2]": 0.5,
    }


def test_moving_every_player_one_seat_on_changes_no_tensor():
    game = load("llama+party")
    encoder = Encoder(game)
    for state in states(game, 1):
        shifted = {
            name: getattr(state, name)[-1:] + getattr(state, name)[:-1]
            for name in ("hands", "has_quit", "purses")
        }
        moved = state.evolve(turn=(state.turn + 1) % 3, **shifted)
        for seat in range(3):
            before, after = game.view(state, seat), game.view(moved, (seat + 1) % 3)
            assert np.array_equal(encoder.encode(before), encoder.encode(after))


def test_a_spectator_counts_from_seat_0_and_sees_no_hand():
    game = load("llama")
    state = game.start(1)
    of_seat_0 = entries(game, state, 0)
    public = {name: n for name, n in of_seat_0.items() if "hands[me].count" not in name}
    assert entries(game, state, None) == public != of_seat_0


def test_the_end_shows_the_winners_and_nobody_to_move():
    game = load("llama")
    *_, last = states(game, 1)
    (winner,) = game.winners(last)
    assert entries(game, last, winner, "winners") == {"=me": 1}
    assert entries(game, last, winner, "to_move") == {}


def test_a_variants_state_and_its_pending_decision_are_included():
    game = load("llama+no-drama")
    state = first(game, lambda state: state.agenda)
    seen = entries(game, state, (game.to_move(state) - 1) % 3)
    assert seen["decision:discard-or-keep.present"] == seen["to_move=me+1"] == 1
    assert seen["variants.no-drama.holder:seat=me+1"] == 1


def test_decisions_that_wait_behind_the_first_are_counted():
    game = load(HARD_CASES[0])
    assert entries(game, game.start(0), 0, "decision") == {":choose-card.present": 1, ".waiting": 2}


def test_cards_that_a_seat_was_shown_are_in_its_tensor_alone():
    game = tr.load("llama", players=3, options={"hand_size": 2})
    state = dealt(game, "1 1  2 3  4 4  5  6 llama")
    top, rest = state.draw_pile.take(2)
    hands = tr.put(state.hands, 1, state.hands[1].shown_to(0))
    state = state.evolve(hands=hands, draw_pile=rest.add(top.shown_to(0)))
    assert entries(game, state, 0, "table.hands[me+1].count") == {"[2]": 1, "[3]": 1}
    assert entries(game, state, 0, "table.draw_pile.order") == {"[6]": 0.5, "[llama]": 0.25}
    assert entries(game, state, 2, "table.hands[me+2]") == {".size": 2}
    assert entries(game, state, 2, "table.draw_pile") == {".size": 49}


def test_backs_are_included_where_they_differ():
    game = load("ouch")
    state = game.start(3)
    seen = entries(game, state, 0)
    assert seen[f"table.draw_pile.top[?{state.draw_pile.top.back}]"] == 1
    for index, slot in enumerate(state.slots):
        assert seen[f"table.slots[{index}].top[?{slot.top.back}]"] == 1


def test_the_plain_back_is_told_from_a_variants_back():
    game = load(HARD_CASES[0])
    state = dealt(game, "1 1 1 1 1 1  0 0 2 2 2 2")
    assert entries(game, state, 0, "table.hands[me+1].count") == {"[?gold]": 2, "[?plain]": 4}


def test_dice_show_their_faces():
    game = load("llama-dice")
    state = game.apply(game.start(0, script=tr.Script(rolls=[["llama", "4", "2"]])), "roll")
    expected = {".length": 3, "[0]=llama": 1, "[1]=4": 1, "[2]=2": 1}
    assert entries(game, state, 0, "table.dice") == expected


@pytest.mark.parametrize("stack", SHIPPED + HARD_CASES)
def test_tensors_keep_their_shape_and_bounds_and_tell_views_apart(stack):
    game, views = load(stack), {}
    with warnings.catch_warnings(action="error"):
        encoder = Encoder(game)
        for state in states(game, 0):
            view = game.view(state, 1)
            tensor = encoder.encode(view)
            assert (tensor.shape, tensor.dtype) == (encoder.shape, np.float32)
            assert (encoder.low <= tensor).all()
            assert (tensor <= encoder.high).all()
            assert views.setdefault(tensor.tobytes(), view) == view
    assert len(set(encoder.labels)) == encoder.shape[0]


def test_the_printed_layout_covers_the_tensor():
    encoder = Encoder(load("llama+party"))
    rows = [line.split()[:3] for line in str(encoder).splitlines()[1:]]
    assert {name: slice(int(at), int(at) + int(size)) for at, size, name in rows} == encoder.slices
    labels = [label for where in encoder.slices.values() for label in encoder.labels[where]]
    assert tuple(labels) == encoder.labels
    assert encoder.labels[encoder.slices["variants.party.extra_turn"]] == (rows[-1][2],)


def test_each_tensor_is_a_new_array():
    game = load("llama")
    encoder, view = Encoder(game), game.view(game.start(0), 0)
    encoder.encode(view)[:] = 99
    assert encoder.encode(view).max() < 99


def test_an_encoder_can_be_copied_and_pickled():
    game = load("llama+party")
    encoder, view = Encoder(game), game.view(game.start(0), 0)
    for other in (copy.deepcopy(encoder), pickle.loads(pickle.dumps(encoder))):
        assert np.array_equal(other.encode(view), encoder.encode(view))


def test_only_a_view_of_its_own_game_is_encoded():
    game, other = load("llama"), load("llama+party")
    with pytest.raises(tr.SetupError, match="expected a view"):
        Encoder(game).encode(game.start(0))
    with pytest.raises(tr.SetupError, match="another game"):
        Encoder(game).encode(other.view(other.start(0), 0))
    with pytest.raises(tr.SetupError, match="expected a game"):
        Encoder("llama")
